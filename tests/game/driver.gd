extends SceneTree
## The base of the scripts that run the sample for test_sample_game.gd.

## The software GPU needs fewer texels: each area keeps its size, at this share of its resolution.
const RESOLUTION: float = 0.25


func _coarsen(node: Node) -> void:
	if node is FluidSimulationController:
		if node.sim_area_size == Vector2.ZERO:
			node.sim_area_size = Vector2(node.texture_size)
		node.texture_size = Vector2i(node.texture_size * RESOLUTION).maxi(32)
	if node is FluidLiquid2D or node is FluidLiquid3D:
		node.cell_size *= 3.0
	if node is FluidSurface3D:
		node.resolution = 32
	if node is FluidSurface3D or node is FluidVolume3D:
		node.preprocess = minf(node.preprocess, 0.2)
	if node is FluidVolume3D:
		node.resolution = 16
	# Godot leaks the textures of its atlas of probes.
	if node is ReflectionProbe:
		node.hide()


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
