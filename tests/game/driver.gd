extends SceneTree
## The base of the scripts that run the sample for test_sample_game.gd.

const Coarse := preload("../standalone/coarse.gd")


func _hold(key: Key, seconds: float) -> void:
	for pressed: bool in [true, false]:
		Input.parse_input_event(_key_event(key, pressed))
		await _wait(seconds if pressed else 0.0)


func _key_event(key: Key, pressed: bool) -> InputEventKey:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = pressed
	return event


func _wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func _inked_texels(scene: Node) -> int:
	var count: int = 0
	for fluid: Node in scene.find_children("*", "FluidSimulationController"):
		var ink: PackedFloat32Array = fluid.get_dye_image().get_data().to_float32_array()
		for alpha: int in range(3, ink.size(), 4):
			count += int(ink[alpha] > 0.1)
	return count


func _report(subject: String, finding: Variant) -> void:
	print("@@game ", JSON.stringify({subject: finding}))


func _press_mouse(button: MouseButton, point: Vector2, pressed: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	event.position = point
	root.push_input(event, true)


func _move_mouse(point: Vector2) -> void:
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	motion.position = point
	root.push_input(motion, true)


## Draws a stroke of four frames.
func _drag(start: Vector2, step: Vector2) -> void:
	_press_mouse(MOUSE_BUTTON_LEFT, start, true)
	for steps: int in 4:
		await process_frame
		_move_mouse(start + steps * step)
	_press_mouse(MOUSE_BUTTON_LEFT, start + 3.0 * step, false)
