class_name Flow
extends RefCounted
## Measures of a controller's flow, in its local pixels per second.

var peak: float = 0.0
## The root of the mean squared speed.
var rms: float = 0.0
## The mean velocity, weighted by speed: where the fast part of the flow goes.
var heading := Vector2.ZERO
## The share of the energy that is in vertical movement.
var upright: float = 0.0
var values: PackedFloat32Array
var size: Vector2i
var area: Rect2


func _init(controller: FluidSimulationController) -> void:
	var image := controller.get_velocity_image()
	values = image.get_data().to_float32_array()
	size = image.get_size()
	area = controller.get_area_rect()
	var speeds := 1e-9
	for index: int in range(0, values.size(), 2):
		var velocity := Vector2(values[index], values[index + 1])
		var speed := velocity.length()
		peak = maxf(peak, speed)
		speeds += speed
		rms += speed * speed
		heading += velocity * speed
		upright += velocity.y * velocity.y
	heading /= speeds
	upright /= rms + 1e-9
	rms = sqrt(rms / (size.x * size.y))


func at(point: Vector2) -> Vector2:
	var cell := Vector2i((point - area.position) / area.size * Vector2(size))
	cell = cell.clamp(Vector2i.ZERO, size - Vector2i.ONE)
	var index := 2 * (cell.y * size.x + cell.x)
	return Vector2(values[index], values[index + 1])


## The root of the mean squared divergence, per second, by central differences.
func divergence() -> float:
	var cell := area.size / Vector2(size)
	var row := 2 * size.x
	var sum := 0.0
	for y: int in range(1, size.y - 1):
		for index: int in range(y * row + 2, (y + 1) * row - 2, 2):
			var across := (values[index + 2] - values[index - 2]) / cell.x
			var down := (values[index + row + 1] - values[index - row + 1]) / cell.y
			sum += 0.25 * (across + down) * (across + down)
	return sqrt(sum / (size.x * size.y))
