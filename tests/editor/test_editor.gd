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
		[brush, "brush_texture", "brush_shape", FluidBrushNode.SHAPE_CIRCLE, FluidBrushNode.SHAPE_TEXTURE],
		[effect, "direction_vector", "force_mode", FluidEffectNode.FORCE_RADIAL, FluidEffectNode.FORCE_DIRECTION],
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
	check("pool/prewarm_count=3" in FileAccess.get_file_as_string("res://project.godot"), "saved in the project")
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
	var sign_icon := EditorInterface.get_editor_theme().get_icon("NodeWarning", "EditorIcons")
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item:
			for button: int in item.get_button_count(0):
				if item.get_text(0) == node.name and item.get_button(0, button) == sign_icon:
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
