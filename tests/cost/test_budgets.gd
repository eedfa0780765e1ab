extends "res://world/world_test.gd"
## The settings that limit what an effect costs, and what it does not pay for.

const PAUSE := {"off_screen_mode": FluidSimulationController.OFF_SCREEN_PAUSE}

var pool := FluidPool.new()


func _init() -> void:
	super()
	add_child(pool)


func plume(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, settings.merged({"curl_strength": 0.0}))
	rig.add_brush({"position": Vector2(0, 30), "temperature": 1.0})
	return rig


## The dispatches of [param count] frames, and the frames that had any.
func work_of(count: int) -> Vector2i:
	var work := Vector2i.ZERO
	for _frame: int in count:
		await frames(1)
		work += Vector2i(FluidProfiler.get_dispatch_count(), signi(FluidProfiler.get_dispatch_count()))
	return work


## A plume's ink after 2/3 of a second, and the work of that.
func plume_at(fps: int, settings: Dictionary) -> Array:
	set_fps(fps)
	await frames(1)
	var rig := plume(settings)
	var work := await work_of(roundi(fps * 2.0 / 3.0))
	var result := [rig.ink(), work]
	rig.free()
	return result


func test_an_effect_off_the_screen_pauses_and_goes_on() -> void:
	var rig := plume(PAUSE)
	await frames(10)
	check_greater(FluidProfiler.get_dispatch_count(), 0, "on the screen")
	rig.position.x += 1000
	await frames(3)
	var left := rig.ink()
	check_eq(await work_of(5), Vector2i.ZERO, "off it")
	check_eq(rig.ink().difference(left), 0.0)
	var camera: Camera2D = Rig.configure(Camera2D.new(), {"position": rig.position})
	add_child(camera)
	await frames(5)
	check_greater(rig.ink().total, left.total, "a camera has come")


func test_an_effect_off_the_screen_runs_by_default() -> void:
	plume().position.x += 1000
	await frames(3)
	check_eq((await work_of(3)).y, 3)


func test_another_viewport_counts_as_the_screen() -> void:
	var rig := plume(PAUSE)
	rig.position.x += 1000
	await frames(3)
	check_eq(rig.ink().total, 0.0)
	var view := Rig.viewport(self, Vector2i(64, 64))
	view.world_2d = get_world_2d()
	view.canvas_transform = Transform2D(0.0, -rig.position)
	await frames(5)
	check_greater(rig.ink().total, 0.0)


func test_a_splat_off_the_screen_waits() -> void:
	var rig := Rig.new(self, PAUSE)
	rig.position.x += 1000
	await frames(3)
	rig.controller.splat(rig.position + Vector2(20, 0), 8.0, Color.RED, Vector2.ZERO)
	await frames(3)
	rig.position = Rig.MIDDLE
	await frames(3)
	check_near(rig.ink().centroid, Vector2(20, 0), 0.5)


func test_max_fps_leaves_frames_out_and_keeps_the_speed() -> void:
	var usual := await plume_at(60, {})
	var capped := await plume_at(60, {"max_fps": 30})
	check_between(capped[1].y, 20, 21, "frames with a step")
	check_near(capped[0].centroid, usual[0].centroid, 2.0)
	check_near(capped[0].total, usual[0].total, 0.1 * usual[0].total)
	check_eq((await plume_at(60, {"max_fps": 60}))[1].y, 40, "none is missed at that very rate")


func test_max_fps_loses_no_stamp() -> void:
	var rig := Rig.new(self, {"max_fps": 15, "auto_sleep_enabled": false})
	for index: int in 6:
		rig.add_dot(Vector2(-40 + 16 * index, 0), {"input_radius": 0.05})
		await frames(1)
	await frames(4)
	for index: int in 6:
		check_greater(rig.ink().at(Vector2(-40 + 16 * index, 0)).a, 0.5)


func test_max_steps_per_frame_bounds_a_slow_frame_and_keeps_the_speed() -> void:
	var usual := await plume_at(21, {})
	var capped := await plume_at(21, {"max_steps_per_frame": 1})
	check_less(capped[1].x, 0.5 * usual[1].x, "dispatches")
	check_near(capped[0].centroid, usual[0].centroid, 3.0)
	check_less(capped[0].centroid.y, 25.0, "it rose")


func test_quality_lowers_the_resolution_and_keeps_the_look() -> void:
	var usual: Ink = (await plume_at(60, {}))[0]
	pool.quality = 0.5
	var coarse: Ink = (await plume_at(60, {}))[0]
	check_eq(coarse.size * 2, usual.size)
	check_eq(coarse.area, usual.area)
	check_near(coarse.centroid, usual.centroid, 2.0)
	check_near(coarse.total, usual.total, 0.15 * usual.total)


