extends FluidTest
## Liquids meet obstacles, rigid bodies, forces and sensors.
## validation: off
## timeout: 300

const RIGHT := Rect2(13, 0, 11, 16)


func test_a_gate_holds_it_until_it_is_turned_off() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes)
		var gate := tank.add_shaped("FluidObstacle", Rect2(11.9, -1, 0.2, 18))
		tank.add_shaped("FluidObstacle", Rect2(0, 0, 24, 16), {"collision_layer": 2})
		tank.fill(Rect2(0, 0, 11, 6))
		await frames(70)
		check_eq([tank.area(), tank.area(RIGHT), tank.liquid.is_sleeping()], [66.0, 0.0, true])
		gate.enabled = false
		await frames(25)
		check_greater(tank.area(RIGHT), 10.0)
		tank.free()


func test_every_3d_shape_keeps_its_volume_dry() -> void:
	var corners := PackedVector3Array(BoxMesh.new().get_faces())
	var slope := {"map_width": 2, "map_depth": 2, "map_data": [-0.5, 0.5, -0.5, 0.5]}
	# Each has the share of the unit cube that it takes.
	var shapes := {
		BoxShape3D.new(): 1.0,
		SphereShape3D.new(): PI / 6.0,
		Rig.configure(CapsuleShape3D.new(), {"radius": 0.25, "height": 1.0}): PI * 5.0 / 96.0,
		Rig.configure(CylinderShape3D.new(), {"height": 1.0}): PI / 4.0,
		Rig.configure(ConvexPolygonShape3D.new(), {"points": Array(corners).filter(_is_under_slope)}): 0.5,
		Rig.configure(HeightMapShape3D.new(), slope): 0.5,
		WorldBoundaryShape3D.new(): 0.5,
	}
	for shape: Shape3D in shapes:
		var tank := Tank.new(self, 3, {"size": Vector3.ONE, "cell_size": 0.0625, "position": Vector3.ZERO})
		tank.add("CollisionShape", {"shape": shape}, tank.add("FluidObstacle", {}))
		tank.liquid.fill(AABB(-Vector3.ONE, 2.0 * Vector3.ONE))
		check_near(1.0 - tank.points().size() / 32768.0, shapes[shape], 0.03, shape.get_class())
		tank.free()


func test_a_mesh_is_a_bowl_and_a_tile_map_a_floor() -> void:
	var tank := Tank.new(self, 3)
	var mesh: Mesh = Rig.configure(
		CylinderMesh.new(), {"cap_top": false, "height": 0.6, "radial_segments": 8}
	)
	tank.add("MeshInstance", {"name": "Bowl", "mesh": mesh, "position": tank.place(Vector2(12, 9))})
	tank.add("FluidObstacle", {"source_path": ^"../Bowl"})
	var flat := Tank.new(self, 2)
	var layer: TileMapLayer = Rig.configure(TileMapLayer.new(), {"name": "Map"})
	layer.tile_set = load("res://tank/tiles.tres")
	flat.add_child(layer)
	for x: int in 12:
		layer.set_cell(Vector2i(x, 5), 0, Vector2i.ZERO)
	flat.add("FluidObstacle", {"source_path": ^"../Map"})
	for each: Tank in [tank, flat]:
		each.fill(Rect2(10, 8, 4, 4))
	await frames(30)
	check_eq([tank.area(Rect2(0, 5, 24, 11)), flat.area(Rect2(0, 5.5, 24, 11))], [16.0, 16.0])


func test_a_cup_carries_it() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes)
		var cup := tank.add("FluidObstacle", {"position": tank.place(Vector2(6, 3))})
		for wall: Rect2 in [Rect2(-5, -2, 10, 2), Rect2(-5, 0, 2, 8), Rect2(3, 0, 2, 8)]:
			tank.add_box(cup, wall)
		tank.fill(Rect2(3, 3, 6, 3))
		var tween := cup.create_tween().set_trans(Tween.TRANS_SINE)
		tween.tween_property(cup, ^"position", tank.place(Vector2(17, 7)), 1.5)
		await frames(95)
		check_eq(tank.area(Rect2(13.5, 6.5, 7, 9)), 18.0)
		tank.free()


func test_bodies_float_and_sink_by_their_mass() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes, {"damping": 3.0})
		tank.fill(Rect2(0, 0, 24, 7))
		var bodies := [_body(tank, Rect2(3, 0, 8, 4), 0.5), _body(tank, Rect2(16, 7, 4, 4), 3.0)]
		tank.add_shaped("StaticBody", Rect2(0, -4, 24, 4))
		await frames(300)
		check_near(tank.cells_of(bodies[0].position).y, 7.0, 0.4, "it has risen to half under")
		check_less(bodies[0].linear_velocity.length() / tank.cell, 1.0, "at rest")
		check_near(tank.cells_of(bodies[1].position).y, 2.0, 0.3, "on the floor")
		bodies[0].sleeping = true
		tank.liquid.clear()
		await frames(30)
		check_less(tank.cells_of(bodies[0].position).y, 5.0, "it falls when the liquid is gone")
		tank.free()


