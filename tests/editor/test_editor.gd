@tool
extends FluidTest
## The inspector, the scene dock, the gizmos and the plugin, in a real editor.
## launch: --editor --resolution 1024x640 --rendering-method gl_compatibility
## validation: off

const SCENE: String = "res://editor/stage.tscn"
const POOL_SCENE: String = "res://addons/fluid_fx/fluid_buffer_pool.tscn"
const SAVED: String = "user://saved_stage.tscn"

var stage: Node2D
var fluid: FluidSimulationController
var brush: FluidBrushNode
var effect: FluidEffectNode


func test_the_inspector_hides_what_a_mode_ignores() -> void:
	await _open_stage()
	var cases: Array[Array] = [
		[fluid, "texture_size", "auto_fit_to_window", true, false],
		[fluid, "lighting_relief", "lighting_model", fluid.LIGHTING_OFF, fluid.LIGHTING_LAMBERT],
		[fluid, "lighting_shininess", "lighting_model", fluid.LIGHTING_LAMBERT, fluid.LIGHTING_BLINN_PHONG],
		[brush, "brush_texture", "brush_shape", FluidBrushNode.SHAPE_CIRCLE, FluidBrushNode.SHAPE_TEXTURE],
		[
			effect,
			"direction_vector",
			"force_mode",
			FluidEffectNode.FORCE_RADIAL,
			FluidEffectNode.FORCE_DIRECTION
		],
	]
	for case: Array in cases:
		EditorInterface.inspect_object(case[0])
		case[0].set(case[2], case[3])
		await _settle()
		check(case[2] in _inspected() and case[1] not in _inspected(), case[1] + " is hidden")
		case[0].set(case[2], case[4])
		await _settle()
		check(case[1] in _inspected(), case[1] + " is shown")


func test_warnings_follow_changes_to_other_nodes() -> void:
	await _open_stage()
	check_eq(_warning(brush), "", "at first")
	check("Add Collision Shape" in _warning(effect), "no shape")
	var child := CollisionShape2D.new()
	child.shape = SegmentShape2D.new()
	effect.add_child(child)
	brush.emit_mode = FluidBrushNode.EMIT_MODE_TARGET_NODE
	brush.emit_target_path = ^"../Force"
	await _settle()
	check("CircleShape2D" in _warning(effect), "a shape that cannot be used")
	check_eq(_warning(brush), "", "with a target")
	child.shape = CircleShape2D.new()
	effect.name = "Renamed"
	await _settle()
	check_eq(_warning(effect), "", "with a circle")
	check("emit_target_path" in _warning(brush), "a renamed target")
	fluid.free()
	await _settle()
	check("sibling" in _warning(effect), "no controller")


func test_emitters_over_their_systems_budget_are_warned_of() -> void:
	await _open_stage()
	var system := VfxParticleSystem3D.new()
	system.add_child(Rig.configure(VfxParticleEmitter3D.new(), {"max_particles": 100}))
	stage.add_child(system, true)
	system.owner = stage
	for budget: int in [99, 100]:
		system.max_particles = budget
		await _settle()
		check_eq("budget" in _warning(system), budget < 100, "a budget of %d" % budget)


func test_a_material_that_ignores_lighting_is_warned_of() -> void:
	await _open_stage()
	var code := 'shader_type canvas_item;\n%s\n#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"\n'
	var main := "void fragment() { COLOR = FLUID_INK(UV); %s }"
	for lines: Array in [["", ""], ["#define FLUID_LIT", "FLUID_LIGHT_INK(UV);"]]:
		var shader := Shader.new()
		shader.code = (code + main) % lines
		fluid.material = Rig.configure(ShaderMaterial.new(), {"shader": shader})
		fluid.lighting_model = fluid.LIGHTING_LAMBERT
		await _settle()
		check_eq("FLUID_LIT" in _warning(fluid), lines[0].is_empty(), "with " + str(lines))


func test_the_shape_button_is_undone_redone_and_saved() -> void:
	await _open_stage()
	effect.add_collision_shape.call()
	await _settle()
	if not check_eq(effect.get_child_count(), 1, "added"):
		return
	var manager := EditorInterface.get_editor_undo_redo()
	var history := manager.get_history_undo_redo(manager.get_object_history_id(stage))
	history.undo()
	check_eq(effect.get_child_count(), 0, "undone")
	history.redo()
	fluid.get_dye_texture()
	var text := _saved_text(stage)
	for generated: String in ["RID", "Texture", "Material", "Callable", "groups"]:
		check(generated not in text, "the scene holds no " + generated)
	var copy: Node = ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	check_eq(copy.get_node("Force/CollisionShape2D").shape.radius, 50.0, "saved")
	copy.free()
	manager.clear_history()


