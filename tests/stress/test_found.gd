extends "res://capture/capture_test.gd"
## One small case of each kind of fault that the stress test can find.
## launch: default
## launch: --headless


func test_a_script_may_call_a_capture_when_its_layer_is_resized() -> void:
	add_capture()
	await frames(1)
	capture.get_node("MaskLayer").size_changed.connect(capture.set.bind("noise_scale", 2.0))
	capture.capture_size = Vector2i(20, 20)
	capture.refresh_capture()
	await frames(1)
	check_eq(capture.noise_scale, 2.0)


func test_a_script_may_call_a_brush_when_its_capture_adds_nodes() -> void:
	var label := Rig.configure(Label.new(), {"text": "Ink"})
	add_child(label)
	add_node_capture(label)
	get_tree().node_added.connect(brush.set.bind("inject_strength", 2.0).unbind(1), CONNECT_ONE_SHOT)
	brush.emit_once()
	await frames(1)
	check_eq(brush.inject_strength, 2.0)


func test_a_child_may_change_a_brushs_mode_while_they_move() -> void:
	var rig := Rig.new(self)
	rig.add_brush().add_child(Node.new())
	var click := rig.brush.set.bind("emit_trigger", FluidBrushNode.EMIT_TRIGGER_CLICK)
	rig.brush.get_child(0).tree_entered.connect(click)
	remove_child(rig)
	add_child(rig)
	# Another is freed before it can start to listen.
	var other := rig.add_brush()
	other.emit_mode = FluidBrushNode.EMIT_MODE_MOUSE
	other.free()
	await frames(1)
	check_eq(rig.ink().total, 0.0)
	for pressed: bool in [true, false]:
		var settings := {"button_index": MOUSE_BUTTON_LEFT, "pressed": pressed}
		get_tree().root.push_input(Rig.configure(InputEventMouseButton.new(), settings))
	await frames(1)
	check_greater(rig.ink().total, 0.0)


func test_a_brush_may_stamp_on_entering_the_tree_before_its_target() -> void:
	var rig := Rig.new(self)
	rig.add_pen({"emit_trigger": FluidBrushNode.EMIT_TRIGGER_SIGNAL})
	rig.add_named(Node2D.new(), "Target", {"position": Vector2(12, 0)})
	rig.brush.emit_mode = FluidBrushNode.EMIT_MODE_TARGET_NODE
	rig.brush.emit_target_path = ^"../Target"
	await frames(2)
	rig.brush.tree_entered.connect(rig.brush.emit_once)
	remove_child(rig)
	add_child(rig)
	await frames(1)
	check_greater(rig.ink().at(Vector2(12, 0)).a, 0.5)


## Godot looks at the materials of all changed items whenever it frees any item.
func test_no_item_is_left_with_a_freed_material() -> void:
	var pool := FluidPool.new()
	add_child(pool)
	await frames(4)
	var block := add_block(Vector2(30, 30))
	block.material = CanvasItemMaterial.new()
	add_node_capture(block)
	brush.emit_once()
	await frames(1)
	block.material = null
	Node2D.new().free()
	await frames(1)
	effect.remove_child(controller)
	await frames(2)
	Node2D.new().free()
	check_eq(pool.get_stats().in_use, 0)
	controller.free()


func test_a_texture_that_outlives_its_viewport_is_named_once() -> void:
	var view := Rig.viewport(self, Vector2i(8, 8))
	var rig := Rig.new(self)
	rig.add_brush({"brush_shape": FluidBrushNode.SHAPE_ELLIPSE, "brush_texture": view.get_texture()})
	rig.add_effect(Rig.circle(8), {"strength_gradient": view.get_texture()})
	view.free()
	expect_message("brush_texture shows a viewport")
	expect_message("strength_gradient shows a viewport")
	await frames(3)
	check_greater(rig.ink().total, 1.0)


func test_a_preset_of_no_controller_is_the_default_look() -> void:
	expect_message("from_controller()'s controller is null")
	check_eq(FluidPreset.from_controller(null).controller_settings, {})
