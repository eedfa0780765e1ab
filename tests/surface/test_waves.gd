extends FluidTest
## What makes a surface's waves, where they go, and its time.
## timeout: 200

const STATE := "res://compatibility/saved/0.2/surface.state"
const EAST: Array[Vector3] = [Vector3(1.4, 0, 0), Vector3(3, 0, 0)]


func test_a_ring_spreads_fades_and_then_costs_nothing() -> void:
	var pond := Pond.new(self, {"position": Vector3(0, 2, 0), "damping": 6.0})
	await frames(2)
	check(pond.surface.is_sleeping())
	check_eq(pond.surface.get_height_at(Vector3(1, -9, 0)), 2.0)
	pond.surface.ripple(Vector3(0, 7, 0), 0.4, 0.5)
	await frames(3)
	check_between(pond.surface.get_height_at(Vector3.ZERO), 1.5, 1.75)
	await frames(27)
	check_greater(
		pond.swell(Vector3(1.3, 0, 0), Vector3(1.7, 0, 0)),
		5.0 * pond.swell(Vector3.ZERO, Vector3.RIGHT * 0.4)
	)
	await frames(50)
	check(pond.surface.is_sleeping())
	check_eq([FluidProfiler.get_dispatch_count(), pond.swell(EAST[0], EAST[1])], [0, 0.0])


func test_a_ring_goes_as_far_in_advance_as_in_frames() -> void:
	var ponds := [Pond.new(self), Pond.new(self)]
	for pond: Pond in ponds:
		pond.surface.ripple(Vector3.ZERO, 0.4, 0.5)
	await frames(3)
	ponds[0].process_mode = PROCESS_MODE_DISABLED
	await frames(24)
	ponds[0].process_mode = PROCESS_MODE_INHERIT
	ponds[0].surface.advance(0.4)
	await frames(5)
	for x: float in [0.0, 1.2, 1.6, 2.0]:
		var point := Vector3(x, 0, 0)
		check_near(ponds[0].surface.get_height_at(point), ponds[1].surface.get_height_at(point), 0.005)
	check_greater(ponds[0].swell(EAST[0], EAST[1]), 0.02)


func test_banks_of_every_form_hold_it_and_the_ground_under_a_puddle_is_none() -> void:
	var slope := {"map_width": 2, "map_depth": 2, "map_data": PackedFloat32Array([1, 1, 1, 1])}
	var ponds := {}
	for kind: String in ["nothing", "box", "mesh", "heights", "masked", "ground"]:
		var pond := Pond.new(self)
		ponds[kind] = pond
		var wall := AABB(Vector3(1, -1, -9), Vector3(0.02, 2, 18))
		if kind in ["box", "masked"]:
			pond.add_shaped(FluidObstacle3D.new(), wall, {"collision_layer": 1 if kind == "box" else 2})
		elif kind in ["mesh", "ground"]:
			var block := pond.add_block(
				wall if kind == "mesh" else AABB(Vector3(-9, -1.01, -9), Vector3(18, 1, 18)), Color.RED
			)
			pond.add(FluidObstacle3D.new(), {"source_path": ^".."}, block)
		elif kind == "heights":
			var placed := {"position": Vector3.RIGHT, "scale": Vector3(0.4, 1, 18)}
			placed.shape = Rig.configure(HeightMapShape3D.new(), slope)
			pond.add(CollisionShape3D.new(), placed, pond.add(FluidObstacle3D.new()))
		pond.surface.ripple(Vector3.ZERO, 0.25, 0.2)
		pond.surface.advance(0.6)
	await frames(4)
	for kind: String in ponds:
		check_eq(ponds[kind].swell(EAST[0], EAST[1]) > 0.005, kind in ["nothing", "masked", "ground"], kind)


func test_what_moves_through_it_makes_a_wake_and_what_jumps_makes_none() -> void:
	var region := AABB(Vector3(-2.2, -0.5, -0.2), Vector3(0.4, 1, 0.4))
	var cases := {"obstacle": true, "character": true, "undetected": false, "above": false, "jump": false}
	var ponds := {}
	var movers := {}
	for kind: String in cases:
		ponds[kind] = Pond.new(self, {"detect_bodies": kind != "undetected", "foam": 0.0})
		var node: Node3D = (
			CharacterBody3D.new() if kind in ["character", "undetected"] else FluidObstacle3D.new()
		)
		movers[kind] = ponds[kind].add_shaped(node, region)
	movers.above.position.y = 0.6
	await frames(3)
	movers.jump.position.x += 4.0
	for _frame: int in 20:
		for kind: String in cases.keys().slice(0, -1):
			movers[kind].position.x += 0.05
		await frames(1)
	for kind: String in cases:
		check_eq(ponds[kind].swell(Vector3(-2, 0, 0.6), Vector3(0, 0, 0.6)) > 0.003, cases[kind], kind)
		check_eq(ponds[kind].surface.is_sleeping(), not cases[kind], kind)


