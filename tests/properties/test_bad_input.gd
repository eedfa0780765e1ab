extends FluidTest
## Bad input gives one message that names the node and the property, and the game goes on.

const SMALL := {"texture_size": Vector2i(48, 32)}
## Out of range for these is costly rather than wrong, so the extremes leave them alone.
const SIZING := ["texture_size", "auto_fit_to_window", "free_when_finished"]


func test_an_effect_goes_on_after_bad_values() -> void:
	var rig := _busy()
	for node: Node in [rig.controller, rig.brush, rig.effect]:
		for property: Dictionary in Members.saved(node.get_class()):
			var bad_values := Members.bad_values(node.get(property.name))
			expect_message('%s": %s cannot be' % [node.get_path(), property.name], bad_values.size())
			for bad: Variant in bad_values:
				node.set(property.name, bad)
	await frames(3)
	_expect_sound(rig, "afterwards")
	check_greater(rig.ink().total, 1.0)


func test_any_mix_of_extreme_settings_leaves_the_fields_finite() -> void:
	var rigs: Array[Rig] = []
	for _index: int in 24:
		rigs.append(_busy())
	for _round: int in 12 if is_long_run() else 4:
		for rig: Rig in rigs:
			for node: Node in [rig.controller, rig.brush, rig.effect]:
				_scramble(node)
		for _frame: int in 5:
			for rig: Rig in rigs:
				rig.brush.position = Vector2(rng.randf_range(-20, 20), rng.randf_range(-14, 14))
			await frames(1)
		for index: int in rigs.size():
			_expect_sound(rigs[index], "scene %d" % index)


func test_a_limit_passed_by_a_rounding_error_is_that_limit() -> void:
	var rig := _busy()
	Rig.configure(rig.brush, {"dye_evaporation": -2.2e-8, "dye_dissipation": 1.0000001})
	rig.brush.input_color = Color(1, 1, 1, -3e-8)
	check_eq([rig.brush.dye_evaporation, rig.brush.dye_dissipation, rig.brush.input_color.a], [0.0, 1.0, 0.0])


func test_splat_refuses_bad_arguments() -> void:
	var rig := Rig.new(self, SMALL)
	for _twice: int in 2:
		rig.controller.splat(Vector2(NAN, 0), 5, Color.RED, Vector2.ZERO)
		rig.controller.splat(Rig.MIDDLE, -5, Color.RED, Vector2.ZERO)
		rig.controller.splat(Rig.MIDDLE, 5, Color(INF, 0, 0), Vector2.ZERO)
		rig.controller.splat(Rig.MIDDLE, 5, Color.RED, Vector2(0, INF))
	for argument: String in ["position", "radius", "color", "velocity"]:
		expect_message("splat()'s %s cannot be" % argument)
	await frames(1)
	check(rig.controller.is_sleeping())
	rig.controller.splat(Rig.MIDDLE, 1e7, Color(64, 64, 64, 64), Vector2(1e7, -1e7))
	await frames(3)
	_expect_sound(rig, "the largest splat")


func test_too_many_stamps_in_a_frame_are_refused() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(16, 16)})
	rig.add_dot(Vector2.ZERO)
	for _call: int in 5000:
		rig.controller.splat(Rig.MIDDLE, 3, Color.RED, Vector2.ZERO)
		rig.brush.emit_once()
	expect_message("splat() was called over")
	expect_message("emit_once() was called over")
	await frames(2)
	_expect_sound(rig, "afterwards")


func test_a_missing_node_or_texture_is_named_once() -> void:
	var cases := {
		"emit_target_path": {"emit_mode": 2, "emit_target_path": ^"Nothing"},
		"brush_texture": {"brush_shape": 2},
		"global_texture_viewport_path": {"brush_shape": 3, "global_texture_viewport_path": ^".."},
		"brush_rotation_node_path": {"brush_shape": 1, "brush_rotation_source": 3},
		"gradient_texture": {"inject_color_mode": 1},
		"spray_target_path": {"spray_direction_mode": 2, "spray_force": 0.1},
	}
	var rig := Rig.new(self, SMALL)
	for property: String in cases:
		expect_message('%s": %s ' % [rig.add_brush(cases[property]).get_path(), property])
	rig.add_named(Path2D.new(), "Bare")
	var fields := [
		[null, {}, "force_mode"],
		[null, {"force_mode": 2}, "path"],
		[null, {"force_mode": 2, "path": ^"../Bare"}, "path"],
		[null, {"force_mode": 3}, "force_texture"],
		[SegmentShape2D.new(), {}, "a shape"],
	]
	for field: Array in fields:
		var effect := rig.add_effect(field[0], field[1])
		expect_message('%s/%s": %s ' % [rig.name, effect.name, field[2]])
	rig.effect.strength_gradient = Rig.circle(1)
	expect_message("strength_gradient cannot be a CircleShape2D")
	await frames(5)
	check_greater(rig.ink().total, 1.0, "brushes that can do without go on")


