extends Node2D
## Swings the jet from side to side.

const SWING: float = 0.4

var _time: float = 0.0

@onready var _jet: FluidBrushNode = $Jet


func _process(delta: float) -> void:
	_time += delta
	_jet.spray_fixed_direction = Vector2.from_angle(SWING * sin(_time * 1.3))
	_jet.input_color = Color.from_hsv(fposmod(0.5 + 0.12 * _time, 1.0), 0.7, 1.0)
