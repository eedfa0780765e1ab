extends Node2D
## A puzzle: open the gates so that the water lifts the boat to the flag, and keep it out of the pit.

var _start: FluidState

@onready var _water: FluidLiquid2D = $Water
@onready var _boat: RigidBody2D = $Boat
@onready var _hint: Label = $Hint


func _ready() -> void:
	_water.fill(Rect2(0.0, 70.0, 400.0, 270.0))
	_water.fill(Rect2(440.0, 580.0, 420.0, 50.0))
	_start = _water.get_state()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept"):
		_water.set_state(_start)
		_hint.text = "The reservoir is full again."


func _on_goal_body_entered(body: Node2D) -> void:
	if body == _boat:
		_hint.text = "The boat has reached the flag. Enter refills the reservoir."


func _on_pit_liquid_entered(_liquid: Node2D) -> void:
	_hint.text = "Water is running into the pit. Close that gate, and press Enter to refill."
