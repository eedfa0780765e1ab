extends "res://capture/capture_test.gd"
## launch: default
## launch: --render-thread separate
## launch: --rendering-method gl_compatibility
## A stamp waits while its controller is paused, and its picture may be let go meanwhile.


func test_a_stamp_keeps_its_texture() -> void:
	add_effect()
	brush.brush_shape = FluidBrushNode.SHAPE_TEXTURE
	brush.brush_texture_size_mode = FluidBrushNode.SIZE_ORIGINAL_PIXELS
	brush.brush_texture = quarters()
	var texture: WeakRef = weakref(brush.brush_texture)
	var ink := await _stamp_over_a_pause(brush.set.bind("brush_texture", null))
	check_near(ink.get_pixel(56, 40), Color.RED, 0.05)
	check_eq(texture.get_ref(), null, "the texture is freed afterwards")


func test_a_stamp_keeps_its_gradient() -> void:
	add_effect()
	brush.inject_color_mode = FluidBrushNode.COLOR_GRADIENT
	var blue := Rig.picture(Vector2i(4, 1), func(_uv: Vector2) -> Color: return Color.BLUE)
	brush.gradient_texture = upload(blue)
	var ink := await _stamp_over_a_pause(brush.set.bind("gradient_texture", null))
	check_near(ink.get_pixelv(MIDDLE), Color.BLUE, 0.1)


func test_a_stamp_of_a_capture_lands_while_that_lives() -> void:
	add_node_capture(add_block(Vector2(30, 30)))
	check_box(await _stamp_over_a_pause(func() -> void: pass), Rect2i(20, 20, 20, 20), "the block")


func test_a_stamp_of_a_freed_capture_is_dropped() -> void:
	add_node_capture(add_block(Vector2(30, 30)))
	check_eq(covered(await _stamp_over_a_pause(brush.queue_free)), 0)


func test_a_stamp_of_a_freed_viewport_is_dropped() -> void:
	add_effect()
	var view := Rig.viewport(self, AREA)
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = view.get_path()
	check_eq(covered(await _stamp_over_a_pause(view.queue_free)), 0)


func _stamp_over_a_pause(meanwhile: Callable) -> Image:
	await frames(1)
	controller.simulation_active = false
	brush.emit_once()
	await frames(1)
	meanwhile.call()
	await frames(2)
	controller.simulation_active = true
	await frames(1)
	return controller.get_dye_image()
