@tool
extends FluidTest
## The preview, the Presets menu and a button of liquids, in a real editor.
## launch: --editor --resolution 800x500
## validation: off
## timeout: 200


func test_liquids_are_previewed_and_given_a_preset() -> void:
	expect_message("has no CollisionShape3D child")
	EditorInterface.open_scene_from_path("res://tank/stage.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(3)
	var stage := EditorInterface.get_edited_scene_root()
	var liquids := [stage.get_node("Deep"), stage.get_node("Flat")]
	var is_wet := func(liquid: Node) -> bool: return liquid.get_particle_positions().size() > 0
	check_eq(liquids.map(is_wet), [false, false], "before the preview")
	var play := Rig.button(EditorInterface.get_base_control(), "Fluid")
	check(play.is_visible_in_tree(), "the 3D view has the controls")
	play.pressed.emit()
	while not liquids.all(is_wet):
		await frames(1)
	await frames(4)
	save_frame(last_frame(), "liquid_preview")
	check(stage.get_node("Deep/Tap").emitting, "no property has changed")
	play.get_parent().get_child(1).pressed.emit()
	check_eq(liquids.map(is_wet), [false, false], "after Stop")

	EditorInterface.inspect_object(liquids[0])
	await frames(2)
	var menu: MenuButton = Rig.button(EditorInterface.get_inspector(), "Presets")
	menu.about_to_popup.emit()
	var titles := range(menu.get_popup().item_count).map(menu.get_popup().get_item_text)
	check("Fire" not in titles, "the ink's presets are left out")
	menu.get_popup().index_pressed.emit(titles.find("Honey"))
	check_greater(liquids[0].viscosity, 0.5)
	var manager := EditorInterface.get_editor_undo_redo()
	manager.get_history_undo_redo(manager.get_object_history_id(stage)).undo()
	check_eq(liquids[0].viscosity, 0.0)
	stage.get_node("Wall").add_collision_shape.call()
	await frames(2)
	check(stage.get_node("Wall").get_child(0) is CollisionShape3D)
	EditorInterface.close_scene()
	EditorInterface.set_main_screen_editor("2D")
