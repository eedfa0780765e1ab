@tool
extends FluidTest
## The Presets menu in a real editor.
## launch: --editor --resolution 1024x640 --rendering-method gl_compatibility
## validation: off

const SCENE: String = "res://editor/stage.tscn"
const SAVED: String = "res://presets/my_look.tres"


func test_a_preset_is_applied_undone_and_saved() -> void:
	var was_open := SCENE in EditorInterface.get_open_scenes()
	EditorInterface.open_scene_from_path(SCENE)
	if was_open:
		# Another suite has edited it.
		EditorInterface.reload_scene_from_path(SCENE)
	await frames(2)
	var stage := EditorInterface.get_edited_scene_root()
	var fluid: FluidSimulationController = stage.find_children("*", "FluidSimulationController")[0]
	var brush: FluidBrushNode = stage.find_children("*", "FluidBrushNode")[0]
	fluid.viscosity = 0.9
	EditorInterface.inspect_object(fluid)
	await _choose("Fire")
	check(fluid.heat_gradient != null and brush.temperature > 0.0 and fluid.viscosity < 0.9, "applied")
	var manager := EditorInterface.get_editor_undo_redo()
	var history := manager.get_history_undo_redo(manager.get_object_history_id(stage))
	history.undo()
	check_eq([fluid.heat_gradient, brush.temperature, fluid.viscosity], [null, 0.0, 0.9], "undone in one step")
	history.redo()
	check(fluid.heat_gradient != null and brush.temperature > 0.0, "redone")

	for cooling: float in [7.0, 5.0]:
		fluid.cooling = cooling
		await _choose("Save This Look As...")
		var dialog: Window = EditorInterface.get_base_control().get_child(-1)
		dialog.hide()
		dialog.emit_signal("file_selected", SAVED)
		fluid.cooling = 1.0
		await _choose("My Look")
		check_eq(fluid.cooling, cooling, "the saved look is in the menu")
	DirAccess.remove_absolute(SAVED)
	EditorInterface.get_resource_filesystem().update_file(SAVED)
	EditorInterface.close_scene()


func _choose(text: String) -> void:
	await frames(2)
	var buttons := EditorInterface.get_inspector().find_children("*", "MenuButton", true, false)
	var button: MenuButton = buttons.filter(func(found: Button) -> bool: return found.text == "Presets")[0]
	button.about_to_popup.emit()
	var popup := button.get_popup()
	var index: int = range(popup.item_count).map(popup.get_item_text).find(text)
	if check(index >= 0, text + " is in the menu"):
		popup.index_pressed.emit(index)
	await frames(2)
