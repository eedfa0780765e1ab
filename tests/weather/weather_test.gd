@tool
extends FluidTest
## What the weather's suites share.


## A weather node without haze, so that only its drops show.
func add_weather(settings: Dictionary = {}, parent: Node = self) -> VfxWeather:
	var weather := VfxWeather.new()
	weather.haze = 0.0
	for setting: String in settings:
		weather.set(setting, settings[setting])
	parent.add_child(weather)
	return weather


func add_viewport(size: Vector2i, own_world := true) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = size
	viewport.own_world_3d = own_world
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	return viewport


## What a viewport shows in the next frame, in 8-bit sRGB.
func picture_of(viewport: Viewport) -> Image:
	# Godot warns of a game that waits for a separate render thread in every frame.
	await frames(1 if RenderingServer.is_on_render_thread() else 3)
	var image := viewport.get_texture().get_image()
	if viewport.use_hdr_2d:
		var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"
		for y in image.get_height():
			for x in image.get_width():
				var color := image.get_pixel(x, y).linear_to_srgb() if is_linear else image.get_pixel(x, y)
				# The conversion below rounds down.
				image.set_pixel(x, y, color + Color.WHITE / 510.0)
	image.convert(Image.FORMAT_RGB8)
	return image


## The mean brightness, from 0 to 1. Over black this is the weather's coverage.
func mean(image: Image) -> float:
	return difference(image, Image.create(image.get_width(), image.get_height(), false, image.get_format()))


## The mean absolute difference, from 0 to 1.
func difference(first: Image, second: Image) -> float:
	# Godot's own scale depends on the channels that it assumes, so black against white gives the unit.
	var white := Image.create(1, 1, false, Image.FORMAT_RGB8)
	white.fill(Color.WHITE)
	var unit: float = white.compute_image_metrics(Image.create(1, 1, false, Image.FORMAT_RGB8), true).mean
	return first.compute_image_metrics(second, true).mean / unit


## The shift in pixels, within [param reach], that lays [param before] best on [param after].
func best_shift(before: Image, after: Image, reach: int) -> Vector2i:
	var window := Rect2i(Vector2i.ZERO, before.get_size()).grow(-reach)
	var best := Vector2i.ZERO
	var least := INF
	for y in range(-reach, reach + 1):
		for x in range(-reach, reach + 1):
			var moved := Rect2i(window.position + Vector2i(x, y), window.size)
			var error := difference(before.get_region(window), after.get_region(moved))
			if error < least:
				least = error
				best = Vector2i(x, y)
	return best
