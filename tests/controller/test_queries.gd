extends FluidTest
## Scripts ask what lies at a point or along a line, and get what the images hold.
## launch: default
## launch: --rendering-method gl_compatibility


func test_answers_agree_with_the_images_under_any_transform() -> void:
	for size: Vector2i in [Rig.SIZE, Vector2i(512, 384)]:
		var rig := Rig.new(self, {"queryable": true, "texture_size": size, "sim_area_size": Vector2(Rig.SIZE)})
		rig.transform = Transform2D(0.7, Vector2(-2, 1.5), 0.0, Rig.MIDDLE)
		Rig.configure(rig.controller, {"buoyancy": 0.0, "cooling": 0.0})
		rig.add_dot(Vector2(10, 5), {"input_radius": 0.4, "temperature": 0.8})
		await frames(4)
		var ink := rig.ink()
		for _index: int in 20:
			var point := Vector2(10, 5) + Vector2.from_angle(TAU * rng.randf()) * rng.randf_range(0, 20)
			point = point.floor() + Vector2(0.5, 0.5)
			var density := ink.at(point).a
			check_near(rig.controller.get_density_at(rig.to_global(point)), density, 0.1 * density)
		check_near(rig.controller.get_temperature_at(rig.to_global(Vector2(10, 5))), 0.8, 0.08)
		var ends := [rig.to_global(Vector2(10, -500)), rig.to_global(Vector2(10, 500))]
		var along := 1.5 * ink.width_at(10)
		check_near(rig.controller.get_density_along(ends[0], ends[1]), along, 0.05 * along)
		check_eq(rig.controller.get_density_at(ends[0]), 0.0, "beyond the area")
		check_eq(rig.controller.get_density_along(Rig.MIDDLE, Rig.MIDDLE), 0.0, "no line")
		rig.free()


func test_velocity_is_in_global_pixels() -> void:
	var rig := Rig.new(self, {"queryable": true, "wind": Vector2(40, -10), "auto_sleep_enabled": false})
	rig.transform = Transform2D(2.0, Vector2(2, -2), 0.0, Rig.MIDDLE)
	await frames(10)
	check_near(rig.controller.get_velocity_at(Rig.MIDDLE), Vector2(40, -10), 2.0)


func test_answers_are_at_most_three_frames_old_also_in_a_batch() -> void:
	var rigs := range(9).map(func(_index: int) -> Rig: return Rig.new(self, {"queryable": true}))
	for index: int in rigs.size():
		rigs[index].add_dot(Vector2(-40, 0))
	await frames(4)
	for index: int in rigs.size():
		rigs[index].add_dot(Vector2.ZERO, {"inject_strength": 1.0 + index, "input_radius": 0.3})
	await frames(3)
	for index: int in rigs.size():
		check_near(rigs[index].controller.get_density_at(Rig.MIDDLE), 1.0 + index, 0.1 + 0.1 * index)
	rigs[0].controller.clear()
	check_eq(rigs[0].controller.get_density_at(Rig.MIDDLE), 0.0, "once it is cleared")


func test_a_question_that_cannot_be_answered_says_why_once() -> void:
	var rig := Rig.new(self)
	expect_message("get_density_at() needs queryable")
	expect_message("get_density_along() has a position that cannot be")
	for _twice: int in 2:
		rig.controller.queryable = false
		check_eq(rig.controller.get_density_at(Vector2.ZERO), 0.0)
		rig.controller.queryable = true
		check_eq(rig.controller.get_density_along(Vector2.ZERO, Vector2(NAN, 0)), 0.0)