func test_a_sleeping_pool_wakes_while_nothing_is_drawn() -> void:
	var tank := Tank.new(self, 2)
	var gate := tank.add_shaped("FluidObstacle", Rect2(11, -1, 2, 18))
	tank.fill(Rect2(0, 0, 11, 6))
	await frames(70)
	check(tank.liquid.is_sleeping())
	RenderingServer.render_loop_enabled = false
	gate.enabled = false
	for _frame: int in 25:
		await get_tree().process_frame
	RenderingServer.render_loop_enabled = true
	check_greater(tank.area(RIGHT), 10.0)


func test_a_force_drives_it_and_a_body_drifts_along() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(
			self,
			axes,
			{
				"boundary_mode": FluidLiquid2D.BOUNDARY_OPEN,
				"gravity": Members.filled(0.0, TYPE_VECTOR2 if axes == 2 else TYPE_VECTOR3)
			}
		)
		var body := _body(tank, Rect2(8, 7, 3, 3), 1.0)
		body.gravity_scale = 0.0
		tank.fill(Rect2(2, 2, 14, 12))
		var push := {"direction_vector": Vector2.RIGHT, "strength": 0.3}
		push = push if axes == 2 else {"direction": Vector3.RIGHT, "strength": 2.94}
		tank.add_shaped("FluidForce", Rect2(-20, -20, 64, 56), push.merged({"force_mode": 1}), 20.0)
		await frames(30)
		check_near(tank.middle().x, 9.0 + 0.5 * 36.75 * 0.25, 1.0)
		check_greater(body.linear_velocity.x / tank.cell, 4.0, "the body")
		tank.free()


func test_a_sensor_feels_it_come_and_go() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes)
		var sensor := tank.add_shaped("FluidSensor", Rect2(8, 2, 4, 8), {}, 0.5)
		var heard := []
		sensor.liquid_entered.connect(heard.append)
		sensor.liquid_exited.connect(heard.push_front)
		tank.fill(Rect2(0, 0, 24, 4))
		await frames(70)
		check_near(sensor.get_submersion(), 0.25, 0.03)
		check_eq([heard, tank.liquid.is_sleeping()], [[tank.liquid], true])
		sensor.position += tank.way(Vector2(0, -2))
		await frames(4)
		check_near(sensor.get_submersion(), 0.5, 0.03, "while the liquid sleeps")
		tank.liquid.free()
		await frames(2)
		check_eq([heard.size(), heard[0], sensor.get_submersion()], [2, null, 0.0])
		tank.free()


func test_a_sensor_reads_its_velocity() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes)
		tank.liquid.gravity *= 0.0
		var speed: Variant = tank.way(Vector2(10, 5))
		tank.add_emitter(Vector2(8, 7), 6.0, {"mode": FluidLiquidEmitter2D.MODE_FILL, "velocity": speed})
		var sensor := tank.add_shaped("FluidSensor", Rect2(7, 6, 3, 3), {}, 0.5)
		await frames(6)
		check_near(sensor.get_velocity(), speed, 0.05 * speed.length())
		tank.free()


func test_a_sensor_just_outside_the_box_gives_the_gpu_nothing_to_read() -> void:
	var tank := Tank.new(self, 2)
	tank.fill(Rect2(0, 0, 24, 4))
	await frames(3)
	var alone := FluidProfiler.get_dispatch_count()
	var sensor := tank.add_shaped("FluidSensor", Rect2(25.5, 2, 4, 8))
	await frames(3)
	check_eq([FluidProfiler.get_dispatch_count(), sensor.get_submersion()], [alone, 0.0])


func test_an_emitter_in_a_wall_a_teleport_and_a_shifted_origin_do_no_harm() -> void:
	for axes: int in [2, 3]:
		var tank := Tank.new(self, axes)
		var block := tank.add_shaped("FluidObstacle", Rect2(1, 9, 6, 6))
		var tap := tank.add_emitter(Vector2(4, 12), 1.5)
		tank.fill(Rect2(0, 0, 24, 4))
		await frames(10)
		check_eq(tank.area(), 96.0, "the emitter")
		tap.free()
		block.position = tank.place(Vector2(18, 2))
		await frames(40)
		check_eq([tank.area(), tank.area(Rect2(0, 9, 24, 7))], [96.0, 0.0], "the teleport")
		check_less(tank.area(Rect2(16, 0, 4, 4)), 0.5, "the buried liquid has come out")
		var before := tank.middle()
		for node: Node in [block, tank.liquid]:
			node.position += tank.way(Vector2(1000, 0))
		tank.liquid.shift_origin(tank.way(Vector2(1000, 0)))
		await frames(3)
		check_near(tank.middle(), before + Vector2(1000, 0), 0.5, "the shift")
		tank.free()


func _is_under_slope(point: Vector3) -> bool:
	return point.y <= point.x


## [param density] is a share of the liquid's.
func _body(tank: Tank, region: Rect2, density: float) -> Node:
	var cells := region.get_area() * (1.0 if tank.is_flat else 0.75 * Tank.DEPTH)
	var mass: float = density * cells * tank.liquid.density * tank.cell ** (2 if tank.is_flat else 3)
	var body := tank.add_shaped("RigidBody", region, {"mass": mass}, 0.75)
	if not tank.is_flat:
		Rig.configure(
			body, {"axis_lock_angular_x": true, "axis_lock_angular_y": true, "axis_lock_linear_z": true}
		)
	tank.add("FluidObstacle", {"source_path": ^".."}, body)
	return body
