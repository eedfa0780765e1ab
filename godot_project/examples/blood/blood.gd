extends Node2D
## Shows how much of the floor is stained, and mops it with the right mouse button.

const MOP_RADIUS: float = 60.0
## The opacity that the mop takes away in a second.
const MOP_RATE: float = 6.0
const HINT: String = "Click: splash     Right button: mop     %.1f%% of the floor is stained"

@onready var _stain: FluidStain2D = $Stain
@onready var _hint: Label = $Hint


func _process(delta: float) -> void:
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT):
		_stain.wash(get_global_mouse_position(), MOP_RADIUS, MOP_RATE * delta)
	_hint.text = HINT % (100.0 * _stain.get_coverage())
