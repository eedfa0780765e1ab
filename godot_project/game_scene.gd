extends Node
## The sample game. The painting scene lies over the stage, and Tab leaves it on its own.

@onready var _stage: Node2D = $Stage
@onready var _legend: Legend = $Hud/Legend


func _ready() -> void:
	_legend.follow($Stage/Player)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo() and event.physical_keycode == KEY_TAB:
		_stage.visible = not _stage.visible
		_stage.process_mode = PROCESS_MODE_INHERIT if _stage.visible else PROCESS_MODE_DISABLED
		_legend.visible = _stage.visible
