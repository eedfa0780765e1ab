extends Node3D
## Moves and turns its node to and fro.

@export var extent: Vector3 = Vector3.ZERO
@export var turn: Vector3 = Vector3.ZERO
@export var period: float = 4.0

var _time: float = 0.0

@onready var _home: Vector3 = position


func _process(delta: float) -> void:
	_time += delta
	var angle: float = TAU * _time / period
	var swing: Vector3 = Vector3(sin(angle), sin(2.0 * angle), cos(angle))
	position = _home + extent * swing
	rotation = turn * swing