func test_a_change_of_quality_keeps_the_ink() -> void:
	var rig := Rig.new(self)
	rig.add_dot(Vector2(20, 10), {"input_radius": 0.2})
	await frames(2)
	var before := rig.ink()
	pool.quality = 0.5
	await frames(2)
	check_eq(rig.ink().size * 2, before.size)
	check_near(rig.ink().total, before.total, 0.03 * before.total)


func test_a_far_brush_neither_wakes_an_area_nor_finishes_it() -> void:
	var rig := Rig.new(self)
	var heard := []
	rig.controller.finished.connect(heard.append.bind(true))
	rig.add_pen({"position": Vector2(400, 0)})
	await frames(5)
	check(rig.controller.is_sleeping())
	check_eq(FluidProfiler.get_dispatch_count(), 0)
	check_eq(heard, [])
	rig.brush.emitting = false
	await frames(3)
	check_eq(heard, [true], "the effect is over all the same")


func test_a_brush_that_crosses_sibling_areas_in_one_frame_marks_just_those() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(32, 32)})
	var areas: Array[FluidSimulationController] = []
	for index: int in 8:
		var place := Vector2(60 + 50 * (index % 4), 100 * floori(index / 4.0))
		var settings := {"texture_size": Vector2i(32, 32), "position": place, "use_deferred_init": false}
		areas.append(rig.add_named(FluidSimulationController.new(), "Area", settings))
	rig.add_pen({"position": Vector2(-60, 0), "input_radius": 0.2})
	await frames(2)
	rig.brush.position.x = 128
	await frames(1)
	var marked := areas.map(func(area: FluidSimulationController) -> bool: return Ink.of(area).total > 0.0)
	check_eq(marked, [true, true, false, false, false, false, false, false])
	check_greater(areas[0].get_dye_image().get_pixel(0, 16).a, 0.3, "from its very edge")


func test_an_edit_of_a_tile_map_is_seen() -> void:
	var rig := Rig.new(self)
	var layer := tile_map()
	layer.set_cell(Vector2i(0, 0), 0, BLOCK)
	obstacle_of(rig, layer)
	rig.add_pen(FLAT)
	await frames(4)
	check_eq([rig.ink().at(Vector2(8, 8)).a > 0.5, rig.ink().at(Vector2(24, 8)).a > 0.5], [false, true])
	layer.erase_cell(Vector2i(0, 0))
	layer.set_cell(Vector2i(1, 0), 0, BLOCK)
	await frames(4)
	check_eq([rig.ink().at(Vector2(8, 8)).a > 0.5, rig.ink().at(Vector2(24, 8)).a > 0.5], [true, false])


func test_a_large_area_shows_a_stamp_wherever_it_lands() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(1024, 512), "simulation_scale": 1.0})
	rig.add_dot(Vector2(-400, 0), {"input_radius": 0.02})
	await frames(16)
	var one := rig.ink().total
	# On the corner of four tiles that are skipped.
	rig.add_dot(Vector2(320, 128), {"input_radius": 0.02})
	await frames(1)
	check_near(rig.ink().total, 2.0 * one, 0.01 * one)


func test_a_brush_that_has_been_steady_notices_each_change() -> void:
	var rig := Rig.new(self)
	var pen := rig.add_pen({"position": Vector2(-40, -30), "input_color": Color.RED})
	await frames(4)
	pen.position.x = 0
	await frames(1)
	check_greater(rig.ink().at(Vector2(-20, -30)).r, 0.1, "a move")
	pen.position.x = 40
	pen.break_stroke()
	await frames(4)
	check_eq(rig.ink().at(Vector2(20, -30)).a, 0.0, "a break")
	pen.input_color = Color.BLUE
	pen.position.y = 0
	await frames(1)
	check_greater(rig.ink().at(Vector2(40, -12)).b, 0.1, "a property")
	await frames(3)
	pen.scale.x = -1
	pen.position.x = -40
	await frames(4)
	check_eq(rig.ink().at(Vector2.ZERO).a, 0.0, "a flip")
	pen.process_mode = PROCESS_MODE_DISABLED
	pen.position.y = 30
	await frames(2)
	check_eq(rig.ink().at(Vector2(-40, 30)).a, 0.0, "a pause")


func test_a_quality_slider_in_a_pause_menu_neither_smears_nor_allocates() -> void:
	var rig := Rig.new(self)
	rig.add_dot(Vector2.ZERO)
	await frames(2)
	var before := rig.ink()
	get_tree().paused = true
	for frame: int in 41:
		pool.quality = 0.3 + 0.7 * absf(frame / 20.0 - 1.0) - 0.02
		await frames(1)
	pool.quality = 0.75
	await frames(17)
	get_tree().paused = false
	check_eq(rig.ink().size, before.size * 3 / 4)
	check_near(rig.ink().spread, before.spread, 0.3)
	check_eq(pool.get_stats().created, 3)
