extends FluidTest
## What force fields do to ink and flow.

const WIND := {"force_mode": FluidEffectNode.FORCE_DIRECTION}
const KEEP_ALL := {"dye_hard_clear_threshold": 0.0}
## By strength, the share of the ink that a field may gain or lose in 1.5 s: the manual's 1.5% and 4%.
## The second is 4.04% before rounding.
const INK_ERRORS := {1.0: 0.015, 3.0: 0.042}


func test_suction_gathers_and_blowing_clears_and_both_keep_the_ink() -> void:
	var rigs: Array[Rig] = []
	for edges: int in [FluidSimulationController.BOUNDARY_OPEN, FluidSimulationController.BOUNDARY_WALLS]:
		for direction: float in [-1.0, 1.0]:
			for strength: float in INK_ERRORS:
				var rig := Rig.new(self, KEEP_ALL.merged({"boundary_mode": edges}))
				# The scene of the manual's figures.
				rig.add_dot(Vector2(3, 3), {"input_radius": 34.0 / Rig.SIZE.y})
				rig.add_effect(Rig.circle(40), {"direction": direction, "strength": strength})
				rigs.append(rig)
	await frames(1)
	var before := rigs[0].ink()
	await frames(90)
	for rig: Rig in rigs:
		var kept := rig.ink().total / before.total
		var centre := rig.ink().within(Vector2.ZERO, 12) / before.within(Vector2.ZERO, 12)
		var force := rig.effect.direction * rig.effect.strength
		var label := "force %s, boundary %d" % [force, rig.controller.boundary_mode]
		note(
			(
				"%s: after 1.5 s %.3f of the ink is left, and the centre holds %.2f times as much"
				% [label, kept, centre]
			)
		)
		check_near(kept, 1.0, INK_ERRORS[rig.effect.strength], label)
		check(centre > 3.0 if rig.effect.direction < 0.0 else centre < 0.3, label)


func test_a_strength_of_one_plainly_moves_ink_in_a_second() -> void:
	var ramp := Rig.texture(Vector2i(32, 32), func(uv: Vector2) -> Color: return Color(uv.x, uv.x, uv.x))
	# The settings, and the way that ink at (20, 0) must go.
	var cases := [
		[{}, Vector2.LEFT],
		[{"direction": 1.0}, Vector2.RIGHT],
		[WIND, Vector2.UP],
		[WIND.merged({"direction": 1.0}), Vector2.UP],
		[WIND.merged({"rotation": -0.5 * PI, "direction_vector": Vector2(0, -0.01)}), Vector2.LEFT],
		[{"force_mode": FluidEffectNode.FORCE_PATH, "path": ^"../Path"}, Vector2.DOWN],
		[{"force_mode": FluidEffectNode.FORCE_TEXTURE, "force_texture": ramp}, Vector2.RIGHT],
		[
			{"force_mode": FluidEffectNode.FORCE_TEXTURE, "force_texture": ramp, "direction": 1.0},
			Vector2.LEFT
		],
		[{"pure_vortex": true, "vortex_strength": 1.0}, Vector2(-1, -1).normalized()],
	]
	var rigs: Array[Rig] = []
	for case: Array in cases:
		var rig := Rig.new(self, {"texture_size": Vector2i(64, 48), "sim_area_size": Vector2(128, 96)})
		rig.add_named(Path2D.new(), "Path", {"curve": Rig.curve([Vector2(20, -50), Vector2(20, 50)])})
		rig.add_dot(Vector2(20, 0))
		rig.add_effect(Rig.circle(46), case[0])
		rigs.append(rig)
	await frames(60)
	for index: int in cases.size():
		var moved: float = (rigs[index].ink().centroid - Vector2(20, 0)).dot(cases[index][1])
		check_greater(moved, 10.0, "pixels moved by %s" % cases[index][0])


