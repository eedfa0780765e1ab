extends ParticleTest
## Mirrored, unevenly scaled and far-away parents.

const FAR := Vector3(8200.0, -8200.0, 8200.0)
## The gap between two floats out there.
const GAP: float = 1.0 / 1024.0
const MIRRORS: Array[Vector3] = [Vector3(-1, 1, 1), Vector3(1, -1, 1), Vector3(1, 1, -1), Vector3(-1, -1, -1)]


func test_a_mirrored_parent_mirrors_every_shape_and_velocity() -> void:
	view.disable_3d = true
	await settle_at(2.0)
	for shape: int in 7:
		var settings := {
			"shape": shape,
			"shape_size": Vector3(1, 2, 3),
			"velocity_min": Vector3(1, 2, -6),
			"velocity_max": Vector3(2, 4, -5),
			"transform": Transform3D(Basis.from_euler(Vector3(0.3, 0.7, 1.1)), Vector3(1, 2, 3)),
			"blend_mode": 0,
			"mesh": BoxMesh.new() if shape % 2 else null,
		}
		var plain := play(burst(8, settings))
		var mirrored: Array[VfxParticleEmitter3D] = []
		for mirror: Vector3 in MIRRORS:
			mirrored.append(play(burst(8, settings), {"scale": mirror}))
		await frames(1)
		var expected := plain.get_particle_positions()
		for index: int in MIRRORS.size():
			var found := mirrored[index].get_particle_positions()
			var owner_system: VfxParticleSystem3D = mirrored[index].get_parent()
			for nth: int in 8:
				check_near(found[nth], expected[nth] * MIRRORS[index], 1e-4, "shape %d" % shape)
				check(owner_system.get_world_bounding_box().grow(1e-4).has_point(found[nth]), "in bounds")
			owner_system.free()
		plain.get_parent().free()


func test_under_an_uneven_scale_particles_leave_along_the_emitters_axes_at_their_speed() -> void:
	await settle_at(1.0)
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.FORWARD]:
		play(burst(1, launched(axis, {"rotation": Vector3(0.3, 0.7, 1.1)})), {"scale": Vector3(4, 1, -0.5)})
		await frames(1)
		var found := emitter.get_particle_positions()[0]
		check_near(found, (emitter.global_basis * axis).normalized(), 0.002)
		check(system.get_world_bounding_box().grow(1e-4).has_point(found), "in bounds")


func test_a_mirrored_mesh_is_drawn_and_lit_as_a_mesh_instance_is() -> void:
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.4, 0.6, 0.0)
	view.add_child(sun)
	var wedge := PrismMesh.new()
	wedge.left_to_right = 0.0
	wedge.material = StandardMaterial3D.new()
	var settings := {
		"mesh": wedge, "start_rotation": Vector2(0.5, 0.5), "position": Vector3(6.5, 0.2, 0.0), "blend_mode": 0
	}
	# Only the mirrored bounds are in view.
	camera.position.x = 10.0
	for mirror: Vector3 in MIRRORS:
		var place := {"scale": mirror, "position": Vector3(10.0 - 6.0 * mirror.x, 0, 0)}
		play(speck(2.0, Color.WHITE, settings), place)
		await frames(1)
		var ours := view.get_texture().get_image()
		system.stop()
		var godots := MeshInstance3D.new()
		godots.mesh = wedge
		godots.basis = Basis(Vector3.UP, 0.5).scaled(Vector3.ONE * 2.0)
		emitter.add_child(godots)
		await frames(1)
		check_less(_share_unlike(ours, view.get_texture().get_image()), 0.02, str(mirror))
		system.free()


