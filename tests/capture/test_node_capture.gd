extends "res://capture/capture_test.gd"
## The NodeCapture shape: what it repeats, and how its settings lay that on the paper.


func test_a_sprites_region_frames_flips_and_offset() -> void:
	var sprite := add_block(Vector2(50, 40))
	sprite.texture = quarters()
	add_node_capture(sprite)
	var changes := [
		{"flip_h": true, "offset": Vector2(12, 6)},
		{"flip_v": true, "centered": false},
		{"hframes": 2, "frame": 1},
		{"hframes": 1, "region_enabled": true, "region_rect": Rect2(8, 4, 20, 24)},
		{"scale": Vector2(-2, 1), "texture_filter": TEXTURE_FILTER_NEAREST},
	]
	for change: Dictionary in changes:
		for property: String in change:
			sprite.set(property, change[property])
		check_as_drawn(await stamp(), change.keys()[0])
	sprite.rotation = 0.5
	check_as_drawn(await stamp(), "rotation", 0.15)


func test_an_animated_sprites_current_frame() -> void:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for region: Rect2 in [Rect2(0, 0, 32, 16), Rect2(0, 0, 16, 32)]:
		var frame := AtlasTexture.new()
		frame.atlas = quarters()
		frame.region = region
		sprite.sprite_frames.add_frame(&"default", frame)
	sprite.position = MIDDLE
	add_child(sprite)
	add_node_capture(sprite)
	check_as_drawn(await stamp(), "frame 0")
	sprite.frame = 1
	check_as_drawn(await stamp(), "frame 1")


func test_polygons_lines_and_labels_follow_their_changes_at_once() -> void:
	var polygon := Polygon2D.new()
	polygon.polygon = [Vector2(0, 0), Vector2(40, 0), Vector2(0, 30)]
	var line := Line2D.new()
	line.points = [Vector2(0, 0), Vector2(30, 20), Vector2(50, 0)]
	var label := Label.new()
	label.text = "Ink"
	label.add_theme_font_size_override(&"font_size", 28)
	label.add_theme_color_override(&"font_color", Color.ORANGE)
	var cases := {polygon: ["color", Color.CYAN, "offset", Vector2(20, 0)]}
	cases[line] = ["width", 4.0, "width", 24.0]
	cases[label] = ["text", "Fluid", "text", "Fluid FX"]
	add_node_capture(self)
	brush.target_node_include_hidden = true
	for node: CanvasItem in cases:
		var change: Array = cases[node]
		node.position = Vector2(16, 30)
		add_child(node)
		brush.emit_target_path = node.get_path()
		check_as_drawn(await stamp(), node.get_class(), 0.12)
		node.set(change[0], change[1])
		check_as_drawn(await stamp(), node.get_class() + " changed", 0.12)
		node.hide()
		node.set(change[2], change[3])
		var ink := await stamp()
		node.show()
		await frames(1)
		check_as_drawn(ink, node.get_class() + " changed while hidden", 0.12)
		node.free()


func test_a_polygon_follows_its_skeleton() -> void:
	var skeleton := Skeleton2D.new()
	var bone := Bone2D.new()
	bone.name = "Bone"
	bone.set_autocalculate_length_and_angle(false)
	bone.rest = Transform2D.IDENTITY
	skeleton.add_child(bone)
	skeleton.position = MIDDLE
	add_child(skeleton)
	var polygon := Polygon2D.new()
	polygon.polygon = [Vector2(0, -6), Vector2(30, -6), Vector2(30, 6), Vector2(0, 6)]
	polygon.position = MIDDLE
	polygon.add_bone(^"Bone", [1.0, 1.0, 1.0, 1.0])
	add_child(polygon)
	polygon.skeleton = polygon.get_path_to(skeleton)
	bone.rotation = PI / 2.0
	add_node_capture(polygon)
	await frames(1)
	check_box(await stamp(), Rect2i(58, 48, 12, 30), "the turned limb", 1.0)


func test_rectangles_and_meshes() -> void:
	var fill := ColorRect.new()
	fill.size = Vector2(20, 20)
	var picture := TextureRect.new()
	picture.texture = quarters()
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_COVERED
	picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	picture.position = Vector2(24, 0)
	picture.size = Vector2(32, 16)
	var patch := NinePatchRect.new()
	patch.texture = quarters()
	patch.patch_margin_left = 18
	patch.position = Vector2(0, 30)
	patch.size = Vector2(50, 32)
	var mesh := MeshInstance2D.new()
	mesh.mesh = QuadMesh.new()
	mesh.scale = Vector2(20, 20)
	mesh.position = Vector2(80, 20)
	var root := Node2D.new()
	root.position = Vector2(10, 10)
	for node: Node in [fill, picture, patch, mesh]:
		root.add_child(node)
	add_child(root)
	add_node_capture(root)
	check_as_drawn(await stamp(), "four kinds")


