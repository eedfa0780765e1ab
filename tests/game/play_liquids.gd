extends SceneTree
## Runs the liquid samples in the sample's project, and prints what test_liquid_samples.gd checks.

const FEW: int = 1000


func _initialize() -> void:
	var seen := {"dam": await _dam_break()}
	if "dam" not in OS.get_cmdline_user_args():
		seen.pool = await _pool()
	print("@@game ", JSON.stringify(seen))
	quit()


func _open(title: String, settings: Dictionary = {}) -> Node:
	var scene: Node = load("res://examples/liquid/%s.tscn" % title).instantiate()
	for setting: String in settings:
		scene.set(setting, settings[setting])
	# The scenery is slow to compile on a software GPU, and the gallery's test draws it.
	for part: Node3D in scene.find_children("*", "MeshInstance3D"):
		part.free()
	# Godot's own baking of a sky is a validation finding.
	scene.get_node("Liquid").environment_mode = FluidRenderer3D.ENVIRONMENT_NONE
	root.add_child(scene)
	return scene


func _dam_break() -> Dictionary:
	var scene := _open("dam_break", {"particle_count": FEW, "speed": 6.0, "duration": 4.9})
	await _frames(4)
	var seen := {"hint": scene.get_node("Hint").text, "drawn": 0}
	if scene.has_node("Liquid"):
		seen.drawn = scene.get_node("Liquid").particle_count
		root.disable_3d = true
		await _frames(20)
		seen.settled = _measure(_read_back(scene))
		await _frames(1)
		seen.again = _measure(_read_back(scene))
		root.disable_3d = false
	scene.free()
	await _frames(2)
	return seen


func _pool() -> Dictionary:
	root.disable_3d = true
	var scene := _open("pool")
	var liquid := scene.get_node("Liquid")
	var seen := {"stray": 0, "waves": 0.0}
	var pillar := Rect2(0.6, -0.5, 0.6, 0.6).grow(-0.1)
	for _round: int in 4:
		await _frames(30)
		var points: PackedVector3Array = scene._water.points
		for point: Vector3 in points:
			var place := Vector2(point.x, point.z)
			var in_pool := Rect2(-2.4, -1.6, 4.8, 3.2).has_point(place) and point.y > 0.0
			seen.stray += int(not in_pool or pillar.has_point(place))
		var tops := Array(points).slice(3, points.size(), 4).map(
			func(point: Vector3) -> float: return point.y
		)
		seen.waves = maxf(seen.waves, tops.max() - tops.min())
		seen.level = tops.reduce(func(sum: float, top: float) -> float: return sum + top) / tops.size()
	seen.drawn = liquid.particle_count
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = scene.get_node("Camera").unproject_position(Vector3(1.9, 0.4, 0.9))
	root.push_input(click, true)
	await _frames(8)
	var is_flying := func(point: Vector3) -> bool: return point.distance_to(Vector3(1.9, 0.9, 0.9)) < 0.4
	seen.drops = Array(scene._water.points).filter(is_flying).size()
	seen.idle_controls = []
	var panel := scene.get_node("Settings")
	for row: int in range(0, panel.get_child_count(), 2):
		var property: String = panel.get_child(row).text.to_snake_case()
		var before: Variant = liquid.get(property)
		_operate(panel.get_child(row + 1))
		if liquid.get(property) == before:
			seen.idle_controls.append(property)
	seen.missing_rows = panel.properties.size() - (panel.get_child_count() >> 1)
	scene.free()
	return seen


func _operate(control: Control) -> void:
	if control is Slider:
		control.ratio = 0.83
	elif control is CheckBox:
		control.button_pressed = not control.button_pressed
	else:
		control.pressed.emit()


func _read_back(scene: Node) -> PackedVector3Array:
	var bytes := RenderingServer.get_rendering_device().buffer_get_data(scene._solver._buffers[0])
	var points := PackedVector3Array()
	for at: int in range(0, bytes.size(), scene.Solver.STRIDE):
		points.append(
			Vector3(bytes.decode_float(at), bytes.decode_float(at + 4), bytes.decode_float(at + 8))
		)
	return points


func _measure(points: PackedVector3Array) -> Dictionary:
	var middle := Vector3.ZERO
	var stray := 0
	for point: Vector3 in points:
		middle += point / points.size()
		var in_tank := AABB(Vector3.ZERO, Vector3(4.4, 2.0, 1.8)).grow(1e-3).has_point(point)
		stray += int(not in_tank or Vector2(point.x - 2.9, point.z - 0.8).length() < 0.199)
	return {"x": middle.x, "y": middle.y, "stray": stray}


func _frames(count: int) -> void:
	for _frame: int in count:
		await RenderingServer.frame_post_draw
