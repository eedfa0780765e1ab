extends FluidObstacleNode
## Turns. Moving an obstacle is all that it takes to push the fluid.

@export var turns_per_second: float = 0.2


func _process(delta: float) -> void:
	rotation += TAU * turns_per_second * delta
