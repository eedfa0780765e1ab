@tool
extends "res://liquid/liquid_test.gd"
## The liquid in the editor's own viewport.
## launch: --editor
## validation: off


func test_it_shows_in_the_3d_viewport_and_saves_only_its_settings() -> void:
	EditorInterface.open_scene_from_path("res://liquid/stage.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(2)
	liquid = EditorInterface.get_edited_scene_root()
	view = EditorInterface.get_editor_viewport_3d()
	camera = view.get_camera_3d()
	var place := camera.global_transform * Vector3(0.4, 0.4, -2.0)
	check_less(color_at(await picture(), place).s, 0.5, "without particles")
	liquid.set_points([place])
	var color := color_at(await picture(), place)
	check_less(color.g + color.b, color.r, "a red drop")
	var scene := PackedScene.new()
	scene.pack(liquid)
	check_eq(scene.get_state().get_node_property_count(0), 3, "saved properties")
	liquid.particle_count = 0
	EditorInterface.set_main_screen_editor("2D")