func test_a_vortex_turns_counter_clockwise_and_is_mirrored_with_its_node() -> void:
	for mirror: Vector2 in [Vector2.ONE, Vector2(-1, 1)]:
		for settings: Dictionary in [
			{}, {"direction": 1.0}, {"vortex_direction": -1.0}, {"scale": Vector2(1, -1)}
		]:
			var rig := _awake()
			rig.scale = mirror
			rig.add_effect(Rig.circle(40), settings.merged({"vortex_strength": 1.0}))
			await frames(6)
			var on_the_right := rig.flow().at(Vector2(20, 0) * mirror)
			var turn := rig.effect.vortex_direction * signf(rig.effect.global_transform.determinant())
			check_less(on_the_right.y * turn, -10.0, "%s under %s" % [settings, mirror])
			rig.queue_free()


func test_each_shape_acts_where_it_lies_under_any_transform() -> void:
	var shapes := [
		Rig.circle(20),
		Rig.configure(RectangleShape2D.new(), {"size": Vector2(50, 20)}),
		Rig.configure(CapsuleShape2D.new(), {"radius": 10.0, "height": 50.0}),
	]
	for outline: Shape2D in shapes:
		# Faint ink is erased everywhere but under a force, which shows the field's outline.
		var rig := Rig.new(self, {"dye_hard_clear_threshold": 0.5})
		rig.add_dot(Vector2.ZERO, {"input_radius": 2.0, "inject_strength": 0.25, "uniform_paint": true})
		rig.add_effect(outline, WIND.merged({"strength": 0.01}))
		rig.effect.transform = Transform2D(0.6, Vector2(1.4, 0.8), 0.0, Vector2(8, -4))
		rig.shape.transform = Transform2D(-1.0, Vector2(-1.0, 1.2), 0.2, Vector2(-6, 5))
		await frames(3)
		var ink := rig.ink()
		var placed := rig.effect.transform * rig.shape.transform
		var wrong := 0
		var inside := 0
		for _sample: int in 1500:
			var point := Vector2(rng.randi_range(-60, 60), rng.randi_range(-44, 44)) + Vector2(0.5, 0.5)
			var hits := 0
			# The field is known per cell, so points within a cell of the outline tell nothing.
			for corner: Vector2 in [Vector2(-2, -2), Vector2(2, -2), Vector2(-2, 2), Vector2(2, 2)]:
				var probe := Transform2D(0, placed.affine_inverse() * (point + corner))
				hits += int(outline.collide(Transform2D(), Rig.circle(0.01), probe))
			inside += int(hits == 4)
			wrong += int(hits == (0 if ink.at(point).a > 0.0 else 4))
		check_greater(inside, 100)
		check_eq(wrong, 0, "points on the wrong side of a " + outline.get_class())


func test_shapes_can_come_and_go_while_it_runs() -> void:
	var rig := _awake({"idle_velocity_damping": 0.0})
	rig.add_effect(Rig.circle(14), WIND)
	rig.shape.position.x = -36
	await frames(2)
	var second: CollisionShape2D = rig.shape.duplicate()
	second.position.x = 36
	rig.effect.add_child(second)
	await frames(5)
	check_less(maxf(rig.flow().at(Vector2(-36, 0)).y, rig.flow().at(Vector2(36, 0)).y), -5.0, "both act")
	rig.shape.free()
	second.disabled = true
	await frames(5)
	check_less(rig.flow().peak, 0.1, "a freed and a disabled shape")


func test_a_path_carries_ink_around_a_bend() -> void:
	var rig := Rig.new(self)
	var bend := Rig.curve([Vector2(-60, -25), Vector2(-25, -25), Vector2(5, 5), Vector2(5, 60)])
	bend.set_point_out(1, Vector2(16, 0))
	bend.set_point_in(2, Vector2(0, -16))
	rig.add_named(Path2D.new(), "Path", {"curve": bend, "position": Vector2(10, 0)})
	rig.add_effect(null, {"force_mode": FluidEffectNode.FORCE_PATH, "path": ^"../Path", "path_width": 30.0})
	rig.effect.strength = 2.0
	rig.add_dot(Vector2(-25, -25), {"input_radius": 0.06})
	await frames(60)
	check_near(rig.ink().centroid.x, 15.0, 15.0, "within the path's width")
	check_greater(rig.ink().centroid.y, 5.0, "past the bend")


