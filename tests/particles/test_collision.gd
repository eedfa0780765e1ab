extends ParticleTest
## Particles among obstacles and forces, and the sub emitters that their hits set off.
## timeout: 200

const BOUNCING := {"collision_mode": VfxParticleEmitter3D.COLLISION_BOUNCE, "bounce": 0.5, "friction": 0.0}
const DYING := {"collision_mode": VfxParticleEmitter3D.COLLISION_DIE}
const FALLING := {"gravity": Vector3(0, -10, 0), "position": Vector3(0, 1.25, 0)}


func test_no_fast_spark_passes_a_thin_wall_of_any_form() -> void:
	var slab: BoxMesh = Rig.configure(
		BoxMesh.new(), {"size": Vector3(90, 0.1, 90), "subdivide_width": 9, "subdivide_depth": 9}
	)
	var heights := {"map_width": 3, "map_depth": 3}
	var walls := [
		[Rig.configure(BoxShape3D.new(), {"size": slab.size}), Vector3.ONE],
		[Rig.configure(CylinderShape3D.new(), {"radius": 45.0, "height": 0.1}), Vector3.ONE],
		[SphereShape3D.new(), Vector3(90, 0.1, 90)],
		[slab.create_convex_shape(), Vector3.ONE],
		[slab.create_trimesh_shape(), Vector3(-1, 1, 1)],
		[Rig.configure(HeightMapShape3D.new(), heights), Vector3(45, 1, 45)],
		[WorldBoundaryShape3D.new(), Vector3.ONE],
	]
	var spray := {
		"velocity_min": Vector3(-20, -50, -20), "velocity_max": Vector3(20, -50, 20), "position": Vector3.UP
	}
	for wall: Array in walls:
		var obstacle := _obstacle(wall[0], {"scale": wall[1], "rotation": Vector3(0, 0.5, 0)})
		play(
			burst(
				10000, BOUNCING.merged(spray).merged({"gravity": Vector3(0, -500, 0), "bounce": 0.3}, true)
			)
		)
		await frames(10)
		var heights_reached := Array(emitter.get_particle_positions()).map(
			func(it: Vector3) -> float: return it.y
		)
		check_eq(heights_reached.size(), 10000)
		check_between(heights_reached.min(), 0.0, 0.3, str(wall))
		obstacle.free()
		system.free()


func test_none_leaves_a_closed_mesh_through_its_edges_or_corners() -> void:
	_obstacle(Rig.configure(SphereMesh.new(), {"radial_segments": 7, "rings": 3}).create_trimesh_shape())
	var wild := {"velocity_min": -60.0 * Vector3.ONE, "velocity_max": 60.0 * Vector3.ONE, "bounce": 1.0}
	play(burst(5000, wild.merged(BOUNCING)))
	await frames(30)
	check_less(
		Array(emitter.get_particle_positions()).map(func(it: Vector3) -> float: return it.length()).max(),
		0.5
	)


func test_it_bounces_as_high_as_it_should_and_comes_to_rest_at_any_frame_rate() -> void:
	_obstacle(WorldBoundaryShape3D.new())
	for fps: float in [30.0, 120.0]:
		await settle_at(fps)
		play(
			speck(
				0.4, Color.WHITE, BOUNCING.merged(FALLING).merged({"position": Vector3(0, 1.35, 0)}, true)
			)
		)
		await frames(roundi(0.75 * fps))
		check_near(emitter.get_particle_positions()[0].y, 0.1 + 1.25 / 4.0, 0.02, "at %s" % fps)
		await frames(roundi(fps))
		check_near(emitter.get_particle_positions()[0].y, 0.1, 0.002)
		check(system.get_world_bounding_box().has_point(emitter.get_particle_positions()[0]))
		system.free()


func test_friction_stops_it_as_coulomb_says_over_a_seam() -> void:
	for x: float in [-4.5, 5.5]:
		_obstacle(
			Rig.configure(BoxShape3D.new(), {"size": Vector3(10, 1, 10)}), {"position": Vector3(x, -0.5, 0)}
		)
	var sliding := FALLING.merged({"position": Vector3(0, 0.051, 0), "friction": 0.5}, true).merged(
		BOUNCING
	)
	play(speck(0.2, Color.WHITE, launched(Vector3(4, 0, 0), sliding)))
	await frames(60)
	check_near(emitter.get_particle_positions()[0], Vector3(1.6, 0.05, 0), 0.06)


func test_a_fast_obstacle_strikes_what_rests_and_one_that_jumps_does_not() -> void:
	var bat := _obstacle(
		Rig.configure(BoxShape3D.new(), {"size": Vector3(0.05, 2, 2)}), {"position": Vector3(5, 0, 0)}
	)
	play(burst(1, BOUNCING))
	await frames(2)
	bat.position.x = -0.3
	await frames(2)
	check_eq(emitter.get_particle_positions()[0], Vector3.ZERO)
	bat.position.x = 0.3
	await frames(1)
	var struck := emitter.get_particle_positions()[0].x
	check_greater(struck, 0.325)
	await frames(1)
	check_near(emitter.get_particle_positions()[0].x - struck, 1.5 * 0.6, 0.01)


