extends "res://capture/capture_test.gd"
## Each setting of GroupNoiseCaptureViewport does its job.

const BLOCK := Rect2i(20, 20, 20, 20)


func test_the_defaults() -> void:
	var node := GroupNoiseCaptureViewport.new()
	var defaults := {
		"target_group": &"fluid_capture",
		"local_scene_only": true,
		"update_mode": GroupNoiseCaptureViewport.UPDATE_ALWAYS,
		"capture_size": Vector2i.ZERO,
		"auto_align_to_fluid_simulation": true,
		"pool_subviewports": false,
		"noise_texture": null,
		"tint_color": Color.WHITE,
		"noise_threshold": 0.5,
		"noise_edge_hardness": 0.1,
		"noise_scroll_speed": Vector2(0, -0.5),
		"noise_scale": 1.0,
	}
	for property: String in defaults:
		check_eq(node.get(property), defaults[property], property)
	node.setup_children()
	node.setup_children()
	var names := node.get_children().map(func(child: Node) -> String: return child.name)
	check_eq(names, ["MaskLayer", "FinalLayer"], "the layers, once")
	node.free()


func test_the_layers_and_the_untouched_game() -> void:
	var block := add_block(Vector2(30, 30), Vector2i(20, 20), Color(1, 0.5, 0))
	var before := (await screenshot()).get_data()
	add_capture()
	capture.tint_color = Color(0.5, 1, 1)
	check_near((await layer()).get_pixel(30, 30), Color(0.5, 0.5, 0), 0.02, "colour times tint")
	capture.noise_threshold = 1.0
	check_eq(covered(await layer()), 0, "a threshold of 1")
	check_box(shown("MaskLayer"), BLOCK, "the mask is whole")
	check_eq(shown("MaskLayer").get_pixel(30, 30), Color.WHITE, "and white")
	check(last_frame().get_data() == before, "the game's picture is the same")
	check(block.get_parent() == self and block.get_child_count(true) == 0, "the node is as it was")


func test_which_nodes_are_captured() -> void:
	var scene := Node2D.new()
	add_child(scene)
	add_capture(scene)
	capture.owner = scene
	add_block(Vector2(30, 30), Vector2i(20, 20), Color.RED, scene)
	var outsider := add_block(Vector2(90, 60))
	check_box(await layer(), BLOCK, "its own scene")
	capture.local_scene_only = false
	check_box(await layer(), Rect2i(20, 20, 80, 50), "every scene")
	capture.local_scene_only = true
	capture.capture_root = outsider.get_path()
	check_box(await layer(), Rect2i(80, 50, 20, 20), "one subtree")
	capture.target_group = &"other"
	check_eq(covered(await layer()), 0, "another group")
	outsider.add_to_group(&"other")
	add_block(Vector2(20, 0), Vector2i(20, 20), Color.RED, outsider)
	check_box(await layer(), Rect2i(80, 50, 40, 20), "a member with its child")
	outsider.hide()
	check_eq(covered(await layer()), 0, "a hidden member")


func test_manual_updates() -> void:
	add_capture()
	capture.update_mode = GroupNoiseCaptureViewport.UPDATE_MANUAL
	var block := add_block(Vector2(30, 30))
	check_eq(covered(await stamp()), 0, "before the first refresh")
	capture.refresh_capture()
	check_box(await stamp(), BLOCK, "the frame of the refresh")
	block.position = Vector2(90, 60)
	check_box(await stamp(), BLOCK, "kept")
	capture.update_mode = GroupNoiseCaptureViewport.UPDATE_ALWAYS
	check_box(await stamp(), Rect2i(80, 50, 20, 20), "following again")


func test_size_and_alignment() -> void:
	add_capture()
	add_block(Vector2(30, 30))
	check_eq((await layer()).get_size(), AREA, "the ink's size")
	capture.capture_size = AREA / 2
	check_box(await layer(), Rect2i(10, 10, 10, 10), "the same area, coarser")
	capture.auto_align_to_fluid_simulation = false
	capture.global_position = Vector2(30, 30)
	check_box(await layer(), Rect2i(22, 14, 20, 20), "around the node")


