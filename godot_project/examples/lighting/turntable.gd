extends Node3D
## Carries its lights round the scene.

## The time of one round, in seconds.
@export var period: float = 16.0


func _process(delta: float) -> void:
	rotate_y(TAU * delta / period)
