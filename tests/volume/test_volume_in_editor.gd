@tool
extends FluidTest
## The preview and the Presets menu of a volume, in a real editor.
## launch: --editor --resolution 640x400 --rendering-method mobile
## validation: off
## timeout: 200


func test_a_volume_is_previewed_and_given_a_preset() -> void:
	EditorInterface.open_scene_from_path("res://volume/stage.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(3)
	var volume: FluidVolume3D = EditorInterface.get_edited_scene_root()
	var burst: FluidVolumeEmitter3D = volume.get_child(0)
	check(volume.is_sleeping(), "before the preview")
	var play := Rig.button(EditorInterface.get_base_control(), "Fluid")
	play.pressed.emit()
	while volume.get_density_at(Vector3.ZERO) == 0.0:
		await frames(1)
	await frames(4)
	save_frame(last_frame(), "volume_preview")
	check(burst.emitting, "no property has changed")
	play.get_parent().get_child(1).pressed.emit()
	check(volume.is_sleeping(), "after Stop")

	EditorInterface.inspect_object(volume)
	await frames(2)
	var menu: MenuButton = Rig.button(EditorInterface.get_inspector(), "Presets")
	menu.about_to_popup.emit()
	var titles := range(menu.get_popup().item_count).map(menu.get_popup().get_item_text)
	menu.get_popup().index_pressed.emit(titles.find("Steam"))
	check_eq([volume.fire_brightness, burst.velocity], [0.0, Vector3(0, 5, 0)])
	var manager := EditorInterface.get_editor_undo_redo()
	manager.get_history_undo_redo(manager.get_object_history_id(volume)).undo()
	check_eq([volume.size, burst.velocity, burst.radius], [Vector3(3, 4, 3), Vector3.ZERO, 1.0])
	EditorInterface.close_scene()
	EditorInterface.set_main_screen_editor("2D")
