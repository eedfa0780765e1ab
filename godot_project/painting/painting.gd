extends Node2D
## Paints with the mouse or with fingers, in a colour that wanders round the hue circle.

## Turns of the hue circle per second of painting.
const HUE_SPEED: float = 0.3

var _hue: float = 0.52

@onready var _fluid: FluidSimulationController = $Fluid
@onready var _brush: FluidBrushNode = $Brush


func _process(delta: float) -> void:
	if not _fluid.is_sleeping():
		_hue = fposmod(_hue + HUE_SPEED * delta, 1.0)
	_brush.input_color = Color.from_hsv(_hue, 0.85, 1.0)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		_fluid.clear()
