extends FluidTest
## Under Compatibility the ink is copied back a frame late, and a still texture only when it changes.
## launch: --rendering-method gl_compatibility

const SMALL := {"texture_size": Vector2i(48, 36), "sim_area_size": Vector2(128, 96)}


func test_ink_shows_one_frame_late() -> void:
	var rig := Rig.new(self, SMALL)
	var before := Color.BLACK
	for color: Color in [Color.RED, Color.GREEN, Color.BLUE, Color.WHITE]:
		rig.controller.clear()
		rig.controller.splat(Rig.MIDDLE, 40, color, Vector2.ZERO)
		await frames(1)
		check_near(last_frame().get_pixelv(Rig.MIDDLE), before, 0.05)
		before = color


func test_a_late_trail_stays_where_it_was_laid() -> void:
	var rig := Rig.new(self, {"world_space": true})
	rig.add_dot(Vector2.ZERO)
	await frames(2)
	for step: Vector2 in [Vector2(12, 0), Vector2(-20, 9), Vector2.ZERO, Vector2(5, -14)]:
		rig.position += step
		await frames(1)
		check_near(Ink.seen(last_frame()).centroid, Rig.MIDDLE, 0.2)


func test_a_reused_set_never_shows_its_last_ink() -> void:
	add_child(FluidPool.new())
	var first := Rig.new(self, SMALL)
	first.add_pen({"input_color": Color.RED, "input_radius": 0.3})
	await frames(3)
	first.free()
	Rig.new(self, SMALL).add_pen({"input_color": Color.BLUE, "input_radius": 0.3})
	check_eq(get_child(0).get_stats().created, 1)
	for color: Color in [Color.BLACK, Color.BLUE]:
		await frames(1)
		check_near(last_frame().get_pixelv(Rig.MIDDLE), color, 0.05)


func test_a_still_texture_is_read_again_only_when_it_has_changed() -> void:
	var texture := ImageTexture.create_from_image(_filled(Color.RED))
	var rig := _stamping(texture)
	check_near(await _colour(rig), Color.RED, 0.02)
	RenderingServer.texture_2d_update(texture.get_rid(), _filled(Color.GREEN), 0)
	check_near(await _colour(rig), Color.RED, 0.02, "changed behind its back")
	texture.emit_changed()
	check_near(await _colour(rig), Color.GREEN, 0.02, "and announced")
	texture.update(_filled(Color.BLUE))
	check_near(await _colour(rig), Color.BLUE, 0.02, "updated")
	var kept: WeakRef = weakref(texture)
	texture = null
	rig.free()
	check_eq(kept.get_ref(), null, "the copy does not keep it alive")


func test_an_edit_of_a_textures_gradient_shows() -> void:
	for texture: Texture2D in [GradientTexture1D.new(), GradientTexture2D.new()]:
		texture.gradient = Gradient.new()
		var rig := _stamping(texture)
		rig.brush.brush_texture_size_mode = FluidBrushNode.SIZE_ORIGINAL_PIXELS
		rig.brush.brush_texture_pixel_scale = 8.0
		for color: Color in [Color.RED, Color.GREEN]:
			texture.gradient.colors = [color, color]
			check_near(await _colour(rig), color, 0.02)


func _filled(color: Color) -> Image:
	return Rig.picture(Vector2i(4, 4), func(_uv: Vector2) -> Color: return color)


func _stamping(texture: Texture2D) -> Rig:
	var rig := Rig.new(self, SMALL)
	rig.add_pen({"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": texture, "input_radius": 0.3})
	rig.brush.inject_color_mode = FluidBrushNode.COLOR_BRUSH_TEXTURE
	return rig


func _colour(rig: Rig) -> Color:
	rig.controller.clear()
	await frames(1)
	return rig.ink().color
