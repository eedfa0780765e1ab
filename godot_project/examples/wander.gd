extends Node2D
## Moves in a figure of eight around its starting point, and carries a brush along.

## Half the figure's width and height, in pixels.
@export var reach := Vector2(300, 120)
## The time of one round, in seconds.
@export var period: float = 4.0

var _time: float = 0.0

@onready var _centre: Vector2 = position


func _process(delta: float) -> void:
	_time += delta
	var angle := TAU * _time / period
	position = _centre + reach * Vector2(sin(angle), sin(2.0 * angle))
