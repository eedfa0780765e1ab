extends FluidTest
## The pool lends, takes back and prewarms buffers.

const SIZE := Vector2i(48, 32)
const PUFF: PackedScene = preload("res://pool/scenes/puff.tscn")
const AUTOLOAD: String = "res://addons/fluid_fx/fluid_buffer_pool.tscn"

var pool := FluidPool.new()


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE and is_instance_valid(pool) and pool.get_parent() == null:
		pool.queue_free()


func test_the_defaults_are_the_manuals() -> void:
	add_child(pool)
	check_eq([pool.pool_enabled, pool.prewarm_scenes, pool.prewarm_count], [true, [], 1])
	check_eq(pool.auto_scan_dirs, ["res://effects/"])
	check_eq([FluidPool.MAX_FREE_PER_KEY, FluidPool.MAX_FREE_TOTAL], [8, 100])
	_check_sets(0, 0, 0, "a missing default folder is silent")


func test_a_released_set_is_reused_for_the_same_key_only() -> void:
	var first := pool.acquire(SIZE, 10)
	check_eq([first.get_size(), first.get_iterations(), first.is_in_use()], [SIZE, 10, true])
	_check_sets(1, 0, 1)
	pool.release(first)
	check(not first.is_in_use())
	_check_sets(0, 1, 1)
	var others := [pool.acquire(SIZE * 2, 10), pool.acquire(SIZE, 20), pool.acquire(SIZE, 10, 1.0)]
	_check_sets(3, 1, 4, "other keys")
	check_eq(pool.acquire(SIZE, 10), first, "the same key")
	others.clear()
	_check_sets(1, 3, 4, "sets without a reference go back")


func test_both_limits_hold() -> void:
	var sets: Array[FluidBufferSet] = []
	for _index: int in 10:
		sets.append(pool.acquire(Vector2i(4, 4), 1))
	for held: FluidBufferSet in sets:
		pool.release(held)
	_check_sets(0, 8, 10, "of one key")
	var last := pool.acquire(Vector2i(4, 4), 200)
	for iterations: int in range(1, 15):
		pool.prewarm(Vector2i(4, 4), iterations, 20)
	_check_sets(1, 100, 103, "nothing is made beyond the limits")
	pool.release(last)
	_check_sets(0, 100, 103, "in all")


func test_a_disabled_pool_keeps_nothing() -> void:
	pool.prewarm(SIZE, 10, 2)
	pool.pool_enabled = false
	_check_sets(0, 0, 2, "free sets go")
	pool.prewarm_scenes = [PUFF]
	add_child(pool)
	pool.release(pool.acquire(SIZE, 10))
	await _cast_and_free()
	_check_sets(0, 0, 4)


func test_bad_arguments_are_refused_with_one_message_each() -> void:
	for subject: String in ["acquire()'s size", "()'s iterations", "release()'s set", "prewarm()'s count"]:
		expect_message(subject)
	for subject: String in ["from_scene()'s scene", "gncv()'s size", "prewarm_count", "auto_scan_dirs"]:
		expect_message(subject)
	var once := pool.acquire(SIZE, 10)
	pool.release(once)
	for _repeat: int in 2:
		check_eq(pool.acquire(Vector2i(100000, 100000), 10), null)
		check_eq(pool.acquire(SIZE, 0), null)
		pool.release(once)
		pool.release(null)
		pool.prewarm(SIZE, 10, 1 << 40)
		pool.prewarm_from_scene(null, 1)
		pool.prewarm_gncv(Vector2i(-1, 8), &"group", 1)
		pool.prewarm_count = -5
		pool.set(&"auto_scan_dirs", [5])
	_check_sets(0, 1, 1)
	check_eq([pool.prewarm_count, pool.auto_scan_dirs], [1, ["res://effects/"]])


func test_casting_a_prewarmed_effect_100_times_makes_nothing() -> void:
	pool.prewarm_scenes = [PUFF]
	add_child(pool)
	_check_sets(0, 1, 1, "prewarmed")
	# Godot's canvas renderer makes a buffer for each frame in flight when it first draws.
	for _cast: int in 4:
		await _cast_and_free()
	await frames(4)
	var before := _video_memory()
	for _cast: int in 100:
		await _cast_and_free()
	await frames(4)
	_check_sets(0, 1, 1)
	check_eq(_video_memory(), before, "video memory")


func test_a_reused_set_holds_nothing_of_its_last_user() -> void:
	add_child(pool)
	var first := _add_controller()
	first.splat(Vector2.ZERO, 12.0, Color.RED, Vector2(30, 0))
	await frames(2)
	var kept := first.get_dye_texture()
	check(not _is_blank(kept) and not _is_blank(first.get_velocity_texture()), "the first has ink and flow")
	first.free()
	var second := _add_controller()
	check_eq(second.get_dye_texture().get_size(), Vector2(SIZE))
	check(_is_blank(second.get_dye_texture()), "no ink before its first frame")
	check(_is_blank(second.get_velocity_texture()), "no flow before its first frame")
	second.splat(Vector2.ZERO, 12.0, Color.GREEN, Vector2.ZERO)
	await frames(1)
	_check_sets(1, 0, 1, "reused")
	check_eq(second.get_dye_image().get_pixelv(SIZE / 2).r, 0.0, "no red under the green")
	check(_is_blank(kept), "the first's texture does not show the second's ink")