func test_bodies_float_by_their_mass_bob_on_waves_and_drift() -> void:
	var pond := Pond.new(self, {"damping": 3.0, "foam": 0.0, "resolution": 32})
	var river := Pond.new(self, {"current": Vector2(0, 0.5), "foam": 0.0, "resolution": 16})
	var flat := {"lock_rotation": true}
	var half := pond.add_crate(0.5, flat.merged({"position": Vector3(-2, 0.8, 0)}))
	var light := pond.add_crate(0.2, flat.merged({"position": Vector3(2, 0, 0)}))
	pond.add(FluidObstacle3D.new(), {"source_path": ^".."}, light)
	var dry := Pond.new(self, {"density": 0.0, "foam": 0.0, "resolution": 16}).add_crate(0.2)
	var stone := pond.add_crate(2.0)
	var beside := pond.add_crate(0.2, {"position": Vector3(4, 0, 0)})
	var drifter := river.add_crate(0.5)
	await frames(35)
	check_greater(pond.swell(Vector3(-3, 0, 0), Vector3(-1, 0, 0)), 0.01, "a splash")
	await frames(145)
	check_near(half.position.y, 0.0, 0.015)
	check_near(light.position.y, 0.15, 0.015)
	check(stone.position.y < -2.0 and beside.position.y < -30.0 and dry.position.y < -30.0)
	check_near(drifter.linear_velocity, Vector3(0, 0, 0.5), 0.15)
	pond.surface.ripple(half.position, 1.2, -0.4)
	await frames(12)
	check_greater(half.position.y, 0.025)


func test_particles_ring_it_and_are_gone() -> void:
	for case: Array in [[0, 1, false], [1, 1, true], [2, 1, true], [2, 2, false]]:
		var pond := Pond.new(self, {"collision_layer": case[1]})
		var system := pond.add(VfxParticleSystem3D.new(), {"position": Vector3(1, 0.5, 0)})
		var drops := {"collision_mode": case[0], "emission_rate": 0.0, "start_size": Vector2(0.4, 0.4)}
		drops.merge({"velocity_min": Vector3(0, -9, 0), "velocity_max": Vector3(0, -9, 0)})
		var emitter := pond.add(VfxParticleEmitter3D.new(), drops, system)
		await frames(1)
		emitter.emit_burst(1)
		await frames(14)
		check_eq(pond.swell(Vector3.ZERO, EAST[1]) > 0.003, case[2])
		check_eq(emitter.get_active_count(), 0 if case[2] else 1)
		pond.free()


func test_its_waves_stay_in_the_world_while_it_follows_or_is_moved() -> void:
	var still := Pond.new(self, {"wave_speed": 1.0})
	var moved := Pond.new(self, {"wave_speed": 1.0})
	var lake := Pond.new(self, {"wave_speed": 1.0, "size": Vector2(9000, 9000), "follow_size": 6.4})
	var player := lake.add(Node3D.new(), {"name": "Player", "position": Vector3(3000, 0, 0)})
	lake.surface.follow_path = ^"../Player"
	await frames(1)
	for pond: Pond in [still, moved, lake]:
		pond.surface.ripple(player.position if pond == lake else Vector3.ZERO, 0.4, 0.3)
	for _frame: int in 20:
		player.position += Vector3(0.07, 0, -0.05)
		moved.surface.position += Vector3(-0.06, 0, 0.08)
		await frames(1)
	moved.surface.position.x += 500.0
	moved.surface.shift_origin(Vector3(500, 0, 0))
	await frames(4)
	for x: float in [-0.7, -0.3, 0.5]:
		var expected := still.surface.get_height_at(Vector3(x, 0, 0))
		check_near(lake.surface.get_height_at(Vector3(3000 + x, 0, 0)), expected, 0.004)
		check_near(moved.surface.get_height_at(Vector3(500 + x, 0, 0)), expected, 0.004)
	check_greater(still.swell(Vector3.ZERO, Vector3.RIGHT), 0.03)


