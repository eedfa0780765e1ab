extends "res://weather/weather_test.gd"
## How the rain and the snow look and move.

const KINDS := [VfxWeather.KIND_RAIN, VfxWeather.KIND_SNOW]
const DAY := 86400.0


func test_coverage_holds_when_a_camera_moves_or_zooms_a_hundredfold() -> void:
	for kind: int in KINDS:
		var viewport := add_viewport(Vector2i(320, 180))
		add_weather({"kind": kind}, viewport)
		var flat := Camera2D.new()
		viewport.add_child(flat)
		var start := await _coverage(viewport)
		var seen: Array[float] = []
		for zoom: float in [100.0, 0.01]:
			flat.zoom = Vector2.ONE * zoom
			flat.position += Vector2(1e5, -1e5)
			seen.append(await _coverage(viewport) / start)
		var deep := Camera3D.new()
		viewport.add_child(deep)
		for fov: float in [120.0, 1.2]:
			deep.fov = fov
			deep.position += Vector3(1e4, 1e3, 0)
			seen.append(await _coverage(viewport) / start)
		note("kind %d: %.3f to %.3f of the first coverage" % [kind, seen.min(), seen.max()])
		check_greater(start, 0.005, "it shows")
		check_between(seen.min(), 0.9, 1.1, "the least")
		check_between(seen.max(), 0.9, 1.1, "the most")
		viewport.free()


func test_a_camera_cut_changes_nothing_also_in_a_layer_that_follows_the_viewport() -> void:
	var viewport := add_viewport(Vector2i(160, 120))
	var weather := add_weather({"process_mode": PROCESS_MODE_DISABLED, "haze": 0.2}, viewport)
	var expected := await picture_of(viewport)
	var camera := Camera2D.new()
	camera.ignore_rotation = false
	viewport.add_child(camera)
	for depth: float in [0.0, 1.0, 0.5, 3.0]:
		weather.follow_viewport_enabled = depth > 0.0
		weather.follow_viewport_scale = depth
		camera.position = Vector2(8000.0, -3000.0) - camera.position
		camera.rotation += 0.7
		camera.zoom *= Vector2(-1.5, 1.2)
		check_less(difference(await picture_of(viewport), expected), 0.001, "at a scale of %s" % depth)


func test_it_is_the_same_at_any_resolution_and_as_dense_at_any_aspect() -> void:
	for kind: int in KINDS:
		var pictures: Array[Image] = []
		for size: Vector2i in [Vector2i(640, 360), Vector2i(1280, 720), Vector2i(960, 240), Vector2i(360, 640)]:
			var viewport := add_viewport(size)
			add_weather({"kind": kind, "intensity": 1.0, "process_mode": PROCESS_MODE_DISABLED}, viewport)
			pictures.append(await picture_of(viewport))
			viewport.free()
		for picture in pictures:
			check_near(mean(picture) / mean(pictures[0]), 1.0, 0.12, "coverage at %s" % picture.get_size())
		pictures[1].shrink_x2()
		check_less(difference(pictures[0], pictures[1]), 0.5 * mean(pictures[0]), "the same drops")


func test_it_is_the_same_at_any_frame_rate() -> void:
	for kind: int in KINDS:
		var pictures: Array[Image] = []
		for fps: int in [30, 240]:
			set_fps(fps)
			await frames(1)
			var weather := add_weather({"kind": kind})
			await frames(roundi(fps / 15.0))
			pictures.append(last_frame())
			weather.free()
		check_less(difference(pictures[0], pictures[1]), 0.02 * mean(pictures[0]), "kind %d" % kind)


func test_it_falls_along_the_wind_and_faster_with_speed() -> void:
	var viewport := add_viewport(Vector2i(160, 120))
	var weather := add_weather({"kind": VfxWeather.KIND_SNOW, "intensity": 1.0, "size": 2.0}, viewport)
	var shifts: Array[Vector2i] = []
	for setting: Array in [[0.0, 6.0], [0.0, 14.0], [45.0, 14.0], [-45.0, 14.0]]:
		weather.wind_angle = setting[0]
		weather.speed = setting[1]
		shifts.append(best_shift(await picture_of(viewport), await picture_of(viewport), 7))
	check(shifts[0].x == 0 and shifts[0].y > 0, "straight down: %s" % shifts[0])
	check_greater(shifts[1].y, shifts[0].y, "faster")
	check_near(Vector2(shifts[2]).angle(), PI / 4.0, 0.3, "down and right")
	check_near(Vector2(shifts[3]).angle(), 3.0 * PI / 4.0, 0.3, "down and left")


func test_streaks_lie_along_the_wind() -> void:
	var weather := add_weather({"intensity": 1.0})
	var window := Rect2i(100, 20, 120, 200)
	for lean: int in [-1, 0, 1]:
		weather.wind_angle = 45.0 * lean
		var picture := await screenshot()
		var changes := [-1, 0, 1].map(
			func(x: int) -> float:
				var moved := Rect2i(window.position + 3 * Vector2i(x, 1), window.size)
				return difference(picture.get_region(window), picture.get_region(moved))
		)
		check_eq(changes.find(changes.min()) - 1, lean, "the direction in which the picture changes least")


func test_after_a_day_it_is_as_smooth_and_a_change_makes_no_jump() -> void:
	for kind: int in KINDS:
		# So slow that a frame moves it by a fraction of a pixel.
		var weather := add_weather({"kind": kind, "speed": 0.02, "size": 2.0})
		var fresh := await _change_in_a_frame()
		weather.speed = 1.0
		await _skip(DAY)
		weather.speed = 0.02
		for _frame in 3:
			check_near(await _change_in_a_frame() / fresh, 1.0, 0.3, "a frame's change, kind %d" % kind)
		for nudge: Array in [["speed", 0.0002], ["size", 0.005], ["wind_angle", 0.1], ["intensity", 0.001]]:
			var before := await screenshot()
			weather.set(nudge[0], weather.get(nudge[0]) + nudge[1])
			check_less(difference(before, await screenshot()), 2.0 * fresh, "after a nudge of " + nudge[0])
		weather.free()


