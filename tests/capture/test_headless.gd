extends "res://capture/capture_test.gd"
## launch: --headless
## Without a display captures are blank, and effects run on without a message.


func test_every_live_shape_runs() -> void:
	var label := Label.new()
	label.text = "Ink"
	var block := add_block(Vector2(30, 30))
	block.add_child(label)
	add_capture()
	brush.global_texture_include_hidden = true
	brush.emit_target_path = block.get_path()
	for shape: int in [FluidBrushNode.SHAPE_GLOBAL_TEXTURE, FluidBrushNode.SHAPE_NODE_CAPTURE]:
		brush.brush_shape = shape
		brush.emit_once()
		await frames(1)
		check(not controller.is_sleeping(), "shape %d wakes the controller" % shape)
		await controller.finished
