extends FluidTest
## Frame rates, long frames, pause and the time scale.

const FADING := {"dye_dissipation": 0.98, "input_radius": 0.2}


func test_the_frame_rate_changes_neither_amount_nor_spread() -> void:
	var results := {}
	for fps: int in [60, 30, 144, 240]:
		set_fps(fps)
		await frames(1)
		var stroke := Rig.new(self)
		var spray := Rig.new(self)
		stroke.add_brush({"position": Vector2(-45, 0)})
		var fixed := {"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.06}
		spray.add_brush(fixed.merged({"position": Vector2(-40, 0)}))
		await frames(1)
		for frame: int in fps / 2:
			var share := (frame + 1.0) / (fps / 2)
			stroke.brush.position = Vector2(-45 + 60 * share, 14 * sin(PI * share))
			await frames(1)
		results[fps] = {"stroke": stroke.ink(), "spray": spray.ink()}
		stroke.queue_free()
		spray.queue_free()
	for kind: String in ["stroke", "spray"]:
		var usual: Ink = results[60][kind]
		for fps: int in [30, 144, 240]:
			var amount: float = results[fps][kind].total / usual.total
			var spread: float = results[fps][kind].spread.length() / usual.spread.length()
			note("%s at %d fps against 60: amount %.3f, spread %.3f" % [kind, fps, amount, spread])
			check_near(amount, 1.0, 0.1, "the amount of a %s at %d fps" % [kind, fps])
			check_near(spread, 1.0, 0.1, "the spread of a %s at %d fps" % [kind, fps])


func test_a_slow_fade_keeps_its_rate_at_240_fps() -> void:
	set_fps(240)
	var rig := Rig.new(self, {"texture_size": Vector2i(32, 32), "dye_hard_clear_threshold": 0.0})
	rig.add_dot(Vector2.ZERO, {"dye_dissipation": 0.999, "input_radius": 0.45})
	await frames(1)
	var before := rig.ink().total
	await frames(240)
	var loss := 1.0 - pow(0.999, 60)
	check_near(1.0 - rig.ink().total / before, loss, 0.05 * loss, "the loss in a second")


func test_a_frame_of_five_seconds_makes_no_flash_and_no_burst() -> void:
	var rig := Rig.new(self)
	rig.add_brush({"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.05})
	await frames(20)
	var before := rig.ink()
	var speed := rig.flow().peak
	set_fps(0.2)
	await frames(1)
	set_fps(60)
	for _frame: int in 3:
		check_between(rig.ink().total / before.total, 0.8, 1.6, "the amount")
		check_less(rig.ink().peak, 1.3 * before.peak, "the density")
		check_less(rig.flow().peak, 1.5 * speed, "the speed")
		await frames(1)


func test_a_pause_freezes_the_picture_and_leaves_no_streak() -> void:
	var rig := Rig.new(self)
	var running := Rig.new(self)
	running.process_mode = PROCESS_MODE_ALWAYS
	running.visible = false
	running.add_dot(Vector2.ZERO, FADING)
	rig.add_brush({"position": Vector2(-40, 0), "duration": 0.1})
	await frames(2)
	var picture := last_frame().get_data()
	get_tree().paused = true
	rig.brush.position.x = 40
	await frames(10)
	check(last_frame().get_data() == picture, "the picture stays")
	check_near(running.ink().peak, pow(0.98, 11), 0.02, "an effect that ignores the pause")
	get_tree().paused = false
	await frames(1)
	check_greater(rig.ink().at(Vector2(40, 0)).a, 0.9, "the duration waited")
	check_eq(rig.ink().width_at(0), 0.0)


func test_the_time_scale_applies_unless_it_is_ignored() -> void:
	Engine.time_scale = 0.25
	await frames(2)
	var scaled := Rig.new(self)
	var real := Rig.new(self, {"ignore_time_scale": true})
	scaled.add_dot(Vector2.ZERO, FADING)
	real.add_dot(Vector2.ZERO, FADING)
	await frames(21)
	check_near(scaled.ink().peak, pow(0.98, 5), 0.01)
	check_near(real.ink().peak, pow(0.98, 20), 0.01)
	Engine.time_scale = 0.0
	await frames(2)
	var before := [scaled.ink().total, real.ink().total]
	await frames(4)
	check_eq(scaled.ink().total, before[0], "frozen at a scale of 0")
	check_less(real.ink().total, before[1], "still running")


func test_ignoring_the_time_scale_takes_one_fixed_frame_a_frame_as_in_movie_maker() -> void:
	var rig := Rig.new(self, {"ignore_time_scale": true, "texture_size": Vector2i(32, 32)})
	rig.add_dot(Vector2.ZERO, FADING)
	await frames(1)
	for time_scale: float in [0.0, 0.0, 0.05, 0.0, 3.0, 1.0, 0.0]:
		Engine.time_scale = time_scale
		var before := rig.ink().peak
		# Recording a frame takes longer than playing it.
		OS.delay_msec(50)
		await frames(1)
		check_near(rig.ink().peak / before, 0.98, 0.004, "at a time scale of %s" % time_scale)


func test_a_splat_in_a_hit_stop_is_kept() -> void:
	var rig := Rig.new(self)
	await frames(1)
	Engine.time_scale = 0.0
	await frames(2)
	rig.controller.splat(Rig.MIDDLE, 12, Color.RED, Vector2.ZERO)
	await frames(3)
	Engine.time_scale = 1.0
	await frames(2)
	check_near(rig.ink().peak, 1.0, 0.06, "the splat is kept until time runs")


func test_the_threshold_does_not_eat_the_front_of_slow_ink() -> void:
	var rigs := [Rig.new(self), Rig.new(self, {"dye_hard_clear_threshold": 0.0})]
	for rig: Rig in rigs:
		rig.add_pen({"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.03})
	await frames(90)
	var inks := rigs.map(func(rig: Rig) -> Ink: return rig.ink())
	check_greater(inks[1].centroid.x, 1.0, "it moves at all")
	check_greater(inks[0].centroid.x, 0.7 * inks[1].centroid.x, "how far a gentle spray carries")
	check_greater(inks[0].total, 0.8 * inks[1].total, "its amount")


func test_thresholds_do_not_erase_small_steps_at_240_fps() -> void:
	set_fps(240)
	var rig := Rig.new(self, {"texture_size": Vector2i(48, 48), "velocity_floor": 0.2})
	rig.add_pen({"inject_strength": 0.04, "input_radius": 0.2})
	rig.add_effect(Rig.circle(16), {"force_mode": FluidEffectNode.FORCE_DIRECTION, "strength": 0.2})
	await frames(40)
	check_near(rig.ink().peak, 0.04, 0.005, "faint ink under a brush")
	check_less(rig.flow().at(Vector2.ZERO).y, -0.5, "slow flow under a force")
