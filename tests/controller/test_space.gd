extends FluidTest
## Where the area lies, its edges, and ink that stays in the world.


func test_the_area_follows_the_nodes_transform() -> void:
	var rig := Rig.new(self, {"sim_area_size": Vector2(100, 60), "centered": false})
	check_eq(rig.controller.get_area_rect(), Rect2(0, 0, 100, 60))
	rig.controller.transform = Transform2D(0.5, Vector2(1.5, 1.5), 0.0, Vector2(-50, -60))
	var place := rig.controller.to_global(Vector2(60, 30))
	rig.controller.splat(place, 15, Color.WHITE, Vector2.ZERO)
	var seen := Ink.seen(await screenshot())
	check_near(rig.ink().centroid, Vector2(60, 30), 0.1)
	check_near(seen.centroid, place, 0.2)
	check_between(seen.width_at(place.x), 15.0, 30.0, "a splat's radius is global")
	rig.controller.rotation = 0.0
	check_near(Ink.seen(await screenshot()).centroid, rig.controller.to_global(Vector2(60, 30)), 0.2)


func test_a_splat_adds_its_velocity_in_global_pixels() -> void:
	var rig := Rig.new(self)
	rig.controller.transform = Transform2D(0.5 * PI, Vector2(2, 2), 0.0, Vector2.ZERO)
	rig.controller.splat(Rig.MIDDLE, 24, Color.WHITE, Vector2(0, 120))
	await frames(1)
	check_near(rig.flow().at(Vector2.ZERO), Vector2(60, 0), 9.0)
	rig.controller.clear()
	check_eq([rig.ink().total, rig.flow().peak], [0.0, 0.0])
	check_eq(Ink.seen(await screenshot()).total, 0.0, "clear()")


func test_a_splat_fades_like_a_default_brushs_ink() -> void:
	var rig := Rig.new(self)
	rig.controller.splat(Rig.MIDDLE + Vector2(-30, 0), 0.2 * 96, Color.WHITE, Vector2.ZERO)
	rig.add_brush({"position": Vector2(30, 0), "input_radius": 0.2, "duration": 0.01})
	await frames(30)
	check_near(rig.ink().at(Vector2(-30, 0)).a, rig.ink().at(Vector2(30, 0)).a, 0.01)


func test_a_fitted_area_covers_the_view_and_keeps_its_ink_when_that_is_resized() -> void:
	var view := Rig.viewport(self, Vector2i(100, 60))
	var rig := Rig.new(view, {"auto_fit_to_window": true})
	rig.position = Vector2(30, 30)
	rig.add_dot(Vector2.ZERO, {"input_radius": 2.0, "uniform_paint": true, "input_color": Color.WHITE})
	for size: Vector2i in [Vector2i(100, 60), Vector2i(70, 90)]:
		view.size = size
		await frames(1)
		check_eq(rig.controller.get_area_rect(), Rect2(Vector2(-30, -30), size))
		check_eq(rig.ink().size, size)
		check_near(Ink.seen(view.get_texture().get_image()).total / (size.x * size.y), 1.0, 0.01)


func test_a_trail_stays_where_it_was_laid() -> void:
	var rig := Rig.new(self, {"world_space": true, "edge_fade": 0.0, "sim_area_size": Vector2(192, 144)})
	rig.add_dot(Vector2(10, -30), {"edge_hardness": 8.0})
	var first := Ink.seen(await screenshot())
	var laid := rig.ink()
	for frame: int in 40:
		rig.position += Vector2(2.37 if frame < 20 else -3.11, 0.43)
		rig.scale.x = 1.0 if frame < 20 else -1.0
		rig.rotation = 0.01 * frame
		await frames(1)
		if frame % 4 == 0:
			var seen := Ink.seen(last_frame().get_region(Rect2i(0, 0, 200, 120)))
			check_near(seen.centroid, first.centroid, 0.02, "jitter in frame %d" % frame)
			check_near(seen.spread, first.spread, 0.02, "blur in frame %d" % frame)
	check_near(rig.ink().peak, laid.peak, 0.002)


func test_a_trail_stays_under_a_moving_zooming_camera() -> void:
	var view := Rig.viewport(self, Vector2i(128, 96))
	var camera := Rig.configure(Camera2D.new(), {"position": Rig.MIDDLE})
	view.add_child(camera)
	var rig := Rig.new(view, {"world_space": true, "auto_fit_to_window": true})
	rig.add_dot(Vector2(10, 5))
	for frame: int in 10:
		await frames(1)
		var expected := view.canvas_transform * (Rig.MIDDLE + Vector2(10, 5))
		check_near(Ink.seen(view.get_texture().get_image()).centroid, expected, 0.3, "frame %d" % frame)
		camera.position += Vector2(3.3, -1.7)
		camera.zoom *= 1.0 if frame < 5 else 0.95