func test_ink_lands_on_the_nodes_however_the_area_lies() -> void:
	add_capture()
	controller.show()
	brush.inject_color_mode = FluidBrushNode.COLOR_SOLID
	brush.input_color = Color.GREEN
	add_block(Vector2(60, 50)).z_index = -1
	var changes := [
		{"rotation": 0.6, "scale": Vector2(-1.2, 0.9), "position": Vector2(8, -5)},
		{"world_space": true, "position": Vector2(-13.4, 7.7)},
		{"position": Vector2(20.3, 1.2), "centered": true},
		{"auto_fit_to_window": true, "world_space": false},
	]
	for change: Dictionary in changes:
		for property: String in change:
			controller.set(property, change[property])
		get_viewport().canvas_transform.origin += Vector2(3, 2)
		await stamp()
		var middle := Vector2i(get_viewport().canvas_transform * Vector2(60, 50))
		var screen := last_frame()
		for side: Vector2i in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
			check_near(screen.get_pixelv(middle + 8 * side), Color.GREEN, 0.2, "inside, %s" % change)
			check_near(screen.get_pixelv(middle + 12 * side), Color.BLACK, 0.2, "outside, %s" % change)


func test_the_built_in_noise() -> void:
	add_capture()
	add_block(MIDDLE, AREA)
	var shares := []
	for threshold: float in [0.0, 0.3, 0.5, 0.7]:
		capture.noise_threshold = threshold
		shares.append(covered(await layer()) / float(AREA.x * AREA.y))
	check_eq(shares[0], 1.0, "nothing is eaten at 0")
	check_between(shares[1], 0.7, 0.97, "a little at 0.3")
	check_between(shares[2], 0.4, 0.6, "half at 0.5")
	check_between(shares[3], 0.03, 0.3, "most at 0.7")


func test_a_noise_textures_scale_hardness_and_scroll() -> void:
	add_capture()
	add_block(MIDDLE, AREA)
	var ramp := GradientTexture2D.new()
	ramp.gradient = Gradient.new()
	ramp.fill_to = Vector2.DOWN
	capture.noise_texture = ramp
	capture.noise_threshold = 0.5
	capture.noise_scroll_speed = Vector2.ZERO
	var image := await layer()
	check_box(image, Rect2i(0, 48, 128, 48), "the bright half", 1.0)
	check_between(image.get_pixel(10, 53).a, 0.6, 0.9, "a soft edge")
	capture.noise_edge_hardness = 1.0
	check_eq((await layer()).get_pixel(10, 50).a, 1.0, "a hard edge")
	capture.noise_scale = 2.0
	check_box(await layer(), Rect2i(0, 24, 128, 72), "two tiles", 1.0)
	capture.noise_scale = 1.0
	capture.noise_scroll_speed = Vector2(0, -7.5)
	check_box(await layer(), Rect2i(0, 36, 128, 48), "risen by an eighth", 1.0)
	get_tree().paused = true
	check_box(await layer(), Rect2i(0, 36, 128, 48), "paused", 1.0)


func test_it_rests_until_something_needs_it() -> void:
	add_capture()
	var block := add_block(Vector2(30, 30))
	await frames(5)
	block.position = Vector2(90, 60)
	await frames(2)
	check_box(shown(), BLOCK, "not drawn while the effect sleeps")
	var display := Sprite2D.new()
	display.texture = capture.get_node("FinalLayer").get_texture()
	add_child(display)
	await frames(3)
	for x: int in [70, 50]:
		block.position.x = x
		await frames(1)
		check_box(shown(), Rect2i(x - 10, 50, 20, 20), "drawn while the game shows it")
	display.hide()
	await frames(4)
	block.position.x = 100
	await frames(2)
	check_box(shown(), Rect2i(40, 50, 20, 20), "at rest again")


func test_without_a_controller_it_always_runs() -> void:
	capture = GroupNoiseCaptureViewport.new()
	capture.noise_threshold = 0.0
	capture.position = get_viewport_rect().size / 2.0
	add_child(capture)
	var block := add_block(Vector2(90, 60))
	await frames(4)
	block.position = Vector2(30, 30)
	await frames(1)
	check_box(shown(), BLOCK, "a picture of the viewport's size")


func test_bad_input() -> void:
	add_capture()
	add_block(Vector2(30, 30))
	for property: String in ["noise_threshold", "noise_scale", "noise_edge_hardness"]:
		expect_message(property + " cannot be")
		capture.set(property, NAN)
	expect_message("capture_size cannot be")
	capture.capture_size = Vector2i(100000, -1)
	expect_message("noise_texture is its own FinalLayer")
	capture.noise_texture = capture.get_node("FinalLayer").get_texture()
	check_box(await layer(), BLOCK, "it goes on")
	capture.noise_texture = null
	controller.transform = Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ZERO)
	check_eq(covered(await layer()), 0, "a flat area")
	controller.transform = Transform2D.IDENTITY
	capture.get_node("FinalLayer").free()
	check_box(await layer(), BLOCK, "a freed layer is replaced")
	expect_message("capture_root is")
	capture.capture_root = ^"Nobody"
	await layer()
	check_eq(covered(await layer()), 0, "nothing without its root")