func test_a_freed_target_stops_the_stroke_and_a_new_one_starts_another() -> void:
	var rig := Rig.new(self)
	var target := rig.add_named(Node2D.new(), "Target", {"position": Vector2(-40, 0)})
	rig.add_pen({"emit_mode": FluidBrushNode.EMIT_MODE_TARGET_NODE, "emit_target_path": ^"../Target"})
	await frames(2)
	target.free()
	expect_message('emit_target_path is "../Target"')
	await frames(3)
	rig.add_named(Node2D.new(), "Target", {"position": Vector2(40, 0)})
	await frames(2)
	check_near(rig.ink().centroid, Vector2.ZERO, 0.5)
	check_eq(rig.ink().width_at(0), 0.0)


func test_a_broken_transform_is_named_once_and_leaves_no_nan() -> void:
	for settings: Dictionary in [{}, {"world_space": true}]:
		for part: String in ["controller", "brush", "effect", "shape"]:
			var rig := _busy(settings)
			var node: Node2D = rig.get(part)
			await frames(2)
			expect_message('%s": transform ' % (rig.effect if part == "shape" else node).get_path())
			for broken: Transform2D in [Transform2D(0, Vector2(NAN, 0)), Transform2D(INF, Vector2.ZERO)]:
				# Out of sight, as the renderer has its own complaints about such a transform.
				rig.hide()
				node.transform = broken
				await frames(2)
			node.transform = Transform2D.IDENTITY
			await frames(2)
			_expect_sound(rig, part)
			check_greater(rig.ink().total, 1.0, part)
			rig.queue_free()


func test_a_scale_of_zero_or_a_huge_jump_is_no_error() -> void:
	var rigs: Array[Rig] = []
	var nodes: Array[Node2D] = []
	for settings: Dictionary in [{}, {"world_space": true}]:
		for part: String in ["controller", "brush", "effect", "shape"]:
			rigs.append(_busy(settings))
			nodes.append(rigs.back().get(part))
	var flat := Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ZERO)
	for placed: Transform2D in [
		flat, Transform2D(0, Vector2(1e20, -1e9)), Transform2D().scaled(Vector2(1e12, 1e-9)), Transform2D()
	]:
		await frames(2)
		for node: Node2D in nodes:
			node.transform = placed
	await frames(3)
	for index: int in rigs.size():
		_expect_sound(rigs[index], "scene %d" % index)
		check_greater(rigs[index].ink().total, 1.0, "scene %d" % index)


## A scene in which every mode finds what it needs.
func _busy(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, SMALL.merged(settings))
	var picture := Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 0.5))
	rig.add_named(Path2D.new(), "Path", {"curve": Rig.curve([Vector2(-20, 0), Vector2(20, 5)])})
	rig.add_brush({"brush_texture": picture, "gradient_texture": picture, "input_radius": 0.2})
	for path: String in [
		"emit_target_path", "brush_rotation_node_path", "gradient_rotation_node_path", "spray_target_path"
	]:
		rig.brush.set(path, ^"../Path")
	rig.add_effect(Rig.circle(12), {"path": ^"../Path", "force_texture": picture})
	return rig


## Puts each number at an end of its slider, or at its default, and each mode anywhere.
func _scramble(node: Node) -> void:
	for property: Dictionary in Members.saved(node.get_class()):
		var hints: PackedStringArray = property.hint_string.split(",")
		if property.name in SIZING or property.name in ["emitting", "duration", "simulation_active"]:
			continue
		if property.name == "brush_shape":
			node.set(property.name, rng.randi_range(0, FluidBrushNode.SHAPE_TEXTURE))
		elif property.name in ["emit_mode", "emit_trigger"]:
			node.set(property.name, 1)
		elif property.hint == PROPERTY_HINT_ENUM:
			node.set(property.name, rng.randi_range(0, hints.size() - 1))
		elif property.type == TYPE_BOOL:
			node.set(property.name, rng.randf() < 0.5)
		elif property.hint == PROPERTY_HINT_RANGE and property.type in [TYPE_FLOAT, TYPE_INT]:
			var usual: Variant = ClassDB.class_get_property_default_value(node.get_class(), property.name)
			var high := float(hints[1]) * (2.0 if "or_greater" in hints else 1.0)
			node.set(property.name, [float(hints[0]), high, usual][rng.randi_range(0, 2)])


func _expect_sound(rig: Rig, when: String) -> void:
	check(rig.ink().is_sound() and is_finite(rig.flow().rms), "finite fields: " + when)
