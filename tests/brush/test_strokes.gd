extends FluidTest
## The shape, amount and start of a stroke.

const RADIUS: float = 0.08 * 96


func test_a_stroke_of_three_frames_is_unbroken_and_even_or_else_dots() -> void:
	var joined := Rig.new(self)
	var dotted := Rig.new(self)
	joined.add_pen()
	dotted.add_pen({"continuous_ink_mode": false})
	for x: float in [-54.0, -18.0, 18.0, 54.0]:
		joined.brush.position.x = x
		dotted.brush.position.x = x
		await frames(1)
	var line := joined.ink()
	var widths := range(-50, 51).map(line.width_at)
	check_between(widths.min(), RADIUS, 2.0 * RADIUS, "the width")
	check_less(widths.max() / widths.min(), 1.03, "the widest over the narrowest place")
	var dots := dotted.ink()
	for x: float in [-54.0, -18.0, 18.0, 54.0]:
		check_near(dots.at(Vector2(x, 0)).a, 1.0, 0.05, "a dot")
	for x: float in [-36.0, 0.0, 36.0]:
		check_eq(dots.width_at(x), 0.0, "a gap")


func test_a_fast_circle_is_round() -> void:
	var rig := Rig.new(self)
	rig.add_pen({"input_radius": 0.05})
	for step: int in 9:
		rig.brush.position = 38.0 * Vector2.from_angle(TAU * step / 8.0)
		await frames(1)
	var ink := rig.ink()
	# An octagon's sides are 2.9 px inside the circle. Two points tell no bend, so the first side is left out.
	for step: int in range(3, 15):
		var sum := Vector2.ZERO
		for reach: int in range(56, 96):
			sum += Vector2(0.5 * reach, 1.0) * ink.at(0.5 * reach * Vector2.from_angle(TAU * step / 16.0)).a
		check_near(sum.x / sum.y, 38.0, 0.8, "the radius at %d sixteenths" % step)


func test_a_stamp_has_density_one_and_ends_at_its_radius() -> void:
	var rig := Rig.new(self)
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.25})
	await frames(1)
	var ink := rig.ink()
	check_near(ink.at(Vector2.ZERO), Color(0.8, 0.9, 1.0), 0.02)
	check_greater(ink.at(Vector2(20, 0)).a, 0.06, "inside the radius")
	check_eq(ink.at(Vector2(25, 0)).a, 0.0, "outside it")
	check_near(ink.spread.x, ink.spread.y, 0.05, "round in an area that is not square")


func test_a_stroke_has_one_density_at_any_speed() -> void:
	var speeds := [0.0, 0.5, 2.0, 9.0, 60.0]
	var rigs := speeds.map(func(_speed: float) -> Rig: return Rig.new(self))
	for rig: Rig in rigs:
		rig.add_pen()
	for frame: int in 41:
		for index: int in speeds.size():
			rigs[index].brush.position.x = speeds[index] * (frame - 20.3)
		await frames(1)
	for index: int in speeds.size():
		check_near(rigs[index].ink().at(Vector2.ZERO).a, 1.0, 0.06, "at %s px a frame" % speeds[index])


func test_a_new_stroke_has_no_streak_and_no_push() -> void:
	var breaks := {
		"break_stroke": func(rig: Rig) -> void: rig.brush.break_stroke(),
		"reset_physics_interpolation": func(rig: Rig) -> void: rig.brush.reset_physics_interpolation(),
		"emitting off and on": _restart,
		"entering the tree": _reenter,
		"another target":
		func(rig: Rig) -> void: rig.brush.emit_mode = FluidBrushNode.EMIT_MODE_TARGET_NODE,
	}
	get_tree().physics_interpolation = true
	for kind: String in breaks:
		var rig := Rig.new(self)
		rig.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		rig.add_named(Node2D.new(), "Other", {"position": Vector2(40, 0)})
		rig.add_brush({"position": Vector2(-40, 0), "emit_target_path": ^"../Other"})
		await frames(2)
		rig.brush.position.x = 40
		breaks[kind].call(rig)
		await frames(2)
		check_eq(rig.ink().width_at(0), 0.0, kind)
		check_greater(rig.ink().at(Vector2(40, 0)).a, 0.9, kind)
		check_eq(rig.flow().peak, 0.0, kind)
		rig.queue_free()


func test_a_brush_placed_after_it_was_added_starts_there() -> void:
	var rig := Rig.new(self)
	await frames(1)
	rig.add_brush().position = Vector2(40, 20)
	await frames(2)
	check_near(rig.ink().centroid, Vector2(40, 20), 0.2)
	check_eq(rig.flow().peak, 0.0)


func test_an_effect_placed_after_its_ready_stamped_takes_the_stamps_along() -> void:
	var rig := Rig.new(self)
	rig.add_dot(Vector2(-20, 0))
	rig.brush.position.x = 40
	rig.brush.emit_once()
	rig.position += Vector2(-70, 60)
	await frames(1)
	check_near(rig.ink().centroid, Vector2(10, 0), 0.2)


