@tool
extends "res://weather/weather_test.gd"
## The weather in a real editor.
## launch: --editor --resolution 1024x640 --rendering-method gl_compatibility
## validation: off

const SAVED := "user://saved_weather.tscn"


func test_it_is_previewed_and_only_its_own_settings_are_saved() -> void:
	EditorInterface.open_scene_from_path("res://weather/stage.tscn")
	EditorInterface.set_main_screen_editor("2D")
	await frames(3)
	var stage := EditorInterface.get_edited_scene_root()
	var weather: VfxWeather = stage.get_node("Weather")
	var saved := _saved_text(stage)
	var view := EditorInterface.get_editor_viewport_2d()
	var still := await picture_of(view)
	check_eq(difference(still, await picture_of(view)), 0.0, "it waits for the preview")
	var bar := EditorInterface.get_base_control().find_child("FluidPreview", true, false)
	bar.get_node("Play").pressed.emit()
	await frames(1)
	check_greater(difference(still, await picture_of(view)), 0.0002, "it falls in the preview")

	var sky := add_viewport(Vector2i(16, 16), false)
	sky.add_child(Camera3D.new())
	var blue := (await picture_of(sky)).get_pixel(8, 8)
	weather.overcast.call()
	await frames(1)
	check_less((await picture_of(sky)).get_pixel(8, 8).s, 0.2 * blue.s, "the sky is grey")
	var added := Array(_saved_text(stage)).filter(func(line: String) -> bool: return line not in saved)
	check_eq(added.size(), 5, "only the preset is saved: %s" % [added])
	var viewers := get_tree().get_nodes_in_group(&"_native_shader_source_visualizer")
	check(viewers.size() == 1 and not viewers[0].visible, "the editor's shader window is left alone")

	var manager := EditorInterface.get_editor_undo_redo()
	manager.get_history_undo_redo(manager.get_object_history_id(weather)).undo()
	check_near((await picture_of(sky)).get_pixel(8, 8), blue, 0.01, "undone")
	check_eq(_saved_text(stage), saved, "the scene")
	bar.get_node("Stop").pressed.emit()


func _saved_text(root: Node) -> PackedStringArray:
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, SAVED)
	return FileAccess.get_file_as_string(SAVED).split("\n")