func test_the_captures_button_is_undone_redone_and_saved() -> void:
	await _open_stage()
	var capture := GroupNoiseCaptureViewport.new()
	capture.name = "Capture"
	stage.add_child(capture)
	capture.owner = stage
	await _settle()
	check("Set Up" in _warning(capture), "before")
	capture.set_up_child_nodes.call()
	await _settle()
	check_eq(_warning(capture), "", "after")
	var manager := EditorInterface.get_editor_undo_redo()
	var history := manager.get_history_undo_redo(manager.get_object_history_id(stage))
	history.undo()
	check_eq(capture.get_child_count(), 0, "undone")
	history.redo()
	var text := _saved_text(stage)
	check("MaskLayer" in text and "FinalLayer" in text, "saved")
	check("_resource" not in text and "RID" not in text, "the scene holds nothing generated")
	manager.clear_history()


func test_gizmos_follow_a_siblings_size() -> void:
	await _open_stage()
	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(brush)
	for side: int in [100, 200]:
		fluid.texture_size = Vector2i(side, side)
		await _settle()
		var rim := Vector2.from_angle(1.0) * brush.input_radius
		check(_is_pink(brush.position + rim * side), "the outline in an area of %d" % side)
		check(not _is_pink(brush.position + rim * (300 - side)), "no outline of the other size")


func test_the_preview_plays_pauses_clears_and_stops() -> void:
	await _open_for_preview()
	brush.emit_mode = FluidBrushNode.EMIT_MODE_MOUSE
	brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_CLICK
	brush.temperature = 1.0
	await frames(2)
	check_eq(fluid.get_dye_texture().get_width(), 1, "no buffers while it is off")
	await _press("Play", 12)
	check_greater(_ink(), 100.0, "a Click brush paints by itself")
	for view: int in [1, 2, 3, 4, 0]:
		_control("View").select(view)
		await frames(2)
		save_frame(last_frame(), "preview/view_%d" % view)
		var corner := _shown(Vector2(-90, -90))
		check(view == 0 or corner != _shown(Vector2(-110, -110)), "view %d covers the area" % view)
	await _press("Play", 2)
	var paused := _ink()
	await frames(2)
	check_eq(_ink(), paused, "paused")
	await _press("Clear", 2)
	check_eq(_ink(), 0.0, "cleared")
	_control("Motion").select(2)
	brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_SIGNAL
	brush.input_color = Color.RED
	await _press("Play", 3)
	check_near(_shown(brush.position), Color.RED, 0.5, "a Signal brush stamps at its node, as edited")
	fluid.dye_base_ink_opacity = 0.0
	await frames(2)
	check_less(_shown(brush.position).r, 0.5, "an edit shows")
	_control("Motion").select(0)
	await _press("Stop", 2)
	check_eq(fluid.get_dye_texture().get_width(), 1, "the buffers are given back")


func test_the_timeline_shows_the_same_picture_whichever_way_it_is_dragged() -> void:
	await _open_for_preview()
	fluid.turbulence = 1.0
	await _press("Play", 3)
	var timeline: Slider = _control("Play").get_node("../Timeline")
	var pictures := []
	for moment: float in [0.5, 0.2, 0.3, 0.5]:
		timeline.value = moment
		await frames(2)
		pictures.append(fluid.get_dye_image().get_data())
	check_greater(_ink(), 10.0)
	check(pictures[0] == pictures[3] and pictures[0] != pictures[2])
	await _press("Play", 3)
	check_between(timeline.value, 0.52, 0.7, "it plays on from there")
	await _press("Stop", 1)


func test_handles_set_sizes_and_are_undone() -> void:
	await _open_for_preview()
	brush.radius_pixels = 20.0
	var corner := 0.5 * Vector2(fluid.texture_size)
	var cases := [
		[brush, "radius_pixels", Vector2(20, 0), Vector2(40, 0), 40.0],
		[fluid, "texture_size", corner, Vector2(50, 30), Vector2i(100, 60)],
	]
	var histories := EditorInterface.get_editor_undo_redo()
	for case: Array in cases:
		var old: Variant = case[0].get(case[1])
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(case[0])
		EditorInterface.edit_node(case[0])
		await frames(2)
		_drag(case[0].to_global(case[2]), case[0].to_global(case[3]))
		check_eq(case[0].get(case[1]), case[4], case[1])
		histories.get_history_undo_redo(histories.get_object_history_id(stage)).undo()
		check_eq(case[0].get(case[1]), old, case[1] + " is undone")


func test_new_nodes_start_in_the_middle_of_the_window() -> void:
	await _open_stage()
	for child: Node in stage.get_children():
		child.free()
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	for node: Node2D in [FluidSimulationController.new(), FluidBrushNode.new()]:
		stage.add_child(node)
		node.owner = stage
		dock.emit_signal(&"node_created", node)
		check_eq(node.global_position, Rig.MIDDLE, node.get_class())


