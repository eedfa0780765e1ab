extends ParticleTest
## Where particles go: ballistics, moving emitters, bounds, culling and the fluid's flow.

const VELOCITY := Vector3(3.0, 8.0, -1.0)
const GRAVITY := Vector3(0.5, -9.8, 0.0)


func test_a_path_matches_its_formula_at_any_frame_rate() -> void:
	view.disable_3d = true
	for fps: float in [2.0, 30.0, 240.0]:
		await settle_at(fps)
		var emitters := {}
		for damping: float in [0.0, 0.001, 1.5, 200.0]:
			emitters[damping] = play(burst(1, launched(VELOCITY, {"gravity": GRAVITY, "damping": damping})))
		await frames(int(fps / 2.0))
		var time := 0.499
		for damping: float in emitters:
			var coast := (1.0 - exp(-damping * time)) / damping if damping else time
			var fall := (time - coast) / damping if damping else time * time / 2.0
			var found: Vector3 = emitters[damping].get_particle_positions()[0]
			check_near(found, VELOCITY * coast + GRAVITY * fall, 1e-4, "%s fps, damping %s" % [fps, damping])
			emitters[damping].get_parent().free()


func test_a_stream_is_the_same_at_any_frame_rate() -> void:
	var runs: Array[PackedVector3Array] = []
	for fps: float in [4.0, 60.0]:
		await settle_at(fps)
		play(_fountain())
		await frames(int(fps))
		runs.append(emitter.get_particle_positions())
		system.free()
	_check_same(runs[0], runs[1])


func test_particles_stay_in_the_world_and_leave_no_gaps_behind_a_moving_system() -> void:
	play({"emission_rate": 600.0, "blend_mode": 0})
	await frames(1)
	for frame: int in 5:
		system.position.x += 1.0
		await frames(1)
	var trail := emitter.get_particle_positions()
	check_eq(trail.size(), 60)
	for index: int in trail.size():
		check_near(trail[index], Vector3.RIGHT * maxi(index - 9, 0) * 0.1, 1e-4)
	system.position.x = 100.0
	system.break_trail()
	await frames(1)
	check_eq(emitter.get_particle_positions().count(Vector3.RIGHT * 100.0), 10, "after a jump")


func test_births_follow_the_drawn_position_under_physics_interpolation() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 15
	play({"emission_rate": 60.0, "blend_mode": 0})
	var move := func() -> void: system.position.x += 0.4
	get_tree().physics_frame.connect(move)
	await frames(20)
	get_tree().physics_frame.disconnect(move)
	var trail := emitter.get_particle_positions()
	for index: int in range(12, 20):
		check_near(trail[index].x - trail[index - 1].x, 0.1, 0.01)
	# Godot stretches the frames after a change of the tick rate.
	Engine.physics_ticks_per_second = 60
	await frames(20)


func test_rotation_turns_the_shape_and_the_velocity_but_not_gravity() -> void:
	await settle_at(1.0)
	var settings := {
		"shape": VfxParticleEmitter3D.SHAPE_BOX, "shape_size": Vector3(1, 0, 0), "gravity": GRAVITY
	}
	play(burst(100, launched(Vector3.UP * 5.0, settings)))
	system.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0).scaled(Vector3.ONE * 3.0), Vector3.BACK)
	await frames(1)
	var box := _box_of(emitter.get_particle_positions())
	check_near(box.get_center(), Vector3.BACK + Vector3.LEFT * 5.0 + GRAVITY / 2.0, 0.06)
	check_near(box.size, Vector3(0, 2, 0), 0.1)


func test_a_culled_system_does_no_work_and_catches_up() -> void:
	await settle_at(20.0)
	var culled := play(_fountain(), {"enable_visibility_culling": true})
	await frames(4)
	camera.position.x = 100.0
	await frames(14)
	check_eq(FluidProfiler.get_dispatch_count(), 0, "out of view")
	check_near(culled.get_active_count(), 100, 2.0, "the expected count")
	camera.position.x = 0.0
	await frames(2)
	var caught_up := culled.get_particle_positions()
	system.free()
	camera.position.x = 100.0
	play(_fountain())
	await frames(20)
	_check_same(caught_up, emitter.get_particle_positions())