func test_a_path_follows_its_curve_and_its_node() -> void:
	var rig := _awake()
	var path: Path2D = rig.add_named(
		Path2D.new(), "Path", {"curve": Rig.curve([Vector2(-40, 0), Vector2(40, 0)])}
	)
	rig.add_effect(null, {"force_mode": FluidEffectNode.FORCE_PATH, "path": ^"../Path", "path_width": 30.0})
	await _expect_current(rig, Vector2.RIGHT, "at first")
	path.curve.set_point_position(0, Vector2(0, -40))
	path.curve.set_point_position(1, Vector2(0, 40))
	await _expect_current(rig, Vector2.DOWN, "after its points moved")
	path.curve = Rig.curve([Vector2(40, 0), Vector2(-40, 0)])
	await _expect_current(rig, Vector2.LEFT, "with another curve")
	path.rotation = 0.5 * PI
	await _expect_current(rig, Vector2.UP, "after the node turned")


func test_a_texture_without_a_shape_covers_the_area() -> void:
	var spot := func(uv: Vector2) -> Color:
		return Color(1, 1, 1, 1.0 - 2.5 * uv.distance_to(Vector2(0.7, 0.5)))
	var rig := _awake()
	var settings := {"force_mode": FluidEffectNode.FORCE_TEXTURE, "position": Vector2(500, 0)}
	rig.add_effect(null, settings.merged({"force_texture": Rig.texture(Vector2i(32, 32), spot)}))
	await frames(6)
	for way: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		check_less(rig.flow().at(Vector2(25.6, 0) + 18 * way).dot(way), -5.0, "towards the bright spot")


func test_each_kind_of_strength_gradient_acts_and_is_followed() -> void:
	var gradient := Gradient.new()
	var curve := Curve.new()
	curve.add_point(Vector2(0, 1))
	var profiles := [
		gradient,
		Rig.configure(GradientTexture1D.new(), {"gradient": gradient}),
		curve,
		Rig.configure(CurveTexture.new(), {"curve": curve}),
		Rig.texture(Vector2i(4, 1), func(_uv: Vector2) -> Color: return Color.WHITE),
	]
	var rigs := profiles.map(func(_profile: Resource) -> Rig: return _awake())
	for index: int in rigs.size():
		rigs[index].add_effect(Rig.circle(30), WIND.merged({"strength_gradient": profiles[index]}))
	await frames(3)
	for rig: Rig in rigs:
		check_greater(rig.flow().peak, 2.0, rig.effect.strength_gradient.get_class())
		rig.controller.clear()
	gradient.set_color(1, Color.BLACK)
	curve.set_point_value(0, 0.0)
	profiles[4].update(Image.create_empty(4, 1, false, Image.FORMAT_RGBA8))
	await frames(3)
	for rig: Rig in rigs:
		check_eq(rig.flow().peak, 0.0, rig.effect.strength_gradient.get_class() + " at zero")


func test_a_field_wakes_nothing() -> void:
	var rig := Rig.new(self)
	rig.add_effect(Rig.circle(30))
	await frames(3)
	check(rig.controller.is_sleeping())
	check_eq(FluidProfiler.get_dispatch_count(), 0)


func _awake(settings: Dictionary = {}) -> Rig:
	return Rig.new(self, settings.merged({"auto_sleep_enabled": false}))


func _expect_current(rig: Rig, way: Vector2, when: String) -> void:
	rig.controller.clear()
	await frames(5)
	check_near(rig.flow().at(Vector2.ZERO).normalized(), way, 0.2, when)