func test_a_running_character_pulls_the_fluid_and_turns_its_spray() -> void:
	var rig := Rig.new(self, {"world_space": true})
	rig.add_brush()
	for _frame: int in 6:
		await frames(1)
		rig.position.x += 3
	check_greater(rig.flow().heading.x, 5.0, "brush motion is global")
	check_less(rig.ink().centroid.x, -4.0, "the trail is behind")
	rig.controller.clear()
	rig.scale.x = -1
	Rig.configure(rig.brush, {"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.1})
	rig.brush.break_stroke()
	await frames(30)
	check_less(rig.flow().heading.x, -5.0, "the spray")
	check_less(Ink.seen(last_frame()).centroid.x, rig.position.x - 1.0, "its ink")


func test_a_dash_stirs_the_fluid_as_it_would_in_a_resting_area() -> void:
	var wide := {"world_space": true, "texture_size": Vector2i(192, 72)}
	var carried := Rig.new(self, wide)
	var resting := Rig.new(self, wide)
	carried.add_brush({"position": Vector2(60, 0), "input_radius": 0.05})
	resting.add_brush({"position": Vector2(-60, 0), "input_radius": 0.05})
	for frame: int in 30:
		await frames(1)
		if frame < 20:
			carried.position.x += 6
			resting.brush.position.x += 6
	check_near(carried.flow().rms / resting.flow().rms, 1.0, 0.25, "the speed")
	check_near(carried.ink().spread.y / resting.ink().spread.y, 1.0, 0.25, "the trail's width")


func test_turning_around_flips_the_stamp() -> void:
	var rig := Rig.new(self, {"world_space": true})
	var right_half := Rig.texture(
		Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(1, 1, 1, roundf(uv.x))
	)
	rig.add_dot(Vector2(0, -20), {"brush_shape": 2, "brush_texture": right_half, "input_radius": 0.15})
	await frames(1)
	rig.scale.x = -1
	rig.brush.position.y = 20
	rig.brush.emit_once()
	var image := await screenshot()
	check_eq([image.get_pixel(152, 100).b, image.get_pixel(168, 100).b], [0.0, 1.0], "the old stamp")
	check_eq([image.get_pixel(152, 140).b, image.get_pixel(168, 140).b], [1.0, 0.0], "the new stamp")


func test_switching_world_space_keeps_the_picture() -> void:
	var rig := Rig.new(self)
	rig.add_brush({"position": Vector2(20, 10)})
	for on: bool in [false, true, false]:
		rig.controller.world_space = on
		await frames(2)
		check_near(Ink.seen(last_frame()).centroid, Rig.MIDDLE + Vector2(20, 10), 0.2)
		check_eq(rig.flow().peak, 0.0)


func test_frozen_ink_stays_in_the_world() -> void:
	var rig := Rig.new(self, {"world_space": true})
	rig.add_dot(Vector2.ZERO)
	await frames(1)
	rig.controller.simulation_active = false
	rig.position.x += 20
	check_near(Ink.seen(await screenshot()).centroid, Rig.MIDDLE, 0.1, "frozen")
	rig.controller.simulation_active = true
	check_near(Ink.seen(await screenshot()).centroid, Rig.MIDDLE, 0.1, "running again")


func test_ink_leaves_stays_or_wraps_and_an_open_edge_shows_no_cut() -> void:
	var rigs: Array[Rig] = []
	for mode: int in 3:
		var rig := Rig.new(
			self, {"boundary_mode": mode, "dye_hard_clear_threshold": 0.0, "visible": mode == 0}
		)
		rig.add_dot(Vector2(48, 0), {"input_radius": 0.15})
		rig.add_effect(Rig.circle(200), {"force_mode": FluidEffectNode.FORCE_DIRECTION, "rotation": 0.5 * PI})
		rig.effect.strength = 2.0
		rigs.append(rig)
	await frames(1)
	var laid := rigs[0].ink().total
	await frames(17)
	check_greater(rigs[0].ink().at(Vector2(63.5, 0)).a, 0.8, "ink at the open edge")
	check_less(last_frame().get_pixel(223, 120).b, 0.03, "which is not drawn")
	await frames(24)
	check_less(rigs[0].ink().total, 0.02 * laid, "Open")
	check_near(rigs[1].ink().total, laid, 0.05 * laid, "Walls")
	check_near(rigs[2].ink().total, laid, 0.05 * laid, "Wrap")
	check_less(rigs[2].ink().centroid.x, 0.0, "Wrap")


func test_a_box_keeps_little_of_a_splats_divergence() -> void:
	for size: Vector2i in [Vector2i(384, 256), Vector2i(1536, 1024)]:
		var left := []
		# With no pressure kept or acting, the second shows the splat as it was laid.
		for settings: Dictionary in [{}, {"pressure_dissipation": 0.0}]:
			var box := {"texture_size": size, "simulation_scale": 1.0, "boundary_mode": 1, "visible": false}
			var rig := Rig.new(self, box.merged(settings))
			rig.controller.splat(Rig.MIDDLE, 0.035 * size.y, Color.WHITE, Vector2(0.5, 0.2) * size.y)
			await frames(1)
			left.append(rig.flow().divergence())
			rig.free()
		note("%s: %.1f%% of the divergence is left" % [size, 100.0 * left[0] / left[1]])
		check_less(left[0] / left[1], 0.12)