func test_it_dies_on_its_own_layers_and_is_let_out_of_what_it_is_born_in() -> void:
	_obstacle(WorldBoundaryShape3D.new(), {"collision_layer": 2})
	_obstacle(SphereShape3D.new(), {"position": FALLING.position, "collision_layer": 3})
	for count: int in [10, 3000]:
		for blend_mode: int in [0, 2]:
			var settings := launched(
				Vector3(0, -20, 0), DYING.merged(FALLING).merged({"blend_mode": blend_mode})
			)
			var passing := play(burst(count, settings))
			play(burst(count, settings.merged({"collision_mask": 2})))
			await frames(2)
			check_eq(emitter.get_particle_positions().size(), count)
			await frames(2)
			check_eq(
				[emitter.get_particle_positions().size(), passing.get_particle_positions().size()],
				[0, count]
			)
			await frames(4)
			check(not system.is_playing())


func test_a_sub_emitter_fires_at_each_hit_and_away_from_it() -> void:
	_obstacle(WorldBoundaryShape3D.new(), {"position": Vector3(1, 0, 0), "rotation": Vector3(0, 0, PI / 2)})
	var firing := {"sub_emitter_path": ^"../Chips", "sub_emitter_amount": 3}
	play(burst(7, launched(Vector3(20, 0, 4), DYING.merged(firing))))
	var chips := add_emitter(launched(Vector3.UP, {"name": "Chips", "position": Vector3(0, 9, 0)}))
	await frames(18)
	check_eq(chips.get_active_count(), 21)
	check_near(chips.get_particle_positions()[0], Vector3(0.8, 0, 0.2), 0.04)
	check(system.get_world_bounding_box().grow(0.001).has_point(chips.get_particle_positions()[0]))


func test_a_chain_fires_at_each_death_and_the_system_waits_for_the_last() -> void:
	var brief := {"lifetime": Vector2(0.1, 0.1), "sub_emitter_mode": VfxParticleEmitter3D.SUB_EMITTER_DEATH}
	play(burst(2, launched(Vector3(0, 10, 0), brief.merged({"sub_emitter_path": ^"../Stars"}))))
	add_emitter(brief.merged({"name": "Stars", "sub_emitter_path": ^"../Ash", "sub_emitter_amount": 5}))
	var ash := add_emitter({"name": "Ash", "lifetime": Vector2(0.2, 0.2)})
	await frames(24)
	check_eq(ash.get_active_count(), 2 * 4 * 5)
	check_near(ash.get_particle_positions()[0], Vector3.UP, 0.02)
	await frames(14)
	check(not system.is_playing())


func test_a_sub_emitter_that_is_unfit_gives_one_message() -> void:
	for path: NodePath in [^".", ^"../Nobody"]:
		expect_message('sub_emitter_path is "%s"' % path)
		play({"sub_emitter_path": path})
		await frames(6)
		check_greater(emitter.get_active_count(), 0)


func test_a_force_pushes_those_on_its_layers_within_their_bounds() -> void:
	var force: Node3D = Rig.configure(
		FluidForce3D.new(), {"force_mode": 1, "direction": Vector3.RIGHT, "strength": 8.0}
	)
	force.add_child(
		Rig.configure(CollisionShape3D.new(), {"shape": SphereShape3D.new(), "scale": 20 * Vector3.ONE})
	)
	view.add_child(force)
	var deaf := play(burst(1, {"collision_layer": 2}))
	play(burst(1))
	await frames(30)
	check_near(emitter.get_particle_positions()[0], Vector3.RIGHT, 0.02)
	check(system.get_world_bounding_box().has_point(emitter.get_particle_positions()[0]))
	check_eq(deaf.get_particle_positions()[0], Vector3.ZERO)


func test_turbulence_moves_neighbours_alike_and_keeps_within_the_bounds() -> void:
	var cloud := {
		"turbulence": 10.0, "shape": VfxParticleEmitter3D.SHAPE_BOX, "shape_size": Vector3.ONE * 0.002
	}
	play(burst(50, cloud))
	await frames(30)
	var points := emitter.get_particle_positions()
	check_greater(points[0].length(), 0.15)
	for point: Vector3 in points:
		check(
			(
				point.distance_to(points[0]) < 0.3 * points[0].length()
				and system.get_world_bounding_box().has_point(point)
			)
		)


func test_it_collides_in_local_coordinates_and_far_from_the_origin() -> void:
	var far := Vector3(8000, 0, 0)
	_obstacle(BoxShape3D.new(), {"position": far + Vector3(0, -0.5, 0)})
	for is_local: bool in [false, true]:
		play(
			burst(1, BOUNCING.merged(FALLING).merged({"local_coords": is_local, "bounce": 0.0}, true)),
			{"position": far}
		)
		emitter.rotation.z = 1.0
		await frames(45)
		check_near(emitter.get_particle_positions()[0], far, 0.01)


func _obstacle(shape: Shape3D, settings: Dictionary = {}) -> FluidObstacle3D:
	var obstacle: FluidObstacle3D = Rig.configure(FluidObstacle3D.new(), settings)
	obstacle.add_child(Rig.configure(CollisionShape3D.new(), {"shape": shape}))
	view.add_child(obstacle)
	return obstacle
