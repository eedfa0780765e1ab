extends "res://liquid/liquid_test.gd"
## How particles reach the liquid.

const POINTS: Array[Vector3] = [Vector3(-0.4, 0.3, 0.0), Vector3(0.4, 0.3, 0.0), Vector3(0.0, -0.4, 0.0)]
const DARK := {"particle_size": 0.2, "density": 100.0}


func test_every_layout_draws_the_same_from_an_array_and_from_a_buffer() -> void:
	stage(POINTS, DARK)
	var expected := (await picture()).get_data()
	check_eq(await _drawn(), [true, true, true])
	for _case: int in 4:
		var stride := 4 * rng.randi_range(3, 20)
		var offset := 4 * rng.randi_range(0, (stride >> 2) - 3)
		var data := _packed(POINTS, stride, offset)
		check_eq(liquid.set_data_buffer(data, -1, stride, offset), OK)
		check_eq(liquid.particle_count, 3)
		check((await picture()).get_data() == expected, "an array of stride %d, offset %d" % [stride, offset])
		var buffer := _buffer(data)
		check_eq(liquid.set_data_buffer_gpu(buffer, 3, stride, offset), OK)
		check((await picture()).get_data() == expected, "a buffer of stride %d, offset %d" % [stride, offset])
		liquid.particle_count = 0
		RenderingServer.get_rendering_device().free_rid(buffer)
		await frames(1)


func test_positions_are_local_and_follow_the_node_in_the_same_frame() -> void:
	stage([Vector3(0.1, 0.0, 0.0)], DARK)
	for stretched: bool in [false, true]:
		liquid.transform = Transform3D(Basis(Vector3.BACK, TAU * rng.randf()) * 3.0, Vector3(0.1, -0.1, 0.5))
		var place := mean_place(covered(await picture({"use_anisotropy": stretched})))
		check_near(place, camera.unproject_position(liquid.to_global(Vector3(0.1, 0.0, 0.0))), 0.5)


func test_a_buffer_is_read_in_place_every_frame() -> void:
	stage([], DARK)
	var buffer := _buffer(_packed([POINTS[0]]))
	liquid.set_data_buffer_gpu(buffer, 1)
	check_eq(await _drawn(), [true, false, false])
	RenderingServer.get_rendering_device().buffer_update(buffer, 0, 16, _packed([POINTS[2]]).to_byte_array())
	check_eq(await _drawn(), [false, false, true])
	liquid.free()
	RenderingServer.get_rendering_device().free_rid(buffer)


func test_particle_count_draws_the_first_ones() -> void:
	stage([], DARK)
	liquid.set_data_buffer(_packed(POINTS), 1)
	check_eq(await _drawn(), [true, false, false])
	for stretched: bool in [false, true]:
		liquid.use_anisotropy = stretched
		for count: int in [3, 2, 0]:
			liquid.particle_count = count
			check_eq(await _drawn(), [count > 0, count > 1, count > 2])


func test_positions_that_are_no_place_are_skipped() -> void:
	stage(POINTS, DARK)
	for stretched: bool in [false, true]:
		liquid.set_points(POINTS)
		var expected := (await picture({"use_anisotropy": stretched})).get_data()
		var strays: Array[Vector3] = [Vector3(NAN, 0, 0), Vector3.INF, Vector3(0, 0, -1e30), camera.position]
		check_eq(liquid.set_points(strays + POINTS + strays), OK)
		check((await picture()).get_data() == expected, "with anisotropy %s" % stretched)


