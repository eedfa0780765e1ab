extends FluidTest
## What other suites rely on, in each way of launching a game.
## launch: default
## launch: --headless
## launch: --render-thread separate
## launch: --render-thread separate --verbose

var _deltas: Array[float] = []


func _process(delta: float) -> void:
	_deltas.append(delta)


func test_frames_lets_exactly_that_many_pass() -> void:
	await frames(1)
	_deltas.clear()
	for _round: int in 4:
		await frames(3)
	check_eq(_deltas.size(), 12)


func test_set_fps_changes_the_length_of_a_frame() -> void:
	set_fps(240)
	await frames(2)
	check_near(_deltas.back(), 1.0 / 240.0, 1e-6)


func test_frames_pass_in_a_paused_game() -> void:
	get_tree().paused = true
	get_tree().root.size = Vector2i(200, 100)
	get_tree().root.canvas_transform = Transform2D(1.0, Vector2.ONE)
	RenderingServer.set_default_clear_color(Color.RED)
	await frames(2)
	check_eq(_deltas.size(), 0)


func test_the_changes_of_earlier_tests_are_undone() -> void:
	check_eq(Engine.time_scale, 1.0)
	check_eq(get_tree().paused, false)
	check_eq(get_tree().root.canvas_transform, Transform2D.IDENTITY)
	if DisplayServer.get_name() != "headless":
		var image := await screenshot()
		check_eq(image.get_size(), Vector2i(320, 240))
		check_eq(image.get_pixel(0, 0), Color.BLACK)


func test_an_expected_warning_passes() -> void:
	expect_message("on purpose")
	push_warning("on purpose")