func test_the_counters_wrap_without_a_jump() -> void:
	# Rain falls 3 views a second and the counter holds 65,536 views.
	var weather := add_weather({"wind_angle": 0.0, "size": 2.0, "process_mode": PROCESS_MODE_DISABLED})
	await _skip(65536.0 / 3.0 - 0.001, weather)
	weather.speed = 0.02
	var changes: Array[float] = []
	await frames(1)
	for _frame in 6:
		var before := last_frame()
		changes.append(difference(before, await screenshot()))
	check_less(changes.max(), 1.3 * changes.min(), "each frame changes as much")


func test_no_shift_repeats_the_pattern() -> void:
	for kind: int in KINDS:
		var weather := add_weather({"kind": kind, "wind_angle": 0.0})
		var picture := await screenshot()
		var tile := Rect2i(0, 0, 80, 60)
		var least := INF
		for shift in range(40, 240):
			for offset: Vector2i in [Vector2i(shift, 0), Vector2i(0, mini(shift, 180))]:
				var other := picture.get_region(Rect2i(offset, tile.size))
				least = minf(least, difference(picture.get_region(tile), other))
		check_greater(least, 0.6 * mean(picture), "kind %d" % kind)
		weather.free()


func test_it_stands_still_in_a_pause() -> void:
	add_weather({"process_mode": PROCESS_MODE_PAUSABLE})
	check_greater(await _change_in_a_frame(), 0.005, "running")
	get_tree().paused = true
	check_eq(await _change_in_a_frame(), 0.0, "paused")
	check_greater(mean(last_frame()), 0.005, "and still drawn")


func test_each_setting_of_the_look_has_its_effect() -> void:
	for kind: int in KINDS:
		var weather := add_weather({"kind": kind, "process_mode": PROCESS_MODE_DISABLED})
		var plain := await screenshot()
		for row: Array in [["intensity", 1.0, 2.0], ["opacity", 0.4, 0.5], ["size", 2.0, 4.0], ["seed", 7, 1.0]]:
			var before: Variant = weather.get(row[0])
			weather.set(row[0], row[1])
			check_near(mean(await screenshot()) / mean(plain) / row[2], 1.0, 0.22, row[0])
			check_greater(difference(plain, last_frame()), 0.3 * mean(plain), row[0] + " shows")
			weather.set(row[0], before)
		weather.color = Color.RED
		weather.haze = 1.0
		weather.size = 0.1
		var veil := weather.intensity * weather.opacity
		check_near((await screenshot()).get_pixel(9, 9), Color(veil, 0, 0), 0.02, "the haze and its colour")
		weather.free()


func test_without_intensity_it_draws_and_does_nothing() -> void:
	var weather := add_weather({"haze": 0.5})
	var listeners := RenderingServer.frame_pre_draw.get_connections().size()
	for off: Array in [["intensity", 0.0, 0.5], ["enabled", false, true], ["visible", false, true]]:
		check_greater(mean(await screenshot()), 0.1, "on")
		weather.set(off[0], off[1])
		check_eq(mean(await screenshot()), 0.0, off[0])
		var calls := get_viewport().get_render_info(
			Viewport.RENDER_INFO_TYPE_CANVAS, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
		)
		check_eq(calls, 0, "draw calls")
		check(not weather.is_processing_internal(), "no processing")
		check_eq(RenderingServer.frame_pre_draw.get_connections().size(), listeners, "no listener")
		weather.set(off[0], off[2])


func test_bad_values_are_refused_and_any_good_ones_are_drawn() -> void:
	var weather := add_weather()
	var numbers := ClassDB.class_get_property_list(&"VfxWeather", true).filter(
		func(property: Dictionary) -> bool: return property.type == TYPE_FLOAT
	)
	for property: Dictionary in numbers:
		var good: float = weather.get(property.name)
		expect_message(": %s cannot be" % property.name, 3)
		for bad: float in [NAN, NAN, INF, -1e9]:
			weather.set(property.name, bad)
		check_eq(weather.get(property.name), good, property.name)
	for _round in 400 if is_long_run() else 20:
		for property: Dictionary in numbers:
			var limits: PackedStringArray = property.hint_string.split(",")
			weather.set(property.name, rng.randf_range(float(limits[0]), float(limits[1])))
		weather.kind = rng.randi() % 2
		weather.seed = rng.randi() << 31
		weather.intensity = maxf(weather.intensity, 0.2)
		weather.opacity = maxf(weather.opacity, 0.5)
		weather.size = maxf(weather.size, 0.7)
		weather.haze = 0.0
		if rng.randf() < 0.3:
			remove_child(weather)
			add_child(weather)
		check_between(mean(await screenshot()), 0.0001, 0.8, "something shows, and the scene too")


## The mean over a few moments that are far enough apart to show other drops.
func _coverage(viewport: Viewport) -> float:
	Engine.time_scale = 600.0
	var sum := 0.0
	for _moment in 3:
		sum += mean(await picture_of(viewport))
	return sum / 3.0


func _change_in_a_frame() -> float:
	return difference(await screenshot(), await screenshot())


## Lets [param seconds] pass in one frame, which is the first that [param waiting] runs in.
func _skip(seconds: float, waiting: Node = null) -> void:
	await frames(1)
	if waiting:
		waiting.process_mode = PROCESS_MODE_INHERIT
	Engine.time_scale = seconds * BASE_FPS
	await frames(1)
	Engine.time_scale = 1.0
