extends ParticleTest
## Where Godot has no RenderingDevice, the game goes on without the picture.
## launch: --headless
## launch: --rendering-method gl_compatibility


func test_a_burst_is_counted_and_finishes_on_time() -> void:
	expect_message("shows no particles", 0 if DisplayServer.get_name() == "headless" else 1)
	await settle_at(10.0)
	var ends := []
	for _system: int in 2:
		play(speck(2.0, Color.WHITE, burst(100, {"lifetime": Vector2(0.5, 1.0)})), {"show_particle_bounds": true})
		system.finished.connect(ends.append.bind(1))
	await frames(3)
	check_eq([system.get_active_count(), emitter.get_particle_positions().size()], [100, 0])
	await frames(5)
	check_near(system.get_active_count(), 40, 1.0)
	await frames(1)
	check_eq(ends.size(), 0)
	await frames(2)
	check_eq(ends.size(), 2)
