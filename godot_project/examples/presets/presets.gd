extends Node2D
## Makes a button for each preset. One brush rests and one moves, so that both sides of a look show.

const PAPER := Color(0.95, 0.93, 0.88)
const NIGHT := Color(0.05, 0.05, 0.08)

@export var presets: Array[FluidPreset] = []
## Those that belong on a light background.
@export var on_paper: Array[FluidPreset] = []

@onready var _fluid: FluidSimulationController = $Fluid
@onready var _backdrop: ColorRect = $Backdrop


func _ready() -> void:
	for preset: FluidPreset in presets:
		var button := Button.new()
		button.text = preset.resource_name
		button.pressed.connect(_show.bind(preset))
		$Buttons.add_child(button)
	_show(presets[0])


func _show(preset: FluidPreset) -> void:
	_fluid.clear()
	preset.apply_to(_fluid)
	_backdrop.color = PAPER if preset in on_paper else NIGHT