func test_slow_particles_keep_their_speed_and_their_bounds_far_away() -> void:
	view.disable_3d = true
	await settle_at(240.0)
	var slow := launched(Vector3(0.1, -0.05, 0.0), {"gravity": Vector3(0.0, 0.0, 0.4), "damping": 0.5})
	var near := play(burst(1, slow))
	var far: Array[VfxParticleEmitter3D] = [
		play(burst(50, slow), {"position": FAR}),
		play(burst(50, slow.merged({"mesh": BoxMesh.new(), "max_particles": 2000})), {"position": FAR}),
	]
	# This one goes on emitting, but has no room for more than those that it leaves behind.
	var left := play(burst(50, slow).merged({"looping": true}, true), {"position": FAR})
	await frames(1)
	system.position = Vector3.ZERO
	await frames(119)
	var way := near.get_particle_positions()[0]
	for each: VfxParticleEmitter3D in far + [left]:
		var bounds: AABB = each.get_parent().get_world_bounding_box()
		check_eq(each.get_particle_positions().size(), 50)
		for point: Vector3 in each.get_particle_positions():
			check_near(point - FAR, way, 0.1 * way.length() if each == left else GAP)
			check(bounds.has_point(point), "in bounds")


func test_a_trail_stays_where_it_was_laid_while_its_emitter_travels_far() -> void:
	view.disable_3d = true
	var emitters := [play({"emission_rate": 60.0, "blend_mode": 0})]
	emitters.append(add_emitter({"emission_rate": 60.0, "blend_mode": 0, "mesh": BoxMesh.new()}))
	for frame: int in 10:
		system.position = FAR * frame / 9.0
		await frames(1)
	for each: VfxParticleEmitter3D in emitters:
		var trail := each.get_particle_positions()
		for index: int in 10:
			check_near(trail[index], FAR * index / 9.0, 3.0 * GAP)


func test_the_flow_carries_particles_alike_when_mirrored_or_far_away() -> void:
	view.disable_3d = true
	var rig := Rig.new(self, {"auto_sleep_enabled": false, "wind": Vector2(40.0, -20.0), "boundary_mode": 2})
	await settle_at(15.0)
	await frames(6)
	await settle_at(240.0)
	var link := {
		"flow_controller_path": rig.controller.get_path(),
		"flow_plane_size": Vector2(0.64, 0.48),
		"flow_grip": 1000.0,
	}
	var plain := play(burst(1, link))
	var mirrored := play(burst(1, link), {"scale": Vector3(-2, 1, 1)})
	var far := play(burst(1, link), {"position": FAR})
	await frames(40)
	var way := plain.get_particle_positions()[0]
	check_greater(way.length(), 10.0 * GAP, "the wind blows")
	check_near(mirrored.get_particle_positions()[0], way * Vector3(-2, 1, 1), 1e-4, "mirrored")
	check_near(far.get_particle_positions()[0] - FAR, way, GAP, "far away")


func test_the_head_of_a_trail_of_kilometres_is_sorted() -> void:
	view.disable_3d = true
	camera.set_perspective(60.0, 0.05, 100.0)
	camera.position = FAR + Vector3.BACK
	var box := {"shape": VfxParticleEmitter3D.SHAPE_BOX, "shape_size": Vector3.ONE * 0.5}
	play(box.merged({"emission_rate": 6000.0, "max_particles": 2000}))
	await frames(1)
	system.position = FAR
	system.break_trail()
	await frames(1)
	var head := emitter.get_particle_positions().slice(100)
	check_eq(head.size(), 100)
	for index: int in range(1, head.size()):
		var farther := head[index - 1].distance_to(camera.position)
		check_less(head[index].distance_to(camera.position), farther * 1.001)


## The share of the lit pixels in which two pictures differ.
func _share_unlike(one: Image, other: Image) -> float:
	var lit := 0
	var unlike := 0
	for y: int in SIDE:
		for x: int in SIDE:
			lit += int(other.get_pixel(x, y).r > 0.05)
			unlike += int(absf(one.get_pixel(x, y).r - other.get_pixel(x, y).r) > 0.02)
	return float(unlike) / lit
