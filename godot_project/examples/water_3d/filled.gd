extends FluidLiquid3D
## Starts with liquid up to a height.

## In metres above the floor of its box.
@export var depth: float = 0.4


func _ready() -> void:
	fill(AABB(global_position - 0.5 * size, Vector3(size.x, depth, size.z)))