func test_the_preview_leaves_nothing_in_the_scene() -> void:
	await _open_for_preview()
	var capture := GroupNoiseCaptureViewport.new()
	stage.add_child(capture, true)
	capture.owner = stage
	capture.setup_children()
	for layer: SubViewport in capture.get_children():
		layer.owner = stage
		layer.size = Vector2i(8, 8)
	brush.duration = 0.05
	fluid.free_when_finished = true
	fluid.woke_up.connect(stage.queue_free)
	var before := _saved_text(stage)
	_control("Motion").select(1)
	await _press("Play", 5)
	_control("Motion").select(0)
	check_greater(_ink(), 10.0, "it ran")
	check_eq(capture.get_child(1).size, Vector2i(200, 200), "and so did the capture")
	stage.propagate_notification(NOTIFICATION_EDITOR_PRE_SAVE)
	check_eq(_saved_text(stage), before, "saved while it plays")
	await frames(2)
	EditorInterface.open_scene_from_path(POOL_SCENE)
	await frames(3)
	check(not _control("Stop").visible, "another scene stops it")
	check_eq(fluid.get_dye_texture().get_width(), 1, "and frees its buffers")
	check_eq(_saved_text(stage), before, "saved afterwards")


func test_the_bake_button_shows_progress_and_writes_a_flipbook() -> void:
	await _open_for_preview()
	var baker := FluidBakerNode.new()
	baker.output_path = "user://editor_bake.png"
	baker.frame_count = 2
	baker.frame_rate = 60.0
	baker.frame_size = Vector2i(32, 0)
	stage.add_child(baker)
	var before := _saved_text(stage)
	baker.bake_flipbook.call()
	var dialog: AcceptDialog = EditorInterface.get_base_control().get_node("FluidProgress")
	dialog.get_ok_button().pressed.emit()
	check_eq(await baker.finished, ERR_SKIP, "cancelled in the dialog")
	await frames(2)
	baker.bake_flipbook.call()
	check_eq(await baker.finished, OK)
	check_eq(Image.load_from_file(baker.output_path).get_size(), Vector2i(64, 32))
	check_eq(fluid.get_dye_texture().get_width(), 1, "the edited controller did not run")
	check_eq(_saved_text(stage), before, "the scene")


func test_the_plugin_adds_the_pool_whose_settings_stay_in_the_project() -> void:
	var project_text := FileAccess.get_file_as_string("res://project.godot")
	EditorInterface.set_plugin_enabled("fluid_fx", true)
	await _settle()
	check(ProjectSettings.has_setting("autoload/FluidBufferPool"), "autoloaded")
	EditorInterface.open_scene_from_path(POOL_SCENE)
	await _settle()
	var pool: FluidPool = EditorInterface.get_edited_scene_root()
	pool.prewarm_count = 3
	pool.prewarm_scenes = [load(SCENE)]
	check(
		"pool/prewarm_count=3" in FileAccess.get_file_as_string("res://project.godot"),
		"saved in the project"
	)
	check("prewarm" not in _saved_text(pool), "and not in the add-on")
	var fresh: FluidPool = load(POOL_SCENE).instantiate()
	check_eq([fresh.prewarm_count, fresh.prewarm_scenes], [3, [load(SCENE)]], "a new autoload")
	fresh.free()
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_count", 1)
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_scenes", PackedStringArray())
	await _settle()
	check_eq([pool.prewarm_count, pool.prewarm_scenes], [1, []], "the node follows the project")
	EditorInterface.set_plugin_enabled("fluid_fx", false)
	await _settle()
	check(not ProjectSettings.has_setting("autoload/FluidBufferPool"), "removed again")
	ProjectSettings.save()
	FileAccess.open("res://project.godot", FileAccess.WRITE).store_string(project_text)


func test_nodes_keep_their_values_and_work_when_the_library_is_reloaded() -> void:
	await _open_stage()
	brush.input_color = Color.ORANGE
	effect.path = ^"../Somewhere"
	var status := GDExtensionManager.reload_extension("res://addons/fluid_fx/fluid_fx.gdextension")
	check_eq(status, GDExtensionManager.LOAD_STATUS_OK)
	await _settle()
	var values := [fluid.get(&"texture_size"), brush.get(&"input_color"), effect.get(&"path")]
	check_eq(values, [Vector2i(200, 200), Color.ORANGE, ^"../Somewhere"])
	fluid.free()
	await _settle()
	check("sibling" in _warning(brush), "warnings go on")


