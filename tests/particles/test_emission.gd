extends ParticleTest
## How many particles there are, and where they are born.

const SAMPLES: int = 4000
const SIZE := Vector3(1.0, 2.0, 3.0)


func test_500_a_second_for_2_seconds_are_1000_at_any_frame_rate() -> void:
	view.disable_3d = true
	for fps: float in [30.0, 60.0, 240.0]:
		await settle_at(fps)
		play({"emission_rate": 500.0, "looping": false, "duration": 2.0, "max_particles": 1020})
		await frames(int(2.0 * fps) - 1)
		check(not emitter.is_finished(), "a frame before the end")
		await frames(1)
		check(emitter.is_finished(), "at the end")
		await frames(3)
		check_eq([emitter.get_particle_positions().size(), system.get_active_count()], [1000, 1000], str(fps))
		system.free()


func test_half_a_particle_a_second_is_one_every_two_seconds() -> void:
	await settle_at(4.0)
	play({"emission_rate": 0.5})
	var counts := []
	for _second: int in 6:
		await frames(4)
		counts.append(emitter.get_particle_positions().size())
	check_eq(counts, [0, 1, 1, 2, 2, 3])


func test_the_count_is_exact_and_at_most_three_frames_old() -> void:
	var settings := {"emission_rate": 9000.0, "lifetime": Vector2(0.002, 0.4), "max_particles": 3000}
	var emitters := [play(settings), add_emitter(settings.merged({"max_particles": 900}, true))]
	emitters.append(add_emitter(settings.merged({"blend_mode": 0})))
	var history: Array[Array] = [[], [], []]
	for frame: int in 30:
		await frames(1)
		for index: int in 3:
			# Reading positions waits for the GPU, which would also bring the newest count.
			var count: int = emitters[index].get_active_count()
			history[index].append(emitters[index].get_particle_positions().size())
			check(frame < 3 or count in history[index].slice(-4), "%d in %s" % [count, history[index].slice(-4)])
	check_near(history[0][-1], 9000.0 * 0.201, 90.0, "the rate times the mean life")
	check_between(history[1][-1], 895, 900, "a full emitter")
	check_eq(history[2], history[0], "sorted or not")


func test_a_count_arrives_without_anything_waiting_for_it() -> void:
	# Of a full emitter's early deaths, only the GPU knows.
	play(burst(2000, {"lifetime": Vector2(0.01, 1.0), "max_particles": 500}))
	await frames(30)
	var count := emitter.get_active_count()
	check_near(count, 500 * 0.53, 35.0)
	check_between(count - emitter.get_particle_positions().size(), 0, 45, "three frames of deaths")


func test_solid_shapes_are_filled_evenly() -> void:
	# Each formula maps a point of the shape to three numbers that are then uniform from 0 to 1.
	var turn := func(p: Vector3) -> float: return atan2(p.z, p.x) / TAU + 0.5
	var formulas := {
		VfxParticleEmitter3D.SHAPE_BOX: func(p: Vector3) -> Vector3: return (p + Vector3.ONE) / 2.0,
		VfxParticleEmitter3D.SHAPE_SPHERE:
		func(p: Vector3) -> Vector3: return Vector3(p.length() ** 3, p.normalized().y / 2 + 0.5, turn.call(p)),
		VfxParticleEmitter3D.SHAPE_HEMISPHERE:
		func(p: Vector3) -> Vector3: return Vector3(p.length() ** 3, p.normalized().y, turn.call(p)),
		VfxParticleEmitter3D.SHAPE_CONE:
		func(p: Vector3) -> Vector3:
			var across := Vector2(p.x, p.z * SIZE.z / SIZE.x)
			return Vector3(p.y ** 3, across.length_squared() / p.y ** 2, across.angle() / TAU + 0.5),
	}
	for shape: int in formulas:
		var points := await _born_in(shape, SIZE)
		var shares := points.map(func(p: Vector3) -> Vector3: return formulas[shape].call(p / SIZE))
		for axis: int in 3:
			_check_uniform(shares.map(func(p: Vector3) -> float: return p[axis]), "shape %d, %d" % [shape, axis])


