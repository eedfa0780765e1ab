extends ParticleTest
## A system that is put somewhere else leaves no particles along the way there.

const STREAM := {"emission_rate": 600.0, "blend_mode": 0}
const THERE := Vector3(8, 0, 0)


func _ready() -> void:
	view.disable_3d = true


func test_one_that_was_switched_off_is_moved_without_a_streak() -> void:
	await _check_every_switch()


func test_nor_does_physics_interpolation_draw_one() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 15
	await _check_every_switch()
	play(STREAM)
	await frames(5)
	system.position = THERE
	system.reset_physics_interpolation()
	await frames(5)
	_check_only_at([Vector3.ZERO, THERE], "after a reset")
	# Godot stretches the frames after a change of the tick rate.
	Engine.physics_ticks_per_second = 60
	await frames(20)


func test_a_burst_that_is_moved_and_made_to_loop_leaves_no_streak() -> void:
	play(STREAM.merged({"looping": false, "duration": 0.01}))
	await frames(1)
	system.position = THERE
	emitter.looping = true
	await frames(1)
	_check_only_at([Vector3.ZERO, THERE])


func test_a_parent_that_flips_leaves_no_streak() -> void:
	play(STREAM.merged({"position": THERE}))
	await frames(2)
	system.scale.x = -1.0
	await frames(2)
	_check_only_at([THERE, -THERE])


func test_jumps_while_hidden_leave_no_streak_when_it_is_shown() -> void:
	play(STREAM, {"visible": false})
	var places := [Vector3.ZERO, THERE, Vector3.UP]
	for place: Vector3 in places:
		system.position = place
		await frames(4)
	system.show()
	await frames(1)
	_check_only_at(places)
	check_eq(emitter.get_particle_positions().size(), 130)


func test_any_count_of_jumps_while_culled_leaves_no_streak() -> void:
	camera.position.y = 100.0
	play(STREAM, {"enable_visibility_culling": true})
	var places := []
	for jump: int in 8:
		places.append(THERE * jump)
		system.position = places[-1]
		system.break_trail()
		await frames(2)
	system.enable_visibility_culling = false
	await frames(1)
	_check_only_at(places)


func test_a_trail_that_was_laid_while_culled_goes_round_its_corner() -> void:
	camera.position.y = 100.0
	var culled := play(STREAM, {"enable_visibility_culling": true})
	var seen := play(STREAM)
	for frame: int in 16:
		for each: Node3D in [culled, seen]:
			each.position += Vector3.RIGHT if frame < 8 else Vector3.FORWARD
		culled.get_parent().enable_visibility_culling = frame < 15
		await frames(1)
	var found := culled.get_particle_positions()
	var expected := seen.get_particle_positions()
	if check_eq(found.size(), 160):
		for index: int in 160:
			check_near(found[index], expected[index], 1e-3)


## Each pair turns the system off and on.
func _switches() -> Dictionary:
	return {
		"rate": [emitter.set.bind("emission_rate", 0.0), emitter.set.bind("emission_rate", 600.0)],
		"pause": [system.pause, system.play],
		"stop": [system.stop, system.play],
		"hide": [system.hide, system.show],
		"hide the emitter": [emitter.hide, emitter.show],
		"leave the tree": [view.remove_child.bind(system), view.add_child.bind(system)],
		"disable":
		[
			system.set_process_mode.bind(PROCESS_MODE_DISABLED),
			system.set_process_mode.bind(PROCESS_MODE_INHERIT),
		],
	}


func _check_every_switch() -> void:
	play(STREAM)
	for way: String in _switches():
		for frames_off: int in [0, 2]:
			system.free()
			play(STREAM)
			await frames(4)
			_switches()[way][0].call()
			await frames(frames_off)
			system.position = THERE
			_switches()[way][1].call()
			await frames(5)
			_check_only_at([Vector3.ZERO, THERE], "%s for %d frames" % [way, frames_off])


## The last of the places must have particles.
func _check_only_at(places: Array, what: String = "") -> void:
	var points := Array(emitter.get_particle_positions())
	var is_stray := func(point: Vector3) -> bool: return not places.any(point.is_equal_approx)
	check_eq(points.filter(is_stray).size(), 0, "strays " + what)
	check(points.any(places[-1].is_equal_approx), "births at the new place " + what)
