extends AnimatableBody2D
## Slides open or shut when it is clicked.

## Where it goes when it opens, from where it is.
@export var travel: Vector2 = Vector2(0.0, -70.0)
## It opens by itself after so many seconds, unless that is 0.
@export var opens_after: float = 0.0

var _is_open: bool = false

@onready var _shut: Vector2 = position


func _ready() -> void:
	if opens_after > 0.0:
		create_tween().tween_callback(toggle).set_delay(opens_after)


func _input_event(_viewport: Viewport, event: InputEvent, _shape: int) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		toggle()


func toggle() -> void:
	_is_open = not _is_open
	var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, ^"position", _shut + travel * float(_is_open), 0.5)
