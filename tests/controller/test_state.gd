extends FluidTest
## A fluid is run ahead, saved, restored and shifted, and goes on as it would have.
## launch: default
## launch: --rendering-method gl_compatibility
## launch: --render-thread separate

const SAVED: String = "res://compatibility/saved/0.2/%s.state"
const FILE: String = "user://state.res"


func test_preprocess_and_advance_give_the_frames_that_they_skip() -> void:
	var played := _torch()
	await frames(19)
	var ahead := _torch({"preprocess": 19.0 / 60.0, "use_deferred_init": true})
	var advanced := _torch()
	advanced.controller.advance(19.0 / 60.0)
	check_less(advanced.ink().difference(played.ink()), 0.01, "at once")
	await frames(1)
	check_less(ahead.ink().difference(played.ink()), 0.01, "in the first frame")
	check_less(advanced.ink().difference(played.ink()), 0.01, "a frame later")


func test_a_game_can_step_a_paused_fluid_itself() -> void:
	var played := _torch()
	var stepped := _torch({"simulation_active": false})
	for frame: int in 12:
		for rig: Rig in [played, stepped]:
			rig.brush.position.x = frame
		stepped.controller.advance(1.0 / 60.0)
		await frames(1)
	check_less(stepped.ink().difference(played.ink()), 0.01)


func test_advance_runs_out_a_brushs_duration_and_refuses_too_much() -> void:
	var rig := _torch()
	rig.brush.duration = 0.2
	expect_message("advance()'s seconds cannot be", 2)
	for bad: float in [NAN, 31.0]:
		rig.controller.advance(bad)
	check(rig.brush.emitting)
	rig.controller.advance(0.25)
	check(not rig.brush.emitting)


func test_a_state_goes_on_as_its_original_also_from_and_into_a_batch() -> void:
	for others: int in [0, 9]:
		range(others).map(func(_index: int) -> Rig: return _torch())
		var original := _torch()
		await frames(20)
		check_eq(ResourceSaver.save(original.controller.get_state(), FILE), OK)
		var restored := _torch({"preprocess": 2.0, "seed": 0})
		var state := ResourceLoader.load(FILE, "", ResourceLoader.CACHE_MODE_IGNORE)
		check_eq(restored.controller.set_state(state), OK)
		check_eq(restored.ink().difference(original.ink()), 0.0, "at once")
		await frames(15)
		check_less(restored.ink().difference(original.ink()), 0.1, "among %d" % others)
	DirAccess.remove_absolute(FILE)


func test_a_state_of_another_run_goes_on_as_it_did_there() -> void:
	var loaded := _torch()
	check_eq(loaded.controller.set_state(_fixture("torch")), OK)
	await frames(15)
	var expected := _torch()
	check_eq(expected.controller.set_state(_fixture("torch_15_frames_later")), OK)
	check_greater(expected.ink().total, 100.0)
	var difference := loaded.ink().difference(expected.ink())
	check_less(difference, 0.1)
	note("differs by %.4f" % difference)


func test_a_state_is_kept_outside_the_tree_and_fits_any_resolution() -> void:
	var original := _torch()
	original.controller.set_state(_fixture("torch"))
	var room := Node2D.new()
	var finer := Rig.new(room, {"texture_size": Vector2i(96, 128), "sim_area_size": Vector2(48, 64)})
	finer.controller.simulation_active = false
	finer.controller.set_state(_fixture("torch"))
	check_eq(finer.controller.get_state().data, original.controller.get_state().data)
	var expected := original.ink()
	original.free()
	add_child(room)
	check_greater(Ink.seen(await screenshot()).total, 10.0, "it shows in a pause")
	check_eq(finer.ink().size, Vector2i(96, 128))
	check_near(finer.ink().total / expected.total, 1.0, 0.02)
	check_near(finer.ink().centroid, expected.centroid, 0.3)
	check_eq(finer.controller.set_state(Rig.new(self).controller.get_state()), OK)
	check_eq(finer.ink().total, 0.0, "the state of a sleeping one")


func test_a_damaged_or_foreign_state_is_refused_and_changes_nothing() -> void:
	var rig := _torch()
	await frames(5)
	var good := rig.controller.get_state().data
	var later := good.duplicate()
	later[8] += 1
	var cases := [
		[null, ERR_INVALID_PARAMETER],
		[Gradient.new(), ERR_INVALID_PARAMETER],
		[FluidState.new(), ERR_FILE_UNRECOGNIZED],
		[_state("A poem, which is no state.".to_utf8_buffer()), ERR_FILE_UNRECOGNIZED],
		[_state(later), ERR_FILE_UNRECOGNIZED],
		[_fixture("stain"), ERR_INVALID_DATA],
	]
	for _index: int in 40:
		var flipped := good.duplicate()
		flipped[rng.randi_range(10, good.size() - 1)] ^= 1 << rng.randi_range(0, 7)
		cases.append([_state(flipped), ERR_FILE_CORRUPT])
		cases.append([_state(good.slice(0, rng.randi_range(8, good.size() - 1))), ERR_FILE_CORRUPT])
	expect_message("set_state()'s state", 5)
	for case: Array in cases:
		check_eq(rig.controller.set_state(case[0]), case[1])
	check(rig.controller.get_state().data == good)


func test_shifting_the_origin_changes_nothing_that_is_seen() -> void:
	for settings: Dictionary in [{}, {"world_space": true}]:
		var rigs := [_torch(settings), _torch(settings)]
		for index: int in 2:
			rigs[index].controller.collision_mask = 2 << index
			var wall: Node = rigs[index].add_named(FluidObstacleNode.new(), "Wall", {"collision_layer": 2 << index})
			wall.add_child(Rig.configure(CollisionShape2D.new(), {"shape": Rig.circle(4)}))
		for offset: Vector2 in [Vector2(-4096, 1000), Vector2(12, 0)]:
			await frames(6)
			rigs[1].position += offset
			rigs[1].controller.shift_origin(offset)
		await frames(6)
		check_less(rigs[1].ink().difference(rigs[0].ink()), 0.05, str(settings))
		for rig: Rig in rigs:
			rig.free()


func _torch(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, settings.merged({"texture_size": Vector2i(48, 64), "seed": 5}))
	rig.add_brush({"position": Vector2(0, 20), "input_radius": 0.12})
	Rig.configure(rig.controller, {"turbulence": 1.0, "cooling": 4.0})
	Rig.configure(rig.brush, {"fuel": 1.0, "temperature": 1.0, "flicker": 0.5})
	return rig


func _state(data: PackedByteArray) -> FluidState:
	return Rig.configure(FluidState.new(), {"data": data})


func _fixture(file: String) -> FluidState:
	return _state(FileAccess.get_file_as_bytes(SAVED % file))
