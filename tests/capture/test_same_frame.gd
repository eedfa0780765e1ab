extends "res://capture/capture_test.gd"
## launch: default
## launch: --render-thread separate
## launch: --render-thread separate --verbose
## launch: --rendering-method mobile
## launch: --rendering-method gl_compatibility
## Each kind of live picture stamps what is drawn in the stamp's own frame, under every renderer.


func test_a_group_stamps_where_it_is_now() -> void:
	add_capture()
	var block := add_block(Vector2(30, 30))
	check_box(await stamp(), Rect2i(20, 20, 20, 20), "the first frame")
	block.position = Vector2(90, 60)
	var ink := await stamp()
	check_box(ink, Rect2i(80, 50, 20, 20), "after a jump")
	check_near(ink.get_pixel(90, 60), Color.RED, 0.05, "the colour")


func test_a_node_stamps_how_it_looks_now() -> void:
	var block := add_block(Vector2(30, 30), Vector2i(20, 20), Color.WHITE)
	add_node_capture(block)
	check_box(await stamp(), Rect2i(20, 20, 20, 20), "the first frame")
	block.position = Vector2(90, 60)
	block.modulate = Color.GREEN
	var ink := await stamp()
	check_box(ink, Rect2i(80, 50, 20, 20), "after a jump")
	check_near(ink.get_pixel(90, 60), Color.GREEN, 0.05, "the new colour")


func test_a_viewport_that_nothing_shows_stamps_as_it_is_now() -> void:
	add_effect()
	var viewport := _add_viewport()
	var block := add_block(Vector2(30, 30), Vector2i(20, 20), Color.RED, viewport)
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = viewport.get_path()
	check_box(await stamp(), Rect2i(20, 20, 20, 20), "as a GlobalTexture")
	block.position = Vector2(90, 60)
	brush.brush_shape = FluidBrushNode.SHAPE_TEXTURE
	brush.brush_texture_size_mode = FluidBrushNode.SIZE_ORIGINAL_PIXELS
	brush.brush_texture = viewport.get_texture()
	check_box(await stamp(), Rect2i(80, 50, 20, 20), "as a brush_texture")
	await frames(1)
	block.position = Vector2(30, 30)
	await frames(1)
	check_box(viewport.get_texture().get_image(), Rect2i(80, 50, 20, 20), "unread, it rests again")


func test_a_viewports_hidden_nodes_stamp_on_request() -> void:
	add_effect()
	var viewport := _add_viewport()
	add_block(Vector2(30, 30), Vector2i(20, 20), Color.RED, viewport)
	add_block(Vector2(90, 60), Vector2i(20, 20), Color.BLUE, viewport).hide()
	viewport.canvas_transform = Transform2D(0.0, Vector2(5, 0))
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = viewport.get_path()
	brush.global_texture_include_hidden = true
	var ink := await stamp()
	check_box(ink, Rect2i(25, 20, 80, 50), "both")
	check_near(ink.get_pixel(95, 60), Color.BLUE, 0.05, "the hidden one")
	check_box(viewport.get_texture().get_image(), Rect2i(25, 20, 20, 20), "the viewport's own picture")
	brush.global_texture_include_hidden = false
	check_box(await stamp(), Rect2i(25, 20, 20, 20), "the visible one")


func test_hidden_nodes_over_an_hdr_viewport_keep_their_colour_and_their_alpha() -> void:
	add_effect()
	var viewport := _add_viewport()
	viewport.use_hdr_2d = true
	add_block(Vector2(30, 30), Vector2i(20, 20), Color(0.8, 0.4, 0.2), viewport)
	add_block(Vector2(90, 60), Vector2i(20, 20), Color(0.0, 0.0, 1.0, 0.5), viewport).hide()
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = viewport.get_path()
	brush.global_texture_include_hidden = true
	var ink := await stamp()
	check_near(ink.get_pixel(30, 30), Color(0.8, 0.4, 0.2), 0.05, "the visible one")
	check_near(ink.get_pixel(90, 60), Color(0.0, 0.0, 0.5, 0.5), 0.05, "the hidden one")


func test_the_ink_shows_in_that_frame_also_in_a_subviewport() -> void:
	var game := _add_viewport()
	game.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_effect(game)
	controller.show()
	# A later sibling, which Godot would draw after the game.
	var source := _add_viewport()
	add_block(Vector2(30, 30), Vector2i(20, 20), Color.RED, source)
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = source.get_path()
	brush.emit_once()
	await frames(1 + ink_delay())
	check_box(game.get_texture().get_image(), Rect2i(20, 20, 20, 20), "the ink on screen")


func test_a_force_texture_is_read_as_it_is_now() -> void:
	add_effect()
	controller.auto_sleep_enabled = false
	var viewport := _add_viewport()
	var field := FluidEffectNode.new()
	field.force_mode = FluidEffectNode.FORCE_TEXTURE
	field.force_texture = viewport.get_texture()
	effect.add_child(field)
	for frame: int in 2:
		await frames(1)
		check_eq(_fastest_flow(), 0.0, "under an empty picture")
	add_block(MIDDLE, Vector2i(20, 20), Color.WHITE, viewport)
	await frames(1)
	check_greater(_fastest_flow(), 0.1, "in the frame that a shape appears")


func test_an_ancestor_clips() -> void:
	var window := add_block(Vector2(50, 40), Vector2i(40, 40), Color.WHITE)
	window.clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW
	add_node_capture(add_block(Vector2(20, 0), Vector2i(20, 20), Color.RED, window))
	check_box(await stamp(), Rect2i(60, 30, 10, 20), "cut")
	brush.target_node_respect_clip = false
	check_box(await stamp(), Rect2i(60, 30, 20, 20), "whole")


func test_buffers_replaced_in_the_frame_keep_their_ink() -> void:
	add_capture()
	var block := add_block(Vector2(30, 30))
	await stamp()
	block.position = Vector2(90, 60)
	controller.sim_area_size = AREA
	controller.texture_size = AREA / 2
	brush.emit_once()
	await frames(1)
	check_box(controller.get_dye_image(), Rect2i(10, 10, 40, 25), "old and new ink", 1.5)


func test_an_effect_freed_while_its_frame_waits() -> void:
	add_capture()
	add_block(Vector2(30, 30))
	controller.woke_up.connect(func() -> void: capture.free())
	controller.woke_up.connect(func() -> void: brush.free())
	brush.emit_once()
	await frames(2)
	check(not is_instance_valid(capture), "the handler ran")


func _fastest_flow() -> float:
	var flow := controller.get_velocity_image()
	flow.convert(Image.FORMAT_RGF)
	return Array(flow.get_data().to_float32_array()).max()


func _add_viewport() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = AREA
	viewport.transparent_bg = true
	add_child(viewport)
	return viewport
