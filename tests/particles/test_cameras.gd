extends ParticleTest
## Which camera particles are sorted and culled for, when other viewports show their world.

const CLOUD := {"shape": VfxParticleEmitter3D.SHAPE_BOX}


func test_they_are_sorted_for_the_best_camera_that_sees_them() -> void:
	camera.free()
	var front := _add_camera(Vector3(0, 0, 9))
	var back := _add_camera(Vector3(0, 0, -6))
	var elsewhere := _add_camera(Vector3(3, 0, 0))
	elsewhere.get_viewport().world_3d = World3D.new()
	play(burst(50, CLOUD))
	await _check_sorted_for(back, "the nearer one")
	back.get_viewport().size = Vector2i(4, 4)
	await _check_sorted_for(front, "the larger picture")
	front.rotate_y(PI)
	await _check_sorted_for(back, "the one that looks at them")
	front.rotate_y(PI)
	front.cull_mask = 2
	await _check_sorted_for(back, "the one that shows their layer")
	front.cull_mask = 1
	front.get_viewport().render_target_update_mode = SubViewport.UPDATE_DISABLED
	await _check_sorted_for(back, "the one that is drawn")


func test_their_own_viewport_comes_first_while_it_sees_them() -> void:
	camera.set_perspective(20.0, 0.1, 500.0)
	camera.position.z = 200.0
	var other := _add_camera(Vector3(0, 0, -4))
	play(burst(50, CLOUD))
	await _check_sorted_for(camera, "their own")
	camera.rotate_y(PI)
	await _check_sorted_for(other, "the other")


func test_they_are_culled_only_when_no_camera_sees_them() -> void:
	camera.rotate_y(PI)
	var other := _add_camera(Vector3(0, 0, -4))
	play(CLOUD, {"enable_visibility_culling": true})
	await frames(2)
	check_eq(FluidProfiler.get_dispatch_count(), 1, "seen by the other")
	other.rotate_y(PI)
	await frames(1)
	check_eq(FluidProfiler.get_dispatch_count(), 0, "seen by none")


## It looks at the origin.
func _add_camera(place: Vector3) -> Camera3D:
	var added := Camera3D.new()
	add_view().add_child(added)
	added.look_at_from_position(place, Vector3.ZERO)
	return added


func _check_sorted_for(eye: Camera3D, what: String) -> void:
	await frames(1)
	var distances := Array(emitter.get_particle_positions()).map(eye.position.distance_to)
	var is_in_order := func(index: int) -> bool: return distances[index] < distances[index - 1] * 1.0005
	check(distances.size() == 50 and range(1, 50).all(is_in_order), what)