func test_a_subtrees_order_modulate_and_materials() -> void:
	var holder := Node2D.new()
	holder.modulate = Color(1, 1, 0.5)
	add_child(holder)
	var body := add_block(MIDDLE, Vector2i(30, 30), Color.WHITE, holder)
	body.self_modulate = Color.BLUE
	body.material = ShaderMaterial.new()
	body.material.shader = Shader.new()
	body.material.shader.code = (
		"shader_type canvas_item; instance uniform float red; void fragment() { COLOR.r = red; }"
	)
	body.set_instance_shader_parameter(&"red", 0.6)
	add_block(Vector2(15, 0), Vector2i(20, 10), Color.GREEN, body).show_behind_parent = true
	add_block(Vector2(-15, 0), Vector2i(20, 10), Color.WHITE, body).z_index = 1
	add_block(Vector2(-15, 0), Vector2i(10, 30), Color.CYAN, body).use_parent_material = true
	add_block(Vector2(20, 20), Vector2i(10, 10), Color.RED, body).top_level = true
	add_node_capture(body)
	check_as_drawn(await stamp(), "the subtree")
	body.get_child(1).free()
	add_block(Vector2(0, 25), Vector2i(10, 10), Color.RED, body)
	check_as_drawn(await stamp(), "other children")


func test_a_control_clips_its_contents() -> void:
	var frame := ColorRect.new()
	frame.position = Vector2(20, 20)
	frame.size = Vector2(30, 30)
	frame.clip_contents = true
	add_child(frame)
	var block := add_block(Vector2(30, 10), Vector2i(20, 20), Color.RED, frame)
	add_node_capture(block)
	check_box(await stamp(), Rect2i(40, 20, 10, 20), "as an ancestor")
	brush.emit_target_path = frame.get_path()
	await stamp()
	frame.color = Color.BLUE
	check_as_drawn(await stamp(), "as the target")
	frame.clip_contents = false
	check_as_drawn(await stamp(), "no longer")


func test_canvas_groups_and_clipping_sprites() -> void:
	var group := CanvasGroup.new()
	group.self_modulate.a = 0.5
	add_child(group)
	add_block(Vector2(30, 30), Vector2i(20, 20), Color.WHITE, group)
	add_block(Vector2(35, 35), Vector2i(20, 20), Color.RED, group)
	add_node_capture(group)
	check_near((await stamp()).get_pixel(32, 32), Color(0.5, 0, 0, 0.5), 0.05, "faded as one")
	group.hide()
	var window := add_block(MIDDLE, Vector2i(30, 30), Color.BLUE)
	add_block(Vector2(15, 0), Vector2i(20, 10), Color.RED, window)
	brush.emit_target_path = window.get_path()
	window.clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW
	check_as_drawn(await stamp(), "clip and draw")
	window.clip_children = CanvasItem.CLIP_CHILDREN_ONLY
	check_box(await stamp(), Rect2i(69, 43, 10, 10), "clip only")


func test_hidden_nodes_stamp_on_request_and_stay_hidden() -> void:
	var block := add_block(Vector2(30, 30))
	add_block(Vector2(20, 0), Vector2i(20, 20), Color.RED, block).hide()
	add_node_capture(block)
	check_box(await stamp(), Rect2i(20, 20, 20, 20), "without the hidden child")
	block.hide()
	check_eq(covered(await stamp()), 0, "a hidden target")
	brush.target_node_include_hidden = true
	check_box(await stamp(), Rect2i(20, 20, 40, 20), "all of it")
	check_eq(last_frame().get_pixel(30, 30), Color.BLACK, "the screen")


func test_size_rotation_flips_and_pivot() -> void:
	var sword := add_block(Vector2(40, 30), Vector2i(30, 10))
	sword.offset = Vector2(15, 0)
	sword.rotation = PI / 2.0
	add_node_capture(sword)
	var turner := Node2D.new()
	turner.rotation = -PI / 2.0
	add_child(turner)
	brush.brush_rotation_node_path = turner.get_path()
	brush.rotation = PI
	var steps := [
		["brush_rotation_source", FluidBrushNode.ROTATION_NODE_CAPTURE, Rect2i(35, 30, 10, 30)],
		["pivot_follow_visual_center", true, Rect2i(35, 30, 10, 30)],
		["brush_texture_rotation_degrees", -90.0, Rect2i(25, 40, 30, 10)],
		["pivot_follow_visual_center", false, Rect2i(40, 25, 30, 10)],
		["brush_texture_rotation_degrees", 0.0, Rect2i(35, 30, 10, 30)],
		["brush_rotation_source", FluidBrushNode.ROTATION_THIS_NODE, Rect2i(10, 25, 30, 10)],
		["brush_rotation_source", FluidBrushNode.ROTATION_ROTATION_NODE, Rect2i(35, 0, 10, 30)],
		["brush_rotation_source", FluidBrushNode.ROTATION_FIXED, Rect2i(40, 25, 30, 10)],
		["brush_flip_h", true, Rect2i(10, 25, 30, 10)],
		["emit_mode", FluidBrushNode.EMIT_MODE_NODE_CENTER, Rect2i(34, 43, 30, 10)],
		["brush_texture_pixel_scale", 2.0, Rect2i(4, 38, 60, 20)],
		["pivot_follow_visual_center", true, Rect2i(34, 38, 60, 20)],
		["input_radius", 0.25, Rect2i(34, 38, 60, 20)],
		["brush_texture_size_mode", FluidBrushNode.SIZE_RADIUS, Rect2i(40, 40, 48, 16)],
	]
	for step: Array in steps:
		brush.set(step[0], step[1])
		check_box(await stamp(), step[2], "%s = %s" % [step[0], step[1]])


