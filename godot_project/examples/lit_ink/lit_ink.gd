extends Node2D
## Lets the mouse carry the lamp, and a switch turn the ink's lighting off.

@onready var _lamp: PointLight2D = $Lamp
@onready var _fluids: Array[FluidSimulationController] = [$Smoke/Fluid, $Paint/Fluid]
@onready var _models: Array[int] = [_fluids[0].lighting_model, _fluids[1].lighting_model]


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_lamp.position = get_local_mouse_position()


func _on_switch_toggled(lit: bool) -> void:
	for index: int in _fluids.size():
		_fluids[index].lighting_model = _models[index] if lit else FluidSimulationController.LIGHTING_OFF
