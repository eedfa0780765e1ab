extends FluidTest
## What a volume's air does: its emitters, its fire, what it meets, and its time.
## timeout: 200

const WHOLE := AABB(Vector3(-2, -2, -2), Vector3(4, 4, 4))
const MIDDLE := AABB(Vector3(-0.3, -0.3, -0.3), Vector3(0.6, 0.6, 0.6))
const STATE := "res://compatibility/saved/0.2/volume.state"


func test_a_burst_ends_fades_and_then_costs_nothing() -> void:
	var room := Room.new(self, {"dissipation": 40.0})
	var heard := []
	check(room.volume.is_sleeping())
	var emitter := room.add_emitter({"duration": 0.05})
	var lost := room.add_emitter({"duration": 0.02, "position": Vector3(90, 0, 0)})
	for node: Node in [emitter, lost, room.volume]:
		node.finished.connect(heard.append.bind(node))
	for _round: int in 2:
		heard.clear()
		await frames(2)
		check(not room.volume.is_sleeping())
		await frames(24)
		check_eq(heard, [lost, emitter, room.volume])
		check(room.volume.is_sleeping() and not emitter.emitting)
		check_eq(FluidProfiler.get_dispatch_count(), 0)
		emitter.restart()
		lost.emitting = true


func test_heat_rises_and_heavy_smoke_sinks_in_a_box_that_is_turned_or_mirrored() -> void:
	var hot := Room.new(self, {"buoyancy": 20.0, "rotation": Vector3(0, 0, 2), "scale": Vector3(-1, 1, 1)})
	var heavy := Room.new(self, {"smoke_weight": 20.0})
	for room: Room in [hot, heavy]:
		room.fill(MIDDLE, {"temperature": 1.0})
	await frames(20)
	check_greater(_across(hot, 0.6), 0.05 + 4.0 * _across(hot, -0.6))
	check_greater(_across(heavy, -0.6), 0.05 + 4.0 * _across(heavy, 0.6))


func test_fuel_lies_cold_until_it_is_lit_and_burns_up_to_a_wall() -> void:
	var room := Room.new(self, {"flame_speed": 8.0, "burn_expansion": 0.0, "burn_rate": 10.0})
	room.add_shaped(FluidObstacle3D.new(), AABB(Vector3(0.25, -2, -2), Vector3(0.25, 4, 4)))
	room.fill(WHOLE, {"smoke": 0.0, "fuel": 1.0})
	await frames(10)
	check_eq(room.volume.get_temperature_at(Vector3.ZERO), 0.0)
	room.fill(AABB(Vector3(-1, -1, -1), Vector3(0.2, 2, 2)), {"smoke": 0.0, "temperature": 1.0})
	await frames(45)
	check_near(room.volume.get_density_at(Vector3(-0.25, 0, 0)), room.volume.burn_smoke, 0.05)
	check_greater(room.volume.get_temperature_at(Vector3(-0.25, 0, 0)), 1.0)
	check_eq(room.volume.get_temperature_at(Vector3(0.8, 0, 0)), 0.0, "behind the wall")


func test_every_shape_leaves_a_trail_without_gaps_and_none_over_a_jump() -> void:
	for shape: int in 3:
		var room := Room.new(self, {"size": Vector3(4, 1, 1), "resolution": 32})
		var mesh: Mesh = Rig.configure(BoxMesh.new(), {"size": Vector3.ONE * 0.3})
		var emitter := room.add_emitter({"shape": shape, "mesh": mesh, "position": Vector3(-1.7, 0, 0)})
		await frames(1)
		emitter.position.x = 0.2
		await frames(4)
		for x: float in [-1.25, -0.75, -0.25]:
			check_greater(room.volume.get_density_at(Vector3(x, 0, 0)), 0.12, "shape %d at %s" % [shape, x])
		room.volume.clear()
		emitter.position.x = -1.7
		await frames(1)
		emitter.position.x = 1.7
		await frames(4)
		check_eq(room.volume.get_density_at(Vector3(0.75, 0, 0)), 0.0)
		room.free()