func test_a_swung_sword_leaves_a_full_arc() -> void:
	var sword := add_block(Vector2(40, 30), Vector2i(30, 4))
	sword.offset = Vector2(30, 0)
	add_node_capture(sword)
	brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_ALWAYS
	brush.interpolate_rotation = true
	await frames(1)
	sword.rotation = PI / 2.0
	await frames(1)
	var ink := controller.get_dye_image()
	for degrees: int in range(5, 90, 10):
		var along := Vector2.from_angle(deg_to_rad(degrees))
		check_greater(ink.get_pixelv(sword.position + 42.0 * along).a, 0.8, "the tip at %d°" % degrees)
		check_less(ink.get_pixelv(sword.position + 11.0 * along).a, 0.05, "the hilt at %d°" % degrees)


func test_an_animation_of_changing_size_is_not_smeared() -> void:
	var body := add_block(Vector2(40, 40))
	add_node_capture(body)
	brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_ALWAYS
	await frames(1)
	add_block(Vector2(18, 0), Vector2i(16, 4), Color.RED, body)
	await frames(1)
	check_box(controller.get_dye_image(), Rect2i(30, 30, 36, 20), "the body and its new arm")


func test_it_stamps_where_physics_interpolation_draws() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 20
	var body := add_block(Vector2(20, 40), Vector2i(12, 12))
	var arm := add_block(Vector2(0, 14), Vector2i(12, 12), Color.GREEN, body)
	add_node_capture(body)
	await stamp()
	var move := func() -> void:
		body.position.x += 18.0
		arm.position.y += 9.0
	get_tree().physics_frame.connect(move)
	await frames(3)
	for frame: int in 4:
		var ink := await stamp()
		var screen := last_frame()
		for color: int in 2:
			check_near(_middle_of(ink, color), _middle_of(screen, color), 0.75, "frame %d" % frame)
	get_tree().physics_frame.disconnect(move)


func test_it_may_capture_its_own_effect() -> void:
	add_node_capture(self)
	controller.show()
	brush.emit_target_path = ^".."
	var block := add_block(Vector2(-20, 0), Vector2i(20, 20), Color.RED, effect)
	await stamp()
	block.position.x = 20.0
	check_box(await stamp(), Rect2i(74, 38, 20, 20), "the sprite, and not the ink")
	brush.emit_target_path = controller.get_path()
	check_eq(covered(await stamp()), 0, "the controller alone")


func test_controllers_that_start_a_frame_late_each_get_the_stamp() -> void:
	var block := add_block(Vector2(30, 30))
	add_node_capture(block)
	var late := FluidSimulationController.new()
	late.texture_size = AREA / 2
	late.sim_area_size = AREA
	effect.add_child(late)
	check_box(await stamp(), Rect2i(20, 20, 20, 20), "the first controller")
	block.position = Vector2(90, 60)
	await frames(1)
	check_box(late.get_dye_image(), Rect2i(10, 10, 10, 10), "the deferred, coarser one")


func test_odd_targets() -> void:
	var block := add_block(Vector2(30, 30))
	add_node_capture(block)
	block.scale = Vector2(5000, 5000)
	check_eq(covered(await stamp()), AREA.x * AREA.y, "a huge one")
	block.transform = Transform2D(Vector2.ZERO, Vector2.ZERO, MIDDLE)
	check_eq(covered(await stamp()), 0, "a flat one")
	block.free()
	expect_message("emit_target_path")
	await stamp()
	check_eq(covered(await stamp()), 0, "a freed one")


## The centre of one colour channel's weight.
func _middle_of(image: Image, channel: int) -> Vector2:
	var sum := Vector3.ZERO
	for y: int in AREA.y:
		for x: int in AREA.x:
			sum += Vector3(x, y, 1.0) * image.get_pixel(x, y)[channel]
	return Vector2(sum.x, sum.y) / sum.z