func test_the_preview_plays_again_after_the_library_is_reloaded_under_it() -> void:
	await _open_for_preview()
	var label := Rig.configure(Label.new(), {"text": "Ink"})
	label.add_to_group(&"fluid_capture")
	var tracer := Rig.configure(FluidBrushNode.new(), {"brush_shape": FluidBrushNode.SHAPE_NODE_CAPTURE})
	for node: Node in [label, tracer, GroupNoiseCaptureViewport.new()]:
		stage.add_child(node, true)
		node.owner = stage
	tracer.emit_target_path = tracer.get_path_to(label)
	fluid.heat_gradient = Gradient.new()
	for _reload: int in 6 if is_long_run() else 1:
		await _press("Play", 4)
		var status := GDExtensionManager.reload_extension("res://addons/fluid_fx/fluid_fx.gdextension")
		check_eq(status, GDExtensionManager.LOAD_STATUS_OK)
		label.queue_redraw()
		await frames(2)
	await _press("Play", 4)
	check_greater(_ink(), 10.0)
	await _press("Stop", 1)


func _open_stage() -> void:
	if SCENE in EditorInterface.get_open_scenes():
		EditorInterface.open_scene_from_path(SCENE)
		EditorInterface.reload_scene_from_path(SCENE)
	else:
		EditorInterface.open_scene_from_path(SCENE)
	await _settle()
	stage = EditorInterface.get_edited_scene_root()
	fluid = stage.get_node("Fluid")
	brush = stage.get_node("Brush")
	effect = stage.get_node("Force")


func _open_for_preview() -> void:
	await _open_stage()
	EditorInterface.set_main_screen_editor("2D")
	var outline := CollisionShape2D.new()
	outline.shape = CircleShape2D.new()
	effect.add_child(outline)
	brush.input_radius = 0.1
	stage.position = Vector2(130, 130)
	set_fps(30.0)
	await frames(1)


func _control(control_name: String) -> Button:
	return EditorInterface.get_base_control().find_child("FluidPreview", true, false).get_node(control_name)


func _press(button: String, frame_count: int) -> void:
	_control(button).pressed.emit()
	await frames(frame_count)


## Drags with the left button between two points of the scene.
func _drag(from: Vector2, to: Vector2) -> void:
	var view := EditorInterface.get_editor_viewport_2d()
	var overlay := (
		EditorInterface.get_base_control().find_children("*", "CanvasItemEditorViewport", true, false)[0]
	)
	var events := [InputEventMouseButton.new(), InputEventMouseMotion.new(), InputEventMouseButton.new()]
	Rig.configure(events[0], {"button_index": MOUSE_BUTTON_LEFT, "pressed": true})
	events[2].button_index = MOUSE_BUTTON_LEFT
	for event: InputEventMouse in events:
		event.position = view.global_canvas_transform * (from if event == events[0] else to)
		overlay.gui_input.emit(event)


## The sum of the density.
func _ink() -> float:
	# After a reload, a compiled call would use the old library's method.
	var values: PackedFloat32Array = fluid.call(&"get_dye_image").get_data().to_float32_array()
	var sum := 0.0
	for index: int in range(3, values.size(), 4):
		sum += values[index]
	return sum


## The colour that the editor's view has at a point of the stage, without gizmos.
func _shown(point: Vector2) -> Color:
	var view := EditorInterface.get_editor_viewport_2d()
	return view.get_texture().get_image().get_pixelv(view.global_canvas_transform * stage.to_global(point))


func _settle() -> void:
	# The scene dock shows a changed warning after half a second.
	set_fps(1.5)
	await frames(3)


func _inspected() -> Array:
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return rows.map(func(row: EditorProperty) -> String: return row.get_edited_property())


## The tooltip of the node's warning sign in the scene dock.
func _warning(node: Node) -> String:
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	var icon := EditorInterface.get_editor_theme().get_icon.bind("EditorIcons")
	var signs := ["NodeWarning", "NodeWarnings2"].map(icon)
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item:
			for button: int in item.get_button_count(0):
				if item.get_text(0) == node.name and item.get_button(0, button) in signs:
					return item.get_button_tooltip_text(0, button).replace("\n", " ").replace("  ", " ")
			item = item.get_next_in_tree()
	return ""


func _saved_text(root: Node) -> String:
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, SAVED)
	return FileAccess.get_file_as_string(SAVED)


## Whether the editor shows the brush's gizmo within a pixel of a point of the scene.
func _is_pink(point: Vector2) -> bool:
	var view := EditorInterface.get_editor_viewport_2d()
	var on_screen := Vector2i(view.get_parent().global_position + view.global_canvas_transform * point)
	var image := last_frame()
	for index: int in 9:
		@warning_ignore("integer_division")
		var color := image.get_pixelv(on_screen + Vector2i(index % 3 - 1, index / 3 - 1))
		if color.r > 0.8 and color.g < 0.6 and color.b > 0.6:
			return true
	return false