func test_it_fades_by_its_clock() -> void:
	set_fps(30.0)
	var cases := {
		{}: 1.0,
		{"ignore_time_scale": true}: 0.5,
		{"simulation_active": false}: 0.0,
		{"off_screen_mode": 1}: 1.0,
		{"off_screen_mode": 1, "position": Vector3(40, 0, 0)}: 0.0,
	}
	var ponds := cases.keys().map(func(it: Dictionary) -> Pond: return Pond.new(self, it))
	for pond: Pond in ponds:
		pond.render_target_update_mode = SubViewport.UPDATE_DISABLED
		pond.surface.wave_speed = 0.0
		pond.surface.ripple(pond.surface.position, 2.0, -1.0)
		pond.surface.advance(0.01)
		pond.surface.damping = 1.0
	await frames(15)
	get_tree().paused = true
	await frames(4)
	for index: int in ponds.size():
		var surface: FluidSurface3D = ponds[index].surface
		check_near(
			surface.get_height_at(surface.position),
			exp(-0.5 * cases.values()[index]),
			0.045,
			str(cases.keys()[index])
		)


func test_max_fps_leaves_frames_out() -> void:
	Pond.new(self, {"max_fps": 20}).surface.ripple(Vector3.ZERO, 0.3, 0.1)
	await frames(4)
	var counts := []
	for _frame: int in 9:
		await frames(1)
		counts.append(FluidProfiler.get_dispatch_count())
	check_eq(counts.count(0), 6)


func test_a_state_of_another_run_goes_on_alike_at_any_resolution() -> void:
	var ponds := [64, 64, 96].map(func(cells: int) -> Pond: return Pond.new(self, {"resolution": cells}))
	ponds[0].surface.ripple(Vector3.ZERO, 0.5, 0.3)
	ponds[0].surface.add_ink(Vector3.ZERO, 0.5, Color.RED)
	ponds[0].surface.advance(0.2)
	var state: FluidState = Rig.configure(FluidState.new(), {"data": FileAccess.get_file_as_bytes(STATE)})
	for pond: Pond in ponds.slice(1):
		check_eq(pond.surface.set_state(state), OK)
	await frames(18)
	for pond: Pond in ponds.slice(1):
		check_near(pond.swell(EAST[0], EAST[1]) / ponds[0].swell(EAST[0], EAST[1]), 1.0, 0.1)
		pond.surface.damping = 100.0
	await frames(15)
	check(not ponds[2].surface.is_sleeping(), "its ink is left")
	check_eq(ponds[0].surface.set_state(ponds[2].surface.get_state()), OK)


func test_its_waves_outlast_a_new_resolution_and_any_current() -> void:
	var pond := Pond.new(self, {"wave_speed": 0.0})
	pond.surface.ripple(Vector3.ZERO, 2.0, -1.0)
	pond.surface.add_ink(Vector3.ZERO, 1.0, Color.RED)
	await frames(2)
	Rig.configure(pond.surface, {"resolution": 40, "current": Vector2(1000, -1000)})
	await frames(5)
	check_near(pond.surface.get_height_at(Vector3.ZERO), 1.0, 0.05)


func test_water_and_fog_take_nothing_over_from_each_other() -> void:
	var pond := Pond.new(self, {"kind": FluidSurface3D.KIND_FOG, "resolution": 16})
	await frames(2)
	var fog := pond.surface.get_state()
	pond.surface.kind = FluidSurface3D.KIND_WATER
	await frames(1)
	check(pond.surface.is_sleeping(), "no fog is left as foam")
	expect_message("another class or kind")
	check_eq(pond.surface.set_state(fog), ERR_INVALID_DATA)
	pond.surface.kind = FluidSurface3D.KIND_FOG
	check_eq(pond.surface.set_state(fog), OK)


func test_bad_input_gives_one_message_and_loses_nothing() -> void:
	var pond := Pond.new(self, {"wave_speed": 0.0})
	pond.surface.ripple(Vector3.ZERO, 2.0, -1.0)
	for text: String in [
		"resolution cannot be 4096", "ripple()'s radius", "ripple()'s position", "is damaged"
	]:
		expect_message(text)
	for text: String in [
		"add_ink()'s color", "get_height_at()'s position", "follow_path is", "meets over 256"
	]:
		expect_message(text)
	pond.surface.resolution = 4096
	pond.surface.ripple(Vector3.ZERO, -1.0, 1.0)
	pond.surface.ripple(Vector3(NAN, 0, 0), 1.0, 1.0)
	pond.surface.add_ink(Vector3.ZERO, 1.0, Color(INF, 0, 0))
	check_eq(pond.surface.get_height_at(Vector3.INF), 0.0)
	pond.surface.follow_path = ^"Nobody"
	for _index: int in 5000:
		pond.surface.ripple(Vector3(3, 0, 3), 0.01, 100.0)
	await frames(2)
	var cut := pond.surface.get_state()
	cut.data = cut.data.slice(0, -30)
	check_eq(pond.surface.set_state(cut), ERR_FILE_CORRUPT)
	await frames(3)
	check_near(pond.surface.get_height_at(Vector3.ZERO), 1.0, 0.01)