func test_reparenting_keeps_the_ink_and_leaving_gives_the_set_back() -> void:
	add_child(pool)
	var fluid := _add_controller()
	fluid.position = Vector2(100, 80)
	fluid.splat(fluid.position, 12.0, Color.RED, Vector2.ZERO)
	await frames(1)
	fluid.reparent(pool)
	await frames(2)
	check_greater(last_frame().get_pixel(100, 80).r, 0.5, "ink after reparenting")
	pool.remove_child(fluid)
	await frames(2)
	_check_sets(0, 1, 1, "out of the tree")
	var other := _add_controller()
	other.splat(Vector2.ZERO, 12.0, Color.BLUE, Vector2.ZERO)
	add_child(fluid)
	check_eq((await screenshot()).get_pixel(100, 80), Color.BLACK, "nobody's ink on its return")
	fluid.splat(fluid.position, 12.0, Color.GREEN, Vector2.ZERO)
	check_near((await screenshot()).get_pixel(100, 80), Color.GREEN, 0.2, "it works again")


func test_resizing_does_not_fill_the_pool() -> void:
	pool.prewarm(SIZE, 10, 1)
	add_child(pool)
	var fluid := _add_controller()
	fluid.auto_sleep_enabled = false
	await frames(1)
	for step: int in 5:
		fluid.texture_size.x += 2
		await frames(1)
	_check_sets(1, 1, 6, "only the prewarmed set is kept")


func test_an_effect_outlives_its_pool() -> void:
	add_child(pool)
	add_child(PUFF.instantiate())
	await frames(1)
	pool.free()
	check_greater((await screenshot()).get_pixel(100, 80).b, 0.5, "ink")


func test_nested_and_inherited_scenes_are_read_without_running_scripts() -> void:
	add_child(pool)
	var volley: PackedScene = load("res://pool/volley.tscn")
	Engine.set_meta(&"counted_instances", 0)
	pool.prewarm_from_scene(volley, 2)
	check_eq(Engine.get_meta(&"counted_instances"), 0, "scripts run")
	_check_sets(0, 8, 8)
	add_child(volley.instantiate())
	add_child(volley.instantiate())
	for fluid: FluidSimulationController in find_children("*", "FluidSimulationController", true, false):
		# One whose texture is taken never joins a batch.
		fluid.get_dye_texture()
		fluid.auto_sleep_enabled = false
	await frames(2)
	check_eq(Engine.get_meta(&"counted_instances"), 6, "scripts run by instances")
	_check_sets(8, 0, 8, "each found its set")


func test_folders_are_scanned_in_depth_and_each_scene_once() -> void:
	expect_message("res://pool/nowhere")
	var untyped: Node = pool
	untyped.auto_scan_dirs = ["res://pool/scenes/", "pool/scenes/deeper", "res://pool/nowhere"]
	untyped.prewarm_scenes = [PUFF, null]
	pool.prewarm_count = 3
	add_child(pool)
	_check_sets(0, 6, 6)


func test_capture_layers_are_prewarmed_and_reused() -> void:
	add_child(pool)
	var burning: PackedScene = load("res://pool/burning.tscn")
	pool.prewarm_from_scene(burning, 1)
	check_eq(pool.get_stats().free_layers, 1, "only for the pooled capture")
	var effect := burning.instantiate()
	add_child(effect)
	await frames(2)
	check_eq(pool.get_stats().free_layers, 0, "taken")
	effect.free()
	await frames(1)
	check_eq(pool.get_stats().free_layers, 1, "given back")
	pool.prewarm_gncv(Vector2i(8, 8), &"fluid_capture", 20)
	check_eq(pool.get_stats().free_layers, 9, "within the limit")


func test_the_autoload_follows_the_projects_settings() -> void:
	expect_message("res://gone.tscn")
	var paths := PackedStringArray([PUFF.resource_path, "res://gone.tscn"])
	var settings := {"prewarm_count": 2, "prewarm_scenes": paths}
	for key: String in settings:
		ProjectSettings.set_setting("fluid_fx/pool/" + key, settings[key])
	pool.free()
	pool = load(AUTOLOAD).instantiate()
	add_child(pool)
	_check_sets(0, 2, 2)
	for key: String in settings:
		ProjectSettings.set_setting("fluid_fx/pool/" + key, null)


func _check_sets(in_use: int, idle: int, created: int, message: String = "") -> void:
	var stats := pool.get_stats()
	var label := message + " [in use, free, created]"
	check_eq([stats.in_use, stats.free, stats.created], [in_use, idle, created], label)


func _add_controller() -> FluidSimulationController:
	var fluid := FluidSimulationController.new()
	fluid.use_deferred_init = false
	fluid.texture_size = SIZE
	add_child(fluid)
	return fluid


func _cast_and_free() -> void:
	var effect := PUFF.instantiate()
	add_child(effect)
	await frames(1)
	effect.free()


func _is_blank(texture: Texture2D) -> bool:
	var data := RenderingServer.texture_2d_get(texture.get_rid()).get_data()
	return data.count(0) == data.size()


func _video_memory() -> Array[int]:
	var device := RenderingServer.get_rendering_device()
	return [device.get_memory_usage(device.MEMORY_TEXTURES), device.get_memory_usage(device.MEMORY_BUFFERS)]