func test_bad_data_is_refused_once_and_the_last_good_data_stays() -> void:
	stage(POINTS, DARK)
	var data := _packed([Vector3.ZERO, Vector3.ZERO])
	expect_message("set_data_buffer() was given a stride of 14")
	expect_message("set_data_buffer() was given a count of 3, but the data holds 2")
	expect_message("set_data_buffer() was given -2 particles")
	for bad: Array in [[-1, 14, 0], [-1, 8, 0], [-1, 0, 0], [-1, 16, 8], [-1, 16, 2], [3, 16, 0], [-2, 16, 0]]:
		check_eq(liquid.set_data_buffer(data, bad[0], bad[1], bad[2]), ERR_INVALID_PARAMETER, str(bad))
	expect_message("particle_count was given a count of 4")
	liquid.particle_count = 4

	var device := RenderingServer.get_rendering_device()
	var buffer := _buffer(data)
	expect_message("set_data_buffer_gpu() was given a position_offset of -4")
	expect_message("the buffer is smaller than the 48 bytes")
	expect_message("was given 4194305 particles. Give it from 0 to 4194304")
	expect_message("an RID that is freed, or no storage buffer")
	# Godot can only be asked about a buffer by using it, and logs each use that fails.
	expect_message("Size is larger than the source buffer")
	expect_message("Storage buffer supplied (binding: 0) is invalid", 2)
	check_eq(liquid.set_data_buffer_gpu(buffer, 2, 16, -4), ERR_INVALID_PARAMETER)
	check_eq(liquid.set_data_buffer_gpu(buffer, 3), ERR_INVALID_PARAMETER)
	check_eq(liquid.set_data_buffer_gpu(buffer, 4194305), ERR_INVALID_PARAMETER)
	device.free_rid(buffer)
	for no_buffer: RID in [buffer, RID(), camera.get_camera_rid()]:
		check_eq(liquid.set_data_buffer_gpu(no_buffer, 1), ERR_INVALID_PARAMETER)
	check_eq(liquid.particle_count, 3)
	check_eq(await _drawn(), [true, true, true])


func test_a_buffer_that_is_freed_in_use_draws_nothing_and_says_so_once() -> void:
	stage([], DARK)
	var buffer := _buffer(_packed(POINTS))
	liquid.set_data_buffer_gpu(buffer, 3)
	check_eq(await _drawn(), [true, true, true])
	expect_message("a buffer that has since been freed")
	RenderingServer.get_rendering_device().free_rid(buffer)
	for _frame: int in 3:
		check_eq(await _drawn(), [false, false, false])
	check_eq(liquid.particle_count, 0)
	liquid.set_points(POINTS)
	check_eq(await _drawn(), [true, true, true])


func test_a_growing_count_does_not_wait_for_the_gpu() -> void:
	stage([], DARK)
	var buffer := _buffer(_packed(POINTS))
	var answers := []
	# Any wait for the GPU delivers this at once.
	RenderingServer.get_rendering_device().buffer_get_data_async(buffer, answers.append)
	for count: int in [1, 2, 3]:
		check_eq(liquid.set_data_buffer_gpu(buffer, count), OK)
	check_eq(answers.size(), 0)
	check_eq(await _drawn(), [true, true, true])
	liquid.particle_count = 0
	RenderingServer.get_rendering_device().free_rid(buffer)


func test_checking_a_buffer_does_not_mute_other_threads() -> void:
	stage([], DARK)
	var buffer := RenderingServer.get_rendering_device().storage_buffer_create(16 * 500)
	var seen := {"done": false, "muted": false}
	var watcher := Thread.new()
	watcher.start(
		func() -> void:
			while not seen.done:
				seen.muted = seen.muted or not Engine.print_error_messages
	)
	for count: int in 500:
		liquid.set_data_buffer_gpu(buffer, count + 1)
	seen.done = true
	watcher.wait_to_finish()
	check(not seen.muted)
	liquid.particle_count = 0
	RenderingServer.get_rendering_device().free_rid(buffer)


func test_the_profiler_counts_a_liquids_passes() -> void:
	stage(POINTS, DARK)
	await frames(3)
	check_greater(FluidProfiler.get_dispatch_count(), 3)
	liquid.hide()
	await frames(3)
	check_eq(FluidProfiler.get_dispatch_count(), 0)


func test_a_texture_that_is_no_cubemap_is_refused() -> void:
	stage(POINTS)
	expect_message("environment_map cannot be a Texture2DArray")
	liquid.environment_map = Texture2DArray.new()
	check_eq(liquid.environment_map, null)


func _drawn() -> Array:
	var image := await picture()
	return POINTS.map(func(point: Vector3) -> bool: return color_at(image, point).r < 0.5)


## The rest of each particle is NaN.
func _packed(points: Array, stride: int = 16, offset: int = 0) -> PackedFloat32Array:
	var data := PackedFloat32Array()
	data.resize(points.size() * stride >> 2)
	data.fill(NAN)
	for index: int in points.size():
		for axis: int in 3:
			data[((index * stride + offset) >> 2) + axis] = points[index][axis]
	return data


func _buffer(data: PackedFloat32Array) -> RID:
	return RenderingServer.get_rendering_device().storage_buffer_create(4 * data.size(), data.to_byte_array())
