extends ParticleTest
## Playing, pausing, finishing and freeing, and what the properties refuse.


func test_the_defaults_are_those_of_the_docs() -> void:
	var defaults := {
		"max_particles": 1000,
		"blend_mode": VfxParticleEmitter3D.BLEND_MODE_TRANSLUCENT,
		"flipbook_tiles": Vector2i.ONE,
		"emission_rate": 100.0,
		"shape": VfxParticleEmitter3D.SHAPE_POINT,
		"shape_size": Vector3.ONE,
		"cone_angle": 30.0,
		"looping": true,
		"duration": 0.0,
		"lifetime": Vector2(1, 3),
		"velocity_min": Vector3(0, 5, 0),
		"velocity_max": Vector3(0, 10, 0),
		"start_size": Vector2(0.1, 0.3),
		"end_size": Vector2(0.01, 0.05),
		"start_color": Color.WHITE,
		"end_color": Color.TRANSPARENT,
		"start_rotation": Vector2(0, TAU),
		"angular_velocity": Vector2(-1, 1),
		"gravity": Vector3(0, -9.8, 0),
		"damping": 0.0,
		"mesh_scale": 1.0,
	}
	for property: String in defaults:
		check_eq(
			ClassDB.class_get_property_default_value("VfxParticleEmitter3D", property), defaults[property]
		)


func test_play_pause_and_stop() -> void:
	play(launched(Vector3.UP, {"emission_rate": 60.0}))
	system.stop()
	await frames(2)
	check_eq([system.is_playing(), system.get_active_count()], [false, 0])
	system.play()
	await frames(5)
	system.pause()
	var frozen := emitter.get_particle_positions()
	await frames(3)
	check_eq(
		[system.is_playing(), system.is_paused(), emitter.get_particle_positions()], [true, true, frozen]
	)
	check_eq(FluidProfiler.get_dispatch_count(), 0, "a pause is free")
	system.pause()
	await frames(2)
	system.play()
	await frames(1)
	check_eq(emitter.get_particle_positions().size(), 8, "play() does not restart it")
	system.stop()
	check_eq([system.get_active_count(), emitter.get_elapsed_time()], [0, 0.0])


func test_it_obeys_the_trees_pause_and_the_time_scale() -> void:
	process_mode = Node.PROCESS_MODE_PAUSABLE
	await settle_at(120.0)
	var pausable := play()
	var always := play({}, {"process_mode": Node.PROCESS_MODE_ALWAYS})
	await frames(6)
	get_tree().paused = true
	await frames(6)
	check_near(pausable.get_elapsed_time(), 0.05, 1e-6)
	check_near(always.get_elapsed_time(), 0.1, 1e-6)
	check_eq([pausable.get_particle_positions().size(), always.get_particle_positions().size()], [5, 10])


func test_finished_follows_the_last_particle_of_all_emitters() -> void:
	await settle_at(20.0)
	play(burst(3, {"lifetime": Vector2(0.1, 0.1)}))
	# One particle, which dies well before the longest life.
	add_emitter(burst(1, {"lifetime": Vector2(0.5, 1.5), "seed": 2}))
	var ends := []
	system.finished.connect(func() -> void: ends.append(system.is_playing()))
	var empty_frames := 0
	for frame: int in 34:
		await frames(1)
		var is_empty := emitter.get_particle_positions().is_empty()
		check(is_empty or ends.is_empty(), "not before")
		empty_frames += int(is_empty and ends.is_empty())
	check_eq(ends, [false])
	check_less(empty_frames, 4)
	check(emitter.is_finished(), "afterwards")


func test_it_goes_on_while_godot_draws_nothing() -> void:
	play({"emission_rate": 60.0})
	await frames(2)
	RenderingServer.render_loop_enabled = false
	for _frame: int in 10:
		await get_tree().process_frame
	RenderingServer.render_loop_enabled = true
	await frames(2)
	check_near(emitter.get_particle_positions().size(), 13, 1.0)


func test_a_handler_of_finished_may_replay_or_free_the_system() -> void:
	play(burst(5, {"lifetime": Vector2(0.03, 0.03)}))
	var rounds := []
	system.finished.connect(
		func() -> void:
			rounds.append(1)
			if rounds.size() < 3:
				system.play()
			else:
				system.queue_free()
	)
	await frames(10)
	check_eq([rounds.size(), is_instance_valid(system)], [3, false])


func test_settings_change_without_a_restart() -> void:
	play({"emission_rate": 600.0, "shape": VfxParticleEmitter3D.SHAPE_BOX, "blend_mode": 0})
	await frames(3)
	var before := emitter.get_particle_positions()
	Rig.configure(emitter, {"emission_rate": 1200.0, "shape": 0, "max_particles": 5000, "texture": white()})
	await frames(2)
	var after := emitter.get_particle_positions()
	check_eq([after.slice(0, 30), after.count(Vector3.ZERO)], [before, 40])
	emitter.max_particles = 10
	await frames(1)
	check_eq(emitter.get_particle_positions(), before.slice(0, 10))


