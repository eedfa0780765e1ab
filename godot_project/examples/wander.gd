extends Node2D
## Moves in a figure of eight around its starting point, and carries a brush along.

## Half the figure's width and height, in pixels.
@export var extent := Vector2(300, 120)
## The time of one round, in seconds.
@export var period: float = 4.0

var _time: float = 0.0

@onready var _centre: Vector2 = position


func _process(delta: float) -> void:
	_time += delta
	var angle := TAU * _time / period
	position = _centre + extent * Vector2(sin(angle), sin(2.0 * angle))


## A scene may have saved [member extent] as "reach", which is also a property of a brush.
func _set(property: StringName, value: Variant) -> bool:
	var is_extent := property == &"reach" and value is Vector2
	if is_extent:
		extent = value
	return is_extent