func test_custom_bounds_decide_the_culling() -> void:
	var custom := AABB(Vector3(50, 0, 0), Vector3.ONE)
	play({}, {"enable_visibility_culling": true, "custom_bounding_box": custom})
	await frames(2)
	check_eq([system.get_world_bounding_box(), FluidProfiler.get_dispatch_count()], [custom, 0])
	system.custom_bounding_box = AABB()
	await frames(1)
	check_eq(emitter.get_particle_positions().size(), 5)


func test_random_settings_keep_every_particle_counted_and_in_bounds() -> void:
	view.disable_3d = true
	for trial: int in 200 if is_long_run() else 12:
		await settle_at(rng.randf_range(5.0, 60.0))
		play(_random_settings())
		for frame: int in 12:
			system.position += _random_vector(0.5)
			system.rotate(_random_vector(1.0).normalized(), rng.randf_range(0.0, 1.5))
			if frame % 4 == 3:
				system.scale = _random_vector(3.0)
				emitter.rotation = _random_vector(PI)
				var changes := _random_settings()
				for _change: int in 4:
					var property: String = changes.keys()[rng.randi() % changes.size()]
					emitter.set(property, changes[property])
			await frames(1)
			var points := emitter.get_particle_positions()
			var bounds := system.get_world_bounding_box().grow(1e-4)
			check(
				points.is_empty() or bounds.encloses(_box_of(points)), "trial %d, frame %d" % [trial, frame]
			)
			check_less(points.size(), emitter.max_particles + 1)
		system.pause()
		await frames(3)
		check_eq(emitter.get_active_count(), emitter.get_particle_positions().size(), "trial %d" % trial)
		system.free()


func test_the_flow_carries_particles_over_its_plane() -> void:
	var rig := Rig.new(self, {"auto_sleep_enabled": false, "wind": Vector2(40.0, -20.0), "boundary_mode": 2})
	var plane := Node3D.new()
	plane.scale = Vector3.ONE * 2.0
	plane.rotation.y = PI / 2.0
	view.add_child(plane)
	await settle_at(15.0)
	await frames(10)
	var link := {
		"flow_controller_path": rig.controller.get_path(),
		"flow_plane_path": plane.get_path(),
		"flow_plane_size": Vector2(6.4, 4.8),
		"flow_grip": 1000.0,
	}
	var upright := play(burst(1, link))
	var flat := add_emitter(burst(1, link.merged({"flow_plane_orientation": 1})))
	var outside := add_emitter(burst(1, link.merged({"position": Vector3(0, 5, 0)})))
	var loose := add_emitter(burst(1, link.merged({"flow_grip": 0.0}, true)))
	# A pixel is 0.1 m on the plane, whose right is -Z.
	var way := Vector2.ZERO
	for _frame: int in 6:
		await frames(1)
		var flow := rig.controller.get_velocity_image().get_pixel(20, 20)
		way += Vector2(flow.r, flow.g) * 0.1 / 15.0
	check_greater(way.length(), 0.5, "the wind blows")
	check_near(upright.get_particle_positions()[0], Vector3(0.0, -way.y, -way.x), 0.02 * way.length())
	check_near(flat.get_particle_positions()[0], Vector3(way.y, 0.0, -way.x), 0.02 * way.length())
	check_eq(
		[outside.get_particle_positions()[0], loose.get_particle_positions()[0]],
		[outside.position, Vector3.ZERO]
	)
	check(system.get_world_bounding_box().has_point(flat.get_particle_positions()[0]), "in bounds")

	rig.controller.texture_size = Vector2i(64, 48)
	await frames(2)
	expect_message("flow_controller_path", 4)
	rig.free()
	await frames(1)
	var stranded := upright.get_particle_positions()[0]
	await frames(2)
	check_near(upright.get_particle_positions()[0], stranded, 1e-4, "in still air")


