extends "res://capture/capture_test.gd"
## validation: off
## The manual's five set-up steps set a walking character on fire.


func test_a_walking_character_burns() -> void:
	var walker := _add_walker()
	controller = FluidSimulationController.new()
	controller.texture_size = Vector2i(192, 128)
	controller.position = Vector2(96, 64)
	add_child(controller)
	capture = GroupNoiseCaptureViewport.new()
	add_child(capture)
	capture.setup_children()
	capture.target_group = &"burning"
	walker.add_to_group(&"burning")
	brush = FluidBrushNode.new()
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = capture.get_node("FinalLayer").get_path()
	add_child(brush)
	await frames(3)
	var silhouette := shown("MaskLayer")
	check_box(controller.get_dye_image(), box(silhouette), "ink in the character's shape", 6.0)
	check_between(covered(shown()) / float(covered(silhouette)), 0.25, 0.75, "eaten by noise")

	controller.dye_glow_boost = 0.8
	controller.show_behind_parent = true
	capture.noise_scale = 0.6
	brush.input_color = Color(1.0, 0.35, 0.06)
	brush.inject_strength = 1.6
	brush.dye_dissipation = 0.92
	brush.spray_direction_mode = FluidBrushNode.SPRAY_FIXED
	brush.spray_fixed_direction = Vector2.UP
	brush.spray_profile = FluidBrushNode.PROFILE_PARALLEL
	brush.spray_force = 0.15
	controller.clear()
	for frame: int in 40:
		walker.position.x += 1.0
		walker.get_child(0).rotation = 0.6 * sin(0.2 * frame)
		walker.get_child(1).rotation = -0.6 * sin(0.2 * frame)
		await frames(1)
	var ink := controller.get_dye_image()
	var body := box(shown("MaskLayer"))
	check_less(box(ink).position.y, body.position.y - 3, "flames rise above the head")
	check_near(box(ink).end.x, body.end.x, 8, "they keep up with the character")
	var sheet := Image.create_empty(576, 128, false, Image.FORMAT_RGBA8)
	sheet.fill(Color.BLACK)
	var pictures: Array[Image] = [shown("MaskLayer"), shown(), last_frame()]
	for index: int in 3:
		pictures[index].convert(Image.FORMAT_RGBA8)
		sheet.blend_rect(pictures[index], Rect2i(0, 0, 192, 128), Vector2i(192 * index, 0))
	save_frame(sheet, "capture/flames")


func _add_walker() -> Node2D:
	var walker := Node2D.new()
	walker.position = Vector2(60, 92)
	add_child(walker)
	var limbs := [
		[Vector2.ZERO, Vector2(0, 24), 7.0],
		[Vector2.ZERO, Vector2(0, 24), 7.0],
		[Vector2(0, -3), Vector2(0, -20), 14.0],
		[Vector2(-16, -10), Vector2(0, -23), 5.0],
		[Vector2(0, -23), Vector2(18, -18), 5.0],
		[Vector2(0, -35), Vector2(0, -36), 14.0],
	]
	for limb: Array in limbs:
		var line := Line2D.new()
		line.points = [limb[0], limb[1]]
		line.width = limb[2]
		line.default_color = Color(0.3, 0.4, 0.6)
		line.begin_cap_mode = Line2D.LINE_CAP_ROUND
		line.end_cap_mode = Line2D.LINE_CAP_ROUND
		walker.add_child(line)
	return walker