func test_a_reparented_system_keeps_its_particles() -> void:
	play(speck(2.0, Color.WHITE))
	await frames(1)
	view.remove_child(system)
	await frames(1)
	check_near(shown().r, 0.0, 0.01, "out of the tree")
	view.add_child(system)
	await frames(1)
	check_near(shown().r, 1.0, 0.02, "back in it")


func test_many_emitters_share_a_frame_and_give_all_memory_back() -> void:
	var usage := []
	for _round: int in 3:
		play(burst(1), {"autoplay": true})
		for count: int in range(2, 71):
			add_emitter(burst(count))
		await frames(4)
		check_eq(system.get_emitters().map(func(it: Node) -> int: return it.get_active_count()), range(1, 71))
		check_eq(FluidProfiler.get_dispatch_count(), 70, "one each")
		system.stop()
		await frames(3)
		usage.append(Usage.exact())
		system.free()
	check_eq(usage[2], usage[1])


func test_random_changes_to_the_tree_leave_true_counts() -> void:
	var systems := []
	var emitters := []
	for _system: int in 3:
		emitters.append_array([play({"emission_rate": 600.0}), add_emitter({"emission_rate": 600.0})])
		systems.append(system)
	for _frame: int in 1000 if is_long_run() else 30:
		for _operation: int in 3:
			system = systems[rng.randi() % 3]
			var index := rng.randi() % 6
			match rng.randi() % 8:
				0:
					system.call(["play", "pause", "stop"][rng.randi() % 3])
				1:
					emitters[index].reparent(system)
				2:
					emitters[index].free()
					emitters[index] = add_emitter({"emission_rate": 600.0})
				3:
					system.visible = rng.randf() < 0.7
				4:
					emitters[index].mesh = QuadMesh.new() if rng.randf() < 0.5 else null
				5:
					emitters[index].texture = white() if rng.randf() < 0.5 else null
				6:
					view.remove_child(system)
					view.add_child(system)
				7:
					emitters[index].max_particles = rng.randi_range(1000, 1100)
		await frames(1)
	for each: VfxParticleSystem3D in systems:
		each.show()
		each.play()
	await frames(1)
	for each: VfxParticleEmitter3D in emitters:
		var expected := minf(600.0 * each.get_elapsed_time(), each.max_particles)
		check_near(each.get_particle_positions().size(), expected, 0.5 if expected < 1000.0 else 100.0)


func test_bad_values_are_refused_once() -> void:
	play()
	var refused := {
		"max_particles": [-100_000, 3_000_000],
		"emission_rate": [-1000.0, NAN, INF],
		"duration": [-5.0],
		"damping": [-5.0],
		"shape": [7],
		"blend_mode": [-1],
		"shape_size": [Vector3(1, -1, 1), Vector3(NAN, 1, 1)],
		"cone_angle": [120.0, -30.0],
		"lifetime": [Vector2(-1, 1), Vector2(2, 1), Vector2(1, INF)],
		"start_size": [Vector2(2, 1), Vector2(-1, 1)],
		"angular_velocity": [Vector2(1, -1)],
		"velocity_max": [Vector3.INF],
		"gravity": [Vector3(0, NAN, 0)],
		"start_color": [Color(NAN, 0, 0)],
		"mesh_scale": [-5.0],
		"flipbook_tiles": [Vector2i(0, 1)],
		"flow_plane_size": [Vector2(-1, 1)],
	}
	for property: String in refused:
		expect_message('": %s cannot be' % property, refused[property].size())
		var good: Variant = emitter.get(property)
		for value: Variant in refused[property] + refused[property]:
			emitter.set(property, value)
			check_eq(emitter.get(property), good, property)
	expect_message("cannot change while the system plays")
	expect_message("custom_bounding_box cannot be")
	system.max_particles = 5
	system.custom_bounding_box = AABB(Vector3.ZERO, -Vector3.ONE)
	check_eq([system.max_particles, system.custom_bounding_box], [10000, AABB()])
	system.stop()
	system.max_particles = 5
	check_eq(system.max_particles, 5)


func test_the_velocities_can_be_set_in_either_order() -> void:
	play()
	emitter.velocity_min = Vector3(1, 20, 0)
	check_eq(emitter.velocity_max, Vector3(1, 20, 0))
	emitter.velocity_max = Vector3(-3, 30, 0)
	check_eq(emitter.velocity_min, Vector3(-3, 20, 0))


func test_extreme_settings_and_a_flat_transform_stay_finite() -> void:
	var extremes := {
		"emission_rate": 1e9, "gravity": Vector3.ONE * 1e6, "damping": 1e4, "lifetime": Vector2(1e-6, 1000)
	}
	play(launched(Vector3.ONE * -1e6, extremes))
	system.scale = Vector3.ZERO
	await frames(3)
	var points := Array(emitter.get_particle_positions())
	check_between(points.size(), 990, 1000)
	check(points.all(func(point: Vector3) -> bool: return point.is_finite()))
