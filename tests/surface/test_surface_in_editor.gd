@tool
extends FluidTest
## The preview of a surface, in a real editor.
## launch: --editor --resolution 640x400 --rendering-method mobile
## validation: off
## timeout: 200


func test_ground_fog_runs_only_in_the_preview() -> void:
	EditorInterface.open_scene_from_path("res://surface/stage.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(3)
	var mist: FluidSurface3D = EditorInterface.get_edited_scene_root()
	check(mist.is_sleeping(), "before the preview")
	var play := Rig.button(EditorInterface.get_base_control(), "Fluid")
	play.pressed.emit()
	while mist.is_sleeping():
		await frames(1)
	await frames(2)
	save_frame(last_frame(), "surface_preview")
	play.get_parent().get_child(1).pressed.emit()
	check(mist.is_sleeping(), "after Stop")
	check_eq(mist.get_child_count(true), 0, "it leaves nothing in the scene")
	EditorInterface.close_scene()
	EditorInterface.set_main_screen_editor("2D")
