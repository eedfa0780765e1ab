extends Node2D
## Swaps the node that the brush captures for its copy in ink, and brings it back later.

const ABSENCE: float = 2.4
const RETURN_TIME: float = 0.4

@onready var _copy: FluidBrushNode = $Copy


func _ready() -> void:
	var body: CanvasItem = _copy.get_node(_copy.emit_target_path)
	if body.modulate.a < 1.0:
		queue_free()
		return
	_copy.emit_once()
	await RenderingServer.frame_post_draw
	body.modulate.a = 0.0
	# The tween belongs to the body, so it goes on after this effect has freed itself.
	body.create_tween().tween_property(body, ^"modulate:a", 1.0, RETURN_TIME).set_delay(ABSENCE)
