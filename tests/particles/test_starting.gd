extends ParticleTest
## Bursts from a script, running ahead, starting again, and particles that stay with their emitter.


func test_each_burst_of_a_frame_is_where_the_emitter_stood_and_starts_the_system() -> void:
	play({"looping": false})
	system.stop()
	var places := range(9).map(func(index: int) -> Vector3: return Vector3(index, index % 2, 0))
	for place: Vector3 in places:
		emitter.position = place
		emitter.emit_burst(3)
	await frames(5)
	check_eq(emitter.get_active_count(), 27)
	for place: Vector3 in places:
		check_eq(emitter.get_particle_positions().count(place), 3)


func test_a_burst_adds_to_the_rate_and_keeps_to_the_limits() -> void:
	play({"emission_rate": 60.0, "max_particles": 50})
	emitter.emit_burst(20)
	await frames(10)
	check_eq(emitter.get_particle_positions().size(), 30)
	emitter.emit_burst(2000000)
	expect_message("emit_burst()'s count cannot be -1")
	emitter.emit_burst(-1)
	await frames(1)
	check_eq(emitter.get_particle_positions().size(), 50)
	var stray := VfxParticleEmitter3D.new()
	expect_message("needs the emitter to be a child of a VfxParticleSystem3D")
	stray.emit_burst(1)
	stray.free()


func test_a_duration_of_zero_is_warned_of_once_but_letting_it_die_out_is_not() -> void:
	expect_message("duration is 0, so it emits nothing")
	play({"looping": false})
	await frames(2)
	system.play()
	play()
	await frames(3)
	emitter.looping = false
	await frames(3)
	check(system.is_playing())


func test_preprocess_runs_ahead_at_each_restart() -> void:
	play(launched(Vector3.RIGHT, {"emission_rate": 10.0}), {"preprocess": 3.0})
	for _round: int in 2:
		await frames(3)
		var points := emitter.get_particle_positions()
		check_eq(points.size(), 30)
		check_near(Array(points).max(), Vector3(2.95, 0, 0), 0.001)
		await frames(9)
		system.pause()
		system.restart()


func test_local_particles_go_with_the_emitter_and_still_fall_down() -> void:
	for mesh: Mesh in [null, BoxMesh.new()]:
		play(burst(1, launched(Vector3(4, 0, 0), {"local_coords": true, "mesh": mesh})))
		await frames(15)
		system.pause()
		Rig.configure(
			system,
			{"position": Vector3(0, 0, 500), "rotation": Vector3(0, 0, PI / 2), "scale": Vector3(-2, 2, 2)}
		)
		await frames(1)
		check_near(emitter.get_particle_positions()[0], Vector3(0, -1, 500), 0.01)
		check(system.get_world_bounding_box().has_point(emitter.get_particle_positions()[0]))
		emitter.gravity = Vector3(0, -32, 0)
		system.pause()
		await frames(15)
		check_near(emitter.get_particle_positions()[0], Vector3(0, -3, 500), 0.01)
