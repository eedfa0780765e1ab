extends Node2D
## Flings drops along its x axis. Each is a brush that flies, shrinks and stops.

const DROPS: int = 22
const FLIGHT: float = 0.22
const FARTHEST: float = 230.0

@onready var _wound: FluidBrushNode = $Wound


func _ready() -> void:
	for _index: int in DROPS:
		var drop: FluidBrushNode = _wound.duplicate()
		var angle: float = randfn(0.0, 0.55)
		var landing: Vector2 = Vector2.from_angle(angle) * FARTHEST * randf_range(0.3, 1.0) / (1.0 + absf(angle))
		drop.spray_outflow_strength = 0.0
		drop.radius_pixels = randf_range(3.0, 8.0)
		drop.duration = FLIGHT
		# Some draw a streak, and the others leave a spot where they come down.
		if randf() < 0.55:
			drop.position = 0.85 * landing
		add_child(drop)
		var flight: Tween = create_tween().set_parallel().set_ease(Tween.EASE_OUT).set_trans(Tween.TRANS_QUAD)
		flight.tween_property(drop, ^"position", landing, FLIGHT)
		flight.tween_property(drop, ^"radius_pixels", randf_range(1.5, 3.0), FLIGHT)