func test_an_emitter_can_keep_to_its_own_volume() -> void:
	var room := Room.new(self)
	var own: FluidVolume3D = room.add(FluidVolume3D.new(), Room.STILL, room.add(Node3D.new()))
	room.add_emitter({"reach": FluidVolumeEmitter3D.REACH_SIBLINGS}, own)
	await frames(2)
	check(room.volume.is_sleeping() and not own.is_sleeping())
	own.get_child(0).reach = FluidVolumeEmitter3D.REACH_LAYERS
	await frames(2)
	check(not room.volume.is_sleeping())


func test_a_box_that_follows_leaves_its_smoke_in_the_world() -> void:
	for world_space: bool in [true, false]:
		var room := Room.new(self, {"world_space": world_space, "size": Vector3(4, 2, 2), "resolution": 32})
		room.fill(MIDDLE)
		for _frame: int in 5:
			room.volume.position.x += 0.23
			await frames(1)
		await frames(3)
		var places := [Vector3.ZERO, Vector3(1.15, 0, 0)]
		check_greater(room.volume.get_density_at(places[0 if world_space else 1]), 0.15)
		check_less(room.volume.get_density_at(places[1 if world_space else 0]), 0.01)
		room.volume.position.y += 500.0
		room.volume.shift_origin(Vector3(0, 500, 0))
		await frames(4)
		check_greater(
			room.volume.get_density_at(places[0 if world_space else 1] + Vector3(0, 500, 0)), 0.15
		)
		room.free()


func test_a_mesh_and_a_height_map_hold_it_whether_they_rest_or_move() -> void:
	var heights: Shape3D = Rig.configure(HeightMapShape3D.new(), {"map_width": 5, "map_depth": 5})
	for kind: String in ["nothing", "mesh", "moving mesh", "heights"]:
		var room := Room.new(self, {"resolution": 24})
		var floor_node := room.add_block(AABB(Vector3(-3, -0.2, -3), Vector3(6, 0.2, 6)), Color.WHITE)
		if kind == "heights":
			room.add(CollisionShape3D.new(), {"shape": heights}, room.add(FluidObstacle3D.new()))
		elif kind != "nothing":
			room.add(FluidObstacle3D.new(), {"source_path": ^".."}, floor_node)
		room.add_emitter({"position": Vector3(0, 0.5, 0), "velocity": Vector3(0, -12, 0)})
		for _frame: int in 20:
			floor_node.position.x += 0.01 if kind == "moving mesh" else 0.0
			await frames(1)
		check_eq(_across(room, -0.7) > 0.001, kind == "nothing", kind)
		room.free()


func test_a_body_parts_it_and_feels_it_and_a_force_blows_it() -> void:
	var room := Room.new(self, {"resolution": 24, "fire_brightness": 0.0})
	room.fill(WHOLE, {"smoke": 2.0, "temperature": 0.5})
	var body := room.add_shaped(AnimatableBody3D.new(), MIDDLE, {"sync_to_physics": false})
	room.add(FluidObstacle3D.new(), {"source_path": ^".."}, body)
	var sensor: FluidSensor3D = room.add(FluidSensor3D.new(), {"source_path": ^".."}, body)
	var masked: FluidSensor3D = room.add_shaped(FluidSensor3D.new(), MIDDLE, {"collision_mask": 2})
	await frames(5)
	check_near(sensor.get_density(), 2.0, 0.2)
	check_near(sensor.get_temperature(), 0.5, 0.05)
	check_eq(masked.get_density(), 0.0)
	var ahead: FluidSensor3D = room.add_shaped(
		FluidSensor3D.new(), AABB(Vector3(0.7, -0.1, -0.1), MIDDLE.size / 3)
	)
	for _frame: int in 6:
		body.position.x += 0.05
		await frames(1)
	check_greater(ahead.get_velocity().x, 0.5)
	body.free()
	room.add_shaped(FluidForce3D.new(), AABB(Vector3(0.5, -0.3, -0.3), MIDDLE.size), {"force_mode": 1})
	await frames(10)
	check_greater(ahead.get_velocity().y, 0.5)
	room.volume.free()
	await frames(1)
	check_eq([ahead.get_density(), ahead.get_velocity()], [0.0, Vector3.ZERO])


