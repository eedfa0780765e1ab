@tool
extends FluidTest
## launch: --editor
## validation: off
## The capture's set-up button and its pooling switch decide what a scene saves.


func test_the_button_and_the_pooling_switch() -> void:
	var path := "res://capture/edited_%d.tscn" % OS.get_process_id()
	var capture := await _open_scene(path)
	var root := capture.owner
	var history := EditorInterface.get_editor_undo_redo()
	capture.set_up_child_nodes.call()
	await frames(1)
	check_eq(_saved_nodes(root), 4, "the layers are saved")
	var steps := history.get_history_undo_redo(history.get_object_history_id(root))
	steps.undo()
	check_eq(capture.get_child_count(), 0, "undone")
	steps.redo()
	check_eq(_saved_nodes(root), 4, "redone")
	capture.pool_subviewports = true
	check_eq(_saved_nodes(root), 2, "pooled layers are not saved")
	check(capture.has_node("FinalLayer"), "but paths to them resolve")
	capture.pool_subviewports = false
	check_eq(_saved_nodes(root), 4, "saved again")
	await frames(1)
	EditorInterface.close_scene()
	DirAccess.remove_absolute(path)


func _open_scene(path: String) -> GroupNoiseCaptureViewport:
	var root := Node2D.new()
	root.name = "Effect"
	root.add_child(GroupNoiseCaptureViewport.new(), true)
	root.get_child(0).owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	EditorInterface.open_scene_from_path(path)
	await frames(2)
	return EditorInterface.get_edited_scene_root().get_child(0)


func _saved_nodes(root: Node) -> int:
	var scene := PackedScene.new()
	scene.pack(root)
	return scene.get_state().get_node_count()
