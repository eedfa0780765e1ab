extends "res://capture/capture_test.gd"
## Captures are copied, moved, saved, pooled and freed.

const BLOCK := Rect2i(20, 20, 20, 20)


func test_duplicating_reparenting_and_reloading() -> void:
	add_capture()
	var block := add_block(Vector2(-34, -18), Vector2i(20, 20), Color.RED, effect)
	await stamp()
	_replace_effect(effect.duplicate())
	check_box(await stamp(), BLOCK, "a duplicate")
	check_eq(capture.get_child_count(), 2, "its layers")
	var holder := Node2D.new()
	add_child(holder)
	effect.reparent(holder)
	block = effect.get_child(3)
	block.position.x += 10.0
	check_box(await stamp(), Rect2i(30, 20, 20, 20), "reparented")
	for node: Node in effect.find_children("*", "", true, false):
		node.owner = effect
	var scene := PackedScene.new()
	scene.pack(effect)
	var path := OS.get_cache_dir().path_join("fluid_fx_capture_%d.tscn" % OS.get_process_id())
	ResourceSaver.save(scene, path)
	check(not "Shader" in FileAccess.get_file_as_string(path), "nothing generated is saved")
	_replace_effect(load(path).instantiate())
	DirAccess.remove_absolute(path)
	check_box(await stamp(), Rect2i(30, 20, 20, 20), "reloaded")


func test_pooled_layers_are_reused_and_blank() -> void:
	var pool := FluidPool.new()
	pool.auto_scan_dirs = []
	add_child(pool)
	add_block(Vector2(30, 30))
	add_capture(self, true)
	check_box(await stamp(), BLOCK, "the first user")
	var first := capture.get_node("FinalLayer").get_instance_id()
	effect.free()
	add_capture(self, true)
	capture.update_mode = GroupNoiseCaptureViewport.UPDATE_MANUAL
	check_eq(capture.get_node("FinalLayer").get_instance_id(), first, "the same layer")
	check_eq(capture.get_node("FinalLayer").owner, null, "which is not saved")
	check_eq(covered(await stamp()), 0, "nothing of the first user")
	check_eq(covered(shown("MaskLayer")), 0, "nor in the mask")
	check_box(await layer(), BLOCK, "the second user")


func test_pooling_works_without_a_pool() -> void:
	add_block(Vector2(30, 30))
	add_capture(self, true)
	check_box(await stamp(), BLOCK, "the stamp")


func test_nothing_is_left_behind() -> void:
	var label := Label.new()
	label.text = "Ink"
	label.add_to_group(GROUP)
	add_child(label)
	var counts := []
	for cast: int in 3:
		add_capture()
		check_greater(covered(await stamp()), 20, "the group stamps")
		brush.brush_shape = FluidBrushNode.SHAPE_NODE_CAPTURE
		brush.emit_target_path = label.get_path()
		brush.input_radius = 0.3
		check_greater(covered(await stamp()), 20, "the node stamps")
		effect.free()
		await frames(4)
		var memory := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
		var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
		counts.append([memory, orphans, get_tree().get_node_count()])
	check_eq(counts[2], counts[0], "texture memory, orphans and nodes")
	check_eq(label.draw.get_connections(), [], "the label's listeners")
	check(not get_tree().root.has_node("FluidCaptureCopies"), "the copies are gone")


func _replace_effect(other: Node2D) -> void:
	effect.free()
	effect = other
	add_child(effect)
	controller = effect.get_child(0)
	brush = effect.get_child(1)
	capture = effect.get_child(2)