func test_the_smoke_along_a_line_is_its_amount_times_the_metres() -> void:
	var room := Room.new(self, {"resolution": 32, "position": Vector3(0, 0, 0)})
	room.fill(AABB(Vector3(-0.5, -2, -2), Vector3(1, 4, 4)), {"smoke": 1.5})
	await frames(4)
	check_near(room.volume.get_density_along(Vector3(-50, 0, 0), Vector3(900, 0, 0)), 1.5, 0.05)
	check_near(room.volume.get_density_along(Vector3(0, -5, 0), Vector3.ZERO), 1.5, 0.05)
	check_eq(room.volume.get_density_along(Vector3(-5, 3, 0), Vector3(5, 3, 0)), 0.0)
	room.volume.queryable = false
	expect_message("get_density_along() needs queryable")
	check_eq(room.volume.get_density_along(Vector3.ZERO, Vector3.ONE), 0.0)


func test_particles_ride_its_air_and_its_wind() -> void:
	var room := Room.new(self, {"wind": Vector3(0, 0, 0.5)})
	room.add_emitter({"shape": 1, "box_size": Vector3(1, 3, 1), "velocity": Vector3(0, 2, 0.5)})
	room.volume.name = "Air"
	room.volume.advance(0.2)
	var system := room.add(VfxParticleSystem3D.new(), {"autoplay": true})
	var ember := {"looping": false, "duration": 0.01, "gravity": Vector3.ZERO, "flow_grip": 200.0}
	ember.merge(
		{"velocity_min": Vector3.ZERO, "velocity_max": Vector3.ZERO, "flow_volume_path": ^"../../Air"}
	)
	var emitter := room.add(VfxParticleEmitter3D.new(), ember, system)
	await frames(15)
	check_near(emitter.get_particle_positions()[0], 0.24 * Vector3(0, 2, 0.5), 0.08)
	emitter.flow_grip = 0.0
	await frames(6)
	check_near(emitter.get_particle_positions()[0], 0.34 * Vector3(0, 2, 0.5), 0.12, "it flies on")


func test_it_fades_by_its_clock() -> void:
	set_fps(30.0)
	var cases := {
		{}: 1.0,
		{"ignore_time_scale": true}: 0.5,
		{"max_fps": 30}: 1.0,
		{"simulation_active": false}: 0.0,
		{"off_screen_mode": 1}: 1.0,
		{"off_screen_mode": 1, "position": Vector3(0, 0, 9)}: 0.0,
	}
	var rooms := cases.keys().map(func(it: Dictionary) -> Room: return Room.new(self, it))
	for room: Room in rooms:
		room.fill(AABB(-20 * Vector3.ONE, 40 * Vector3.ONE))
		room.volume.dissipation = 1.0
	await frames(15)
	get_tree().paused = true
	await frames(4)
	for index: int in rooms.size():
		var volume: FluidVolume3D = rooms[index].volume
		var expected := exp(-0.5 * cases.values()[index])
		check_near(volume.get_density_at(volume.position), expected, 0.045, str(cases.keys()[index]))


func test_a_long_frame_is_cut_at_the_most_steps() -> void:
	set_fps(16.0)
	var rooms := [1, 2].map(func(most: int) -> Room: return Room.new(self, {"max_steps_per_frame": most}))
	for room: Room in rooms:
		room.fill(WHOLE)
		room.volume.dissipation = 1.0
	await frames(8)
	get_tree().paused = true
	await frames(4)
	check_near(rooms[0].volume.get_density_at(Vector3.ZERO), exp(-8.0 / 28.0), 0.04)
	check_near(rooms[1].volume.get_density_at(Vector3.ZERO), exp(-8.0 / 16.0), 0.04)


