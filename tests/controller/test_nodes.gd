extends FluidTest
## Creating, copying, moving, saving, extending and freeing the nodes.

const TINY := {"texture_size": Vector2i(32, 24)}
const EXTENDING := """
extends %s
var calls := {}
func _init() -> void: set("%s", 0.25)
func _enter_tree() -> void: calls.enter = true
func _ready() -> void: calls.ready = true
func _process(_delta: float) -> void: calls.process = true
func _input(_event: InputEvent) -> void: calls.input = true
func _notification(_what: int) -> void: set("%s", get("%s"))
func _draw() -> void: draw_rect(Rect2(-60, -40, 4, 4), Color.GREEN)
"""


func test_200_controllers_come_and_go_without_a_trace() -> void:
	var usage := []
	for batch: int in 10:
		for index: int in 20:
			var rig := Rig.new(self, TINY.merged({"use_deferred_init": index % 2 == 0}))
			rig.add_brush()
			rig.add_effect(Rig.circle(8))
			rig.controller.get_velocity_texture()
			if index < 4:
				rig.free()
		await frames(1 + batch % 3)
		check_greater(get_child(-1).ink().total, 0.0)
		get_children().map(func(rig: Rig) -> void: rig.free())
		await frames(4)
		usage.append(Usage.exact())
	check_eq(usage[9], usage[1], "video memory and objects")


func test_100_resizes_show_no_bad_frame_and_use_no_more_memory() -> void:
	var rig := Rig.new(self, {"sim_area_size": Vector2(128, 96), "texture_size": Vector2i(48, 36)})
	rig.add_pen({"input_color": Color.RED, "input_radius": 0.3})
	add_child(Rig.configure(Sprite2D.new(), {"texture": rig.controller.get_dye_texture(), "centered": false}))
	var usage := []
	for _round: int in 2:
		for _resize: int in 50:
			rig.controller.texture_size = Vector2i(rng.randi_range(24, 64), rng.randi_range(24, 64))
			var image := await screenshot()
			check_near(image.get_pixel(160, 120), Color.RED, 0.05)
			check_eq([image.get_pixel(215, 120), image.get_pixel(0, 0)], [Color.BLACK, Color.BLACK])
		rig.controller.texture_size = Vector2i(48, 36)
		await frames(4)
		usage.append(Usage.exact())
	check_eq(usage[1], usage[0], "video memory and objects")


func test_a_duplicate_works_on_its_own() -> void:
	var rig := _scene()
	await frames(3)
	var copy := Node2D.new()
	for node: Node in rig.get_children():
		copy.add_child(node.duplicate())
	rig.free()
	await _expect_working(copy)


func test_a_saved_scene_holds_only_settings_and_works_again() -> void:
	var rig := _scene()
	await frames(3)
	var root := Node2D.new()
	add_child(root)
	for node: Node in rig.get_children():
		node.reparent(root, false)
	for node: Node in root.find_children("*", "", true, false):
		node.owner = root if not node.get_class().ends_with("Listener") else null
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	var path := "user://saved_effect.tscn"
	check_eq(ResourceSaver.save(packed, path), OK)
	var text := FileAccess.get_file_as_string(path)
	check_eq([text.count("[node "), text.count("[sub_resource "), text.count("RID")], [5, 1, 0], text)
	await _expect_working(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate())
	DirAccess.remove_absolute(path)


func test_reparented_nodes_act_on_their_new_siblings() -> void:
	var old := _scene()
	var new := Rig.new(self)
	await frames(3)
	var before := old.ink().total
	old.brush.reparent(new)
	old.effect.reparent(new)
	await frames(20)
	check_less(new.ink().centroid.y, -1.0, "the brush and the effect")
	check_less(old.ink().total, before)
	before = old.ink().total
	old.controller.reparent(Rig.viewport(self, Vector2i(320, 240)))
	await frames(1)
	check_near(old.ink().total, before, 0.05 * before, "a moved controller keeps its ink")
	check_greater(Ink.seen(old.controller.get_viewport().get_texture().get_image()).total, 0.5 * before)


func test_an_effect_taken_out_of_the_tree_waits() -> void:
	var rig := _scene()
	await frames(3)
	var before := rig.ink().total
	remove_child(rig)
	await frames(3)
	check_eq([rig.ink().total, FluidProfiler.get_dispatch_count()], [before, 0])
	rig.controller.splat(Vector2(30, 0), 8, Color.RED, Vector2.ZERO)
	rig.brush.emit_once()
	await _expect_working(rig)


func test_a_scene_can_be_built_on_a_thread() -> void:
	var build := func() -> Node:
		FluidSimulationController.new().free()
		return _loose_scene()
	var thread := Thread.new()
	thread.start(build)
	await _expect_working(thread.wait_to_finish())


func test_scripts_can_extend_the_classes() -> void:
	var rig := _loose_scene()
	var properties := {
		rig.controller: "viscosity", rig.brush: "dye_diffusion", rig.effect: "vortex_direction"
	}
	for node: Node in properties:
		var script := GDScript.new()
		script.source_code = (
			EXTENDING % [node.get_class(), properties[node], properties[node], properties[node]]
		)
		script.reload()
		node.set_script(script)
	rig.brush.visible = false
	rig.effect.visible = false
	rig.controller.use_deferred_init = true
	await _expect_working(rig)
	check_near(last_frame().get_pixel(101, 81), Color.GREEN, 0.01, "what the controller's script draws")
	get_tree().root.push_input(InputEventMouseMotion.new())
	for node: Node in properties:
		check_eq([node.calls.size(), node.get(properties[node])], [4, 0.25])


func test_a_child_can_configure_a_brush_as_it_gets_ready() -> void:
	var rig := Rig.new(self)
	var brush := Rig.configure(FluidBrushNode.new(), {"emit_mode": FluidBrushNode.EMIT_MODE_NODE_CENTER})
	var child := Node.new()
	child.ready.connect(brush.set.bind("emit_trigger", FluidBrushNode.EMIT_TRIGGER_CLICK))
	brush.add_child(child)
	rig.add_child(brush)
	await frames(1)
	for pressed: bool in [true, false]:
		var settings := {"button_index": MOUSE_BUTTON_LEFT, "pressed": pressed}
		get_tree().root.push_input(Rig.configure(InputEventMouseButton.new(), settings))
	await frames(1)
	check_greater(rig.ink().total, 0.0)


func _scene() -> Rig:
	var rig := Rig.new(self)
	_fill(rig)
	return rig


## The same, before it has been in the tree.
func _loose_scene() -> Rig:
	var holder := Node2D.new()
	var rig := Rig.new(holder)
	_fill(rig)
	holder.remove_child(rig)
	holder.free()
	return rig


## Red ink in a wind that blows up. The brush has been in the Mouse mode, which gives it a hidden child.
func _fill(rig: Rig) -> void:
	rig.add_brush({"input_color": Color.RED, "emit_mode": FluidBrushNode.EMIT_MODE_MOUSE})
	rig.brush.emit_mode = FluidBrushNode.EMIT_MODE_NODE_CENTER
	rig.add_effect(Rig.circle(40), {"force_mode": FluidEffectNode.FORCE_DIRECTION})


func _expect_working(scene: Node2D) -> void:
	scene.position = Rig.MIDDLE
	add_child(scene)
	await frames(20)
	var seen := Ink.seen(last_frame().get_region(Rect2i(110, 90, 100, 60)))
	check_near(seen.color, Color.RED, 0.02)
	check_less(seen.centroid.y, 29.0, "blown upwards")