func test_each_emit_once_stamps_where_it_was_called() -> void:
	var rig := Rig.new(self)
	rig.add_brush({"emit_trigger": FluidBrushNode.EMIT_TRIGGER_SIGNAL})
	await frames(2)
	check(rig.controller.is_sleeping(), "a waiting brush wakes nothing")
	for x: float in [-40.0, 40.0]:
		rig.brush.position.x = x
		rig.brush.emit_once()
	rig.brush.position.x = 0
	await frames(1)
	var ink := rig.ink()
	check_near(ink.at(Vector2(-40, 0)).a + ink.at(Vector2(40, 0)).a, 2.0, 0.05)
	check_eq(ink.width_at(0), 0.0)


func test_only_emitting_duration_and_process_mode_stop_a_brush() -> void:
	var rig := Rig.new(self)
	var brushes := [
		rig.add_pen({"position": Vector2(-40, -36), "visible": false}),
		rig.add_pen({"position": Vector2(-40, -12), "emitting": false}),
		rig.add_pen({"position": Vector2(-40, 12), "process_mode": PROCESS_MODE_DISABLED}),
		rig.add_pen({"position": Vector2(-40, 36), "duration": 5.0 / 60.0}),
	]
	for _frame: int in 9:
		await frames(1)
		for brush: FluidBrushNode in brushes:
			brush.position.x += 10
	var ink := rig.ink()
	check_greater(ink.at(Vector2(40, -36)).a, 0.9, "hidden")
	check_eq(ink.at(Vector2(0, -12)).a, 0.0, "not emitting")
	check_eq(ink.at(Vector2(0, 12)).a, 0.0, "disabled")
	check_greater(ink.at(Vector2(0, 36)).a, 0.9, "the fifth frame of five")
	check_eq(ink.at(Vector2(10, 36)).a, 0.0, "the sixth")
	check_eq(rig.brush.emitting, false)
	rig.brush.emitting = true
	await frames(4)
	check_eq(rig.brush.emitting, true, "the duration starts anew")
	await frames(1)
	check_eq(rig.brush.emitting, false)


func test_a_brush_acts_on_all_its_siblings_and_no_other() -> void:
	var rig := Rig.new(self)
	var other := Rig.new(self)
	var second: FluidSimulationController = rig.controller.duplicate()
	rig.add_named(second, "Second", {"position": Vector2(20, 0)})
	rig.add_pen()
	await frames(2)
	check_near(rig.ink().total, Ink.of(second).total, 1.0)
	check_near(Ink.of(second).centroid, Vector2(-20, 0), 0.1)
	check_eq(other.ink().total, 0.0, "not a sibling")


func test_later_siblings_paint_on_top() -> void:
	var rig := Rig.new(self)
	var red := rig.add_pen({"input_color": Color.RED, "inject_blend": 0.0})
	var blue := rig.add_pen({"input_color": Color.BLUE, "inject_blend": 0.0})
	await frames(1)
	check_near(rig.ink().at(Vector2.ZERO), Color.BLUE, 0.05)
	rig.move_child(red, -1)
	red.break_stroke()
	blue.break_stroke()
	await frames(1)
	check_near(rig.ink().at(Vector2.ZERO), Color.RED, 0.05, "after move_child")


func test_two_inks_fade_each_at_its_own_rate_also_without_their_brushes() -> void:
	var rig := Rig.new(self, {"dye_hard_clear_threshold": 0.0})
	var rates := {Vector2(-20, 0): 0.99, Vector2(20, 0): 0.95}
	var brushes := []
	for place: Vector2 in rates:
		brushes.append(rig.add_dot(place, {"dye_dissipation": rates[place], "input_radius": 0.15}))
	await frames(1)
	for seconds_third: int in [1, 2]:
		await frames(20)
		for place: Vector2 in rates:
			var expected := pow(rates[place], 20 * seconds_third)
			check_near(rig.ink().at(place).a, expected, 0.04 * expected)
		while not brushes.is_empty():
			brushes.pop_back().queue_free()


func test_evaporation_is_per_second_and_the_controllers_adds() -> void:
	var rig := Rig.new(self, {"dye_evaporation": 0.3})
	rig.add_dot(Vector2.ZERO, {"dye_evaporation": 0.5, "input_radius": 0.2})
	await frames(31)
	check_near(rig.ink().at(Vector2.ZERO).a, 0.6, 0.02)


func test_an_invisible_brush_gives_its_flow_its_dissipation() -> void:
	var rig := Rig.new(
		self, {"idle_velocity_damping": 1.0, "curl_strength": 0.0, "auto_sleep_enabled": false}
	)
	var settings := {"emit_dye": false, "force_scale": 20.0, "duration": 0.1}
	var slow := rig.add_brush(settings.merged({"position": Vector2(-36, -5), "velocity_dissipation": 1.0}))
	var fast := rig.add_brush(settings.merged({"position": Vector2(36, -5), "velocity_dissipation": 0.85}))
	for _frame: int in 30:
		await frames(1)
		slow.position.y += 2
		fast.position.y += 2
	var flow := rig.flow()
	check_greater(flow.at(Vector2(-36, 6)).y, 5.0 * absf(flow.at(Vector2(36, 6)).y))
	check_eq(rig.ink().total, 0.0)


func _restart(rig: Rig) -> void:
	rig.brush.emitting = false
	rig.brush.emitting = true


func _reenter(rig: Rig) -> void:
	rig.remove_child(rig.brush)
	rig.add_child(rig.brush)