func test_points_discs_and_shells_are_filled_evenly() -> void:
	var points := await _born_in(VfxParticleEmitter3D.SHAPE_POINT, SIZE)
	check_eq(points.count(Vector3.ZERO), SAMPLES, "a point")
	points = await _born_in(VfxParticleEmitter3D.SHAPE_CIRCLE, SIZE)
	check(points.all(func(p: Vector3) -> bool: return p.y == 0.0), "a disc is flat")
	_check_uniform(points.map(func(p: Vector3) -> float: return (p / SIZE).length_squared()), "a disc's radii")
	_check_uniform(points.map(func(p: Vector3) -> float: return atan2(p.z / 3.0, p.x) / TAU + 0.5), "its angles")
	points = await _born_in(VfxParticleEmitter3D.SHAPE_SPHERE_SURFACE, Vector3(2, 2, 2))
	check(points.all(func(p: Vector3) -> bool: return absf(p.length() - 2.0) < 0.002), "on the shell")
	for axis: int in 3:
		_check_uniform(points.map(func(p: Vector3) -> float: return p[axis] / 4.0 + 0.5), "Archimedes' bands")
	# A very flat ellipsoid is two discs. A merely squashed sphere would crowd their rims.
	points = await _born_in(VfxParticleEmitter3D.SHAPE_SPHERE_SURFACE, Vector3(1.0, 0.001, 1.0))
	_check_uniform(points.map(func(p: Vector3) -> float: return p.length_squared()), "a flat ellipsoid")


func test_a_cone_fans_out_evenly_within_its_angle() -> void:
	var settings := launched(Vector3.UP * 60.0, {"cone_angle": 40.0})
	var points := await _born_in(VfxParticleEmitter3D.SHAPE_CONE, Vector3.ZERO, settings)
	var cap := 1.0 - cos(deg_to_rad(40.0))
	_check_uniform(points.map(func(p: Vector3) -> float: return (1.0 - p.normalized().y) / cap), "solid angle")
	check(points.all(func(p: Vector3) -> bool: return absf(p.length() - 0.97) < 0.032), "the speed is kept")


func test_velocities_are_drawn_evenly_on_each_axis() -> void:
	await settle_at(1.0)
	var settings := {"velocity_min": -SIZE, "velocity_max": SIZE}
	var points := await _born_in(VfxParticleEmitter3D.SHAPE_POINT, SIZE, settings)
	for axis: int in 3:
		_check_uniform(points.map(func(p: Vector3) -> float: return (p / SIZE)[axis] / 2.0 + 0.5), str(axis))
	var agreeing := points.filter(func(p: Vector3) -> bool: return p.x * p.y > 0.0).size()
	check_near(agreeing, SAMPLES / 2.0, 110.0, "the axes are independent")


func test_a_seed_repeats_and_no_seed_does_not() -> void:
	var runs := []
	for seed_value: int in [7, 7, 8, 0, 0]:
		runs.append(await _born_in(VfxParticleEmitter3D.SHAPE_BOX, SIZE, {"seed": seed_value}))
	check_eq(runs.map(func(run: Array) -> int: return runs.count(run)), [2, 2, 1, 1, 1])


func _born_in(shape: int, size: Vector3, settings: Dictionary = {}) -> Array:
	play(burst(SAMPLES, {"shape": shape, "shape_size": size, "blend_mode": 0}.merged(settings)))
	await frames(1)
	var points := Array(emitter.get_particle_positions())
	check_eq(points.size(), SAMPLES)
	system.free()
	return points


## Kolmogorov and Smirnov's test, which uniform values fail once in ten thousand.
func _check_uniform(values: Array, what: String) -> void:
	values.sort()
	var gap := 0.0
	for index: int in values.size():
		gap = maxf(gap, absf(values[index] - (index + 0.5) / values.size()))
	check_less(gap, 2.23 / sqrt(values.size()), what)
	check(values[0] > -0.002 and values[-1] < 1.002, what + " is within the shape")
