class_name Ink
extends RefCounted
## Measures of a controller's ink, in its local pixels, or of the light in a picture.

## The density summed over the area, in square pixels.
var total: float = 0.0
var peak: float = 0.0
var centroid := Vector2.ZERO
## The standard deviation along each axis.
var spread := Vector2.ZERO
## The correlation of x and y: positive for a streak that runs down to the right.
var slant: float = 0.0
## The mean colour, with an alpha of 1.
var color := Color.BLACK
## RGBA, row by row.
var values: PackedFloat32Array
var size: Vector2i
var area: Rect2


## [param image] is of RGBA floats, premultiplied, and covers [param rect].
func _init(image: Image, rect: Rect2) -> void:
	values = image.get_data().to_float32_array()
	size = image.get_size()
	area = rect
	var texel := area.size / Vector2(size)
	var first := Vector2.ZERO
	var second := Vector3.ZERO
	var sum := Vector3.ZERO
	for index: int in range(0, values.size(), 4):
		var density := values[index + 3]
		if density == 0.0:
			continue
		@warning_ignore("integer_division")
		var place := Vector2((index / 4) % size.x + 0.5, (index / 4) / size.x + 0.5) - 0.5 * size
		total += density
		peak = maxf(peak, density)
		first += place * density
		second += Vector3(place.x * place.x, place.y * place.y, place.x * place.y) * density
		sum += Vector3(values[index], values[index + 1], values[index + 2])
	if total == 0.0:
		return
	first /= total
	second = second / total - Vector3(first.x * first.x, first.y * first.y, first.x * first.y)
	centroid = area.get_center() + first * texel
	spread = Vector2(sqrt(maxf(second.x, 0.0)), sqrt(maxf(second.y, 0.0))) * texel
	slant = second.z / sqrt(maxf(second.x * second.y, 1e-9))
	color = Color(sum.x / total, sum.y / total, sum.z / total)
	total *= texel.x * texel.y


static func of(controller: FluidSimulationController) -> Ink:
	return Ink.new(controller.get_dye_image(), controller.get_area_rect())


## What a picture shows over black, in its pixels. The brightest channel counts as the density.
static func seen(picture: Image) -> Ink:
	var image: Image = picture.duplicate()
	image.convert(Image.FORMAT_RGBAF)
	var light := image.get_data().to_float32_array()
	for index: int in range(0, light.size(), 4):
		light[index + 3] = maxf(light[index], maxf(light[index + 1], light[index + 2]))
	image.set_data(image.get_width(), image.get_height(), false, Image.FORMAT_RGBAF, light.to_byte_array())
	return Ink.new(image, Rect2(Vector2.ZERO, image.get_size()))


## The premultiplied colour and the density of the texel at [param point].
func at(point: Vector2) -> Color:
	var texel := Vector2i((point - area.position) / area.size * Vector2(size))
	texel = texel.clamp(Vector2i.ZERO, size - Vector2i.ONE)
	var index := 4 * (texel.y * size.x + texel.x)
	return Color(values[index], values[index + 1], values[index + 2], values[index + 3])


## The density summed down the column at [param x]: the width of a level stroke of density 1.
func width_at(x: float) -> float:
	var step := area.size.y / size.y
	var sum := 0.0
	for row: int in size.y:
		sum += at(Vector2(x, area.position.y + (row + 0.5) * step)).a * step
	return sum


## The ink within [param radius] of [param centre].
func within(centre: Vector2, radius: float) -> float:
	var texel := area.size / Vector2(size)
	var sum := 0.0
	for y: int in size.y:
		for x: int in size.x:
			if centre.distance_to(area.position + Vector2(x + 0.5, y + 0.5) * texel) < radius:
				sum += values[4 * (y * size.x + x) + 3]
	return sum * texel.x * texel.y


## The summed difference in density from [param other], of the same size, as a share of all the ink.
func difference(other: Ink) -> float:
	var sum := 0.0
	var both := 1e-9
	for index: int in range(3, values.size(), 4):
		sum += absf(values[index] - other.values[index])
		both += 0.5 * (values[index] + other.values[index])
	return sum / both


func is_sound() -> bool:
	return is_finite(total + color.r + color.g + color.b)