func test_max_fps_leaves_frames_out() -> void:
	Room.new(self, {"max_fps": 20}).add_emitter()
	await frames(4)
	var counts := []
	for _frame: int in 9:
		await frames(1)
		counts.append(FluidProfiler.get_dispatch_count())
	check_eq(counts.count(0), 6)


func test_a_seed_repeats_and_a_state_of_another_run_goes_on_alike() -> void:
	var rooms := [1, 1, 2, 1].map(_stirred)
	for room: Room in rooms.slice(0, 3):
		room.fill(MIDDLE, {"temperature": 1.0, "color": Color.RED})
		room.volume.advance(0.15)
	var saved := rooms.map(func(room: Room) -> PackedByteArray: return room.volume.get_state().data)
	check(saved[0] == saved[1] and saved[0] != saved[2])
	var state: FluidState = Rig.configure(FluidState.new(), {"data": FileAccess.get_file_as_bytes(STATE)})
	var finer := _stirred(1)
	finer.volume.resolution = 24
	for room: Room in [rooms[3], finer]:
		check_eq(room.volume.set_state(state), OK)
	rooms[1].volume.detail = FluidVolume3D.DETAIL_HIGH
	for room: Room in rooms + [finer]:
		room.volume.advance(0.15)
	await frames(4)
	for room: Room in [rooms[3], finer, rooms[1]]:
		check_near(_across(room, 0.25) / _across(rooms[0], 0.25), 1.0, 0.15)


func test_bad_input_gives_one_message_and_loses_nothing() -> void:
	var room := Room.new(self)
	room.fill(WHOLE)
	for text: String in ["resolution cannot be 4096", "voxels of smoke", "is damaged", "of another class"]:
		expect_message(text)
	expect_message("mesh is empty")
	expect_message("holds over 64 emitters")
	room.volume.resolution = 4096
	check_eq(room.volume.resolution, 16)
	Rig.configure(room.volume, {"resolution": 256, "detail": 2})
	await frames(2)
	Rig.configure(room.volume, {"resolution": 16, "detail": 1})
	var cut := room.volume.get_state()
	cut.data = cut.data.slice(0, -30)
	check_eq(room.volume.set_state(cut), ERR_FILE_CORRUPT)
	check_eq(room.volume.set_state(room.add(FluidLiquid3D.new()).get_state()), ERR_INVALID_DATA)
	room.add_emitter({"shape": FluidVolumeEmitter3D.SHAPE_MESH})
	for _index: int in 65:
		room.add_emitter()
	await frames(4)
	check_near(room.volume.get_density_at(Vector3(0.5, 0.5, 0.5)), 1.0, 0.01)


func test_presets_apply_whole_and_are_read_back() -> void:
	var folder := "res://addons/fluid_fx/presets/volumes"
	var room := Room.new(self, {"simulation_active": false})
	room.add_emitter()
	check_eq(DirAccess.get_files_at(folder).size(), 7)
	for file: String in DirAccess.get_files_at(folder):
		var preset: FluidVolumePreset = load(folder.path_join(file))
		preset.apply_to(room.volume)
		var back := FluidVolumePreset.from_volume(room.volume)
		for part: String in ["volume_settings", "emitter_settings"]:
			for setting: String in back.get(part):
				check_eq(
					back.get(part)[setting], preset.get(part).get(setting), "%s of %s" % [setting, file]
				)


func _stirred(own_seed: int) -> Room:
	return Room.new(
		self, {"seed": own_seed, "turbulence": 5.0, "buoyancy": 10.0, "simulation_active": false}
	)


## The smoke on three level lines at a height.
func _across(room: Room, height: float) -> float:
	var sum := 0.0
	for z: float in [-0.25, 0.0, 0.25]:
		sum += room.volume.get_density_along(Vector3(-2, height, z), Vector3(2, height, z))
	return sum