func test_the_flow_is_read_where_each_particle_is() -> void:
	var rig := Rig.new(self)
	rig.controller.splat(Rig.MIDDLE + Vector2(32, -24), 14.0, Color.WHITE, Vector2(100, 0))
	var link := {
		"flow_controller_path": rig.controller.get_path(),
		"flow_plane_path": ^"..",
		"flow_plane_size": Vector2(4, 3),
		"flow_grip": 100.0,
	}
	var corners := [play(burst(1, link.merged({"position": Vector3(1, 0.75, 7)})))]
	for place: Vector3 in [Vector3(-1, 0.75, 0), Vector3(1, -0.75, 0)]:
		corners.append(add_emitter(burst(1, link.merged({"position": place}))))
	await frames(8)
	var ways := corners.map(func(it: Node3D) -> Vector3: return it.get_particle_positions()[0] - it.position)
	check_greater(ways[0].x, 0.05, "at the splat, far from the plane")
	check_less(maxf(ways[1].length(), ways[2].length()), 0.3 * ways[0].x, "in the other corners")


func test_the_flow_is_this_frames_while_a_capture_is_live() -> void:
	var ways: Array[Vector3] = []
	for captures: bool in [false, true]:
		var rig := Rig.new(self, {"auto_sleep_enabled": false})
		if captures:
			var source := Rig.viewport(self, Vector2i(8, 8))
			var shape := FluidBrushNode.SHAPE_GLOBAL_TEXTURE
			rig.add_pen({"brush_shape": shape, "global_texture_viewport_path": source.get_path()})
		var link := {"flow_controller_path": rig.controller.get_path(), "flow_grip": 1000.0}
		var emitter := play(burst(1, link))
		await frames(3)
		rig.controller.splat(Rig.MIDDLE, 20.0, Color.WHITE, Vector2(100, 0))
		await frames(1)
		ways.append(emitter.get_particle_positions()[0])
		system.stop()
		rig.free()
	check_greater(ways[0].x, 0.001, "in the frame of the splat")
	check_near(ways[1], ways[0], 0.05 * ways[0].x, "with a capture")


func _fountain() -> Dictionary:
	return {
		"emission_rate": 200.0,
		"lifetime": Vector2(0.3, 0.7),
		"shape": VfxParticleEmitter3D.SHAPE_SPHERE,
		"velocity_min": -VELOCITY.abs(),
		"velocity_max": VELOCITY.abs(),
		"gravity": GRAVITY,
		"damping": 0.7,
	}


## Both are sorted by depth.
func _check_same(found: PackedVector3Array, expected: PackedVector3Array) -> void:
	check_greater(expected.size(), 80)
	if check_eq(found.size(), expected.size()):
		for index: int in found.size():
			check_near(found[index], expected[index], 1e-3)


func _box_of(points: PackedVector3Array) -> AABB:
	var box := AABB(points[0], Vector3.ZERO)
	for point: Vector3 in points:
		box = box.expand(point)
	return box


func _random_vector(reach: float) -> Vector3:
	return Vector3(rng.randf_range(-1, 1), rng.randf_range(-1, 1), rng.randf_range(-1, 1)) * reach


func _random_settings() -> Dictionary:
	var shortest := rng.randf_range(0.001, 0.5)
	return {
		"max_particles": [1, 300, 1024, 1025, 2500][rng.randi() % 5],
		"emission_rate": 10.0 ** rng.randf_range(1.0, 4.5),
		"lifetime": Vector2(shortest, shortest + rng.randf()),
		"shape": rng.randi() % 7,
		"shape_size": _random_vector(2.0).abs(),
		"cone_angle": rng.randf_range(0.0, 89.0),
		"velocity_min": _random_vector(10.0),
		"velocity_max": _random_vector(10.0),
		"gravity": _random_vector(30.0),
		"damping": [0.0, 1.0, 50.0][rng.randi() % 3],
		"blend_mode": rng.randi() % 3,
		"mesh": BoxMesh.new() if rng.randf() < 0.3 else null,
	}
