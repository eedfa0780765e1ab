extends FluidTest
## Who holds video memory, and for how long.

const MIB: int = 1 << 20

var pool := FluidPool.new()


func _init() -> void:
	super()
	add_child(pool)


func video_mib() -> float:
	return Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED) / MIB


func test_a_sleeping_effect_holds_nothing_and_wakes_in_the_frame_of_its_input() -> void:
	pool.pool_enabled = false
	await frames(4)
	var before := video_mib()
	var rig := Rig.new(self, {"texture_size": Vector2i(320, 240)})
	rig.add_dot(Vector2.ZERO, {"dye_evaporation": 20.0})
	await frames(4)
	check_greater(video_mib() - before, 2.5, "awake")
	await frames(30)
	check(rig.controller.is_sleeping())
	check_less(video_mib() - before, 0.5, "asleep")
	rig.add_dot(Vector2(30, 0))
	check_near(Ink.seen(await screenshot()).centroid, Rig.MIDDLE + Vector2(30, 0), 0.5)


func test_the_pool_keeps_no_more_bytes_than_its_limit() -> void:
	pool.max_idle_memory_mib = 8
	for index: int in 6:
		pool.release(pool.acquire(Vector2i(320 + 8 * index, 240), 10))
	check_between(pool.get_stats().idle_bytes, 5 * MIB, 8 * MIB)
	pool.max_idle_memory_mib = 0
	await frames(1)
	check_eq(pool.get_stats().free, 0)


func test_an_idle_set_ages_out_but_a_prewarmed_one_stays() -> void:
	pool.release(pool.acquire(Vector2i(64, 64), 10))
	pool.prewarm(Vector2i(32, 32), 10)
	await frames(300)
	check_eq(pool.get_stats().free, 2, "after 5 s")
	await frames(400)
	check_eq(pool.get_stats().free, 1, "after 11 s")
	var created: int = pool.get_stats().created
	pool.release(pool.acquire(Vector2i(32, 32), 10))
	check_eq(pool.get_stats().created, created)


func test_a_warm_up_says_when_it_is_done_even_in_a_pause() -> void:
	get_tree().paused = true
	var heard := []
	pool.warmed_up.connect(heard.append.bind(true))
	for node_class: String in ["FluidRenderer3D", "FluidRenderer3D"]:
		pool.warm_up(node_class)
		await pool.warmed_up
		check(not pool.is_warming_up())
	await frames(3)
	get_tree().paused = false
	check_eq(heard.size(), 2, "once for each call, even with nothing left to do")


func test_a_warm_up_names_the_classes_that_it_knows() -> void:
	expect_message('cannot be "Sprite2D". Give it FluidSimulationController')
	pool.warm_up("Sprite2D")
	await pool.warmed_up
