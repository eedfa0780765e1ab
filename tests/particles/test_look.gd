extends ParticleTest
## What is drawn: blend modes, order, colours, sizes, flipbooks and meshes.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## launch: --render-thread separate --verbose

const HALF_RED := Color(1.0, 0.0, 0.0, 0.5)
const HALF_GREEN := Color(0.0, 1.0, 0.0, 0.5)


func _ready() -> void:
	# shown() reads the picture back, which waits for a separate render thread.
	allow_messages("Call to texture_2d_get causing RenderingServer synchronizations")


func test_blend_modes_follow_their_formulas() -> void:
	view.msaa_3d = Viewport.MSAA_4X
	play(speck(4.0, Color.BLUE, {"texture": white(), "blend_mode": 0, "position": Vector3.FORWARD}))
	play(speck(1.0, Color.RED, {"texture": white()}))
	var cases: Array[Array] = [
		[VfxParticleEmitter3D.BLEND_MODE_OPAQUE, 0.25, 0.0, Color.RED],
		[VfxParticleEmitter3D.BLEND_MODE_MASKED, 0.45, 0.0, Color.BLUE],
		[VfxParticleEmitter3D.BLEND_MODE_MASKED, 0.55, 0.0, Color.RED],
		[VfxParticleEmitter3D.BLEND_MODE_TRANSLUCENT, 0.25, 0.0, Color(0.25, 0.0, 0.75)],
		[VfxParticleEmitter3D.BLEND_MODE_TRANSLUCENT, 0.25, 1.0, Color(0.25, 0.0, 1.0)],
	]
	for case: Array in cases:
		var color := Color(Color.RED, case[1])
		Rig.configure(
			emitter, {"blend_mode": case[0], "start_color": color, "end_color": color, "additive": case[2]}
		)
		await frames(1)
		check_near(shown(), case[3], 0.02, str(case))
	system.global_alpha = 0.5
	await frames(1)
	check_near(shown(), Color(0.125, 0.0, 1.0), 0.02, "global alpha")
	emitter.layers = 2
	camera.cull_mask = 1
	await frames(1)
	check_near(shown(), Color.BLUE, 0.02, "on another layer")


func test_without_a_texture_it_is_a_soft_disc() -> void:
	play(speck(4.0, Color.WHITE))
	await frames(1)
	var levels := [Vector2.ZERO, Vector2(1, 0), Vector2(0, -1), Vector2(1.6, 1.6)].map(shown)
	for index: int in 4:
		check_near(levels[index].r, [1.0, 0.5, 0.5, 0.0][index], 0.04)


func test_size_colour_and_angle_change_evenly_over_life() -> void:
	await settle_at(4.0)
	var settings := {
		"texture":
		Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(1, 1, 1, float(uv.x > 0.5))),
		"lifetime": Vector2(1, 1),
		"end_size": Vector2(3, 3),
		"end_color": Color.BLUE,
		"angular_velocity": Vector2(PI, PI),
	}
	play(speck(1.0, Color.RED, settings))
	await frames(2)
	# After a quarter turn the picture's right half points up.
	var middle := Color(0.5, 0.0, 0.5).srgb_to_linear()
	for point: Vector2 in [Vector2(-0.9, 0.9), Vector2(0.9, 0.3)]:
		check_near(shown(point), middle, 0.02, str(point))
	for point: Vector2 in [Vector2(0, 1.1), Vector2(1.1, 0.5), Vector2(0, -0.3)]:
		check_near(shown(point), Color.BLACK, 0.02, str(point))
	system.pause()
	emitter.fade_in = 1.0
	await frames(1)
	check_near(shown(Vector2(0, 0.5)).r, middle.r / 2.0, 0.02, "half faded in")


func test_a_flipbook_plays_row_by_row_over_the_life() -> void:
	await settle_at(6.0)
	var colors := [Color.RED, Color.GREEN, Color.BLUE, Color.CYAN, Color.YELLOW, Color.WHITE]
	var sheet := Rig.texture(
		Vector2i(12, 8), func(uv: Vector2) -> Color: return colors[int(uv.y * 2) * 3 + int(uv.x * 3)]
	)
	play(
		speck(
			3.0, Color.WHITE, {"texture": sheet, "flipbook_tiles": Vector2i(3, 2), "lifetime": Vector2(1, 1)}
		)
	)
	for color: Color in colors:
		await frames(1)
		check_near(shown(), color, 0.02)


func test_translucent_particles_are_drawn_from_far_to_near_in_a_steady_order() -> void:
	view.disable_3d = true
	camera.set_perspective(60.0, 0.1, 100.0)
	# One count for each way of sorting.
	for count: int in [3, 1000, 3000, 300_000 if is_long_run() else 34_000]:
		play(burst(count, {"shape": VfxParticleEmitter3D.SHAPE_BOX, "shape_size": Vector3(3, 3, 3)}))
		await frames(1)
		var first := emitter.get_particle_positions()
		await frames(1)
		check(emitter.get_particle_positions() == first, "%d keep their order" % count)
		system.pause()
		camera.position = Vector3(rng.randf_range(-2, 2), 1.0, rng.randf_range(-8, 8))
		await frames(1)
		var points := emitter.get_particle_positions()
		var worst := 0.0
		var nearest := INF
		for point: Vector3 in points:
			var distance := point.distance_to(camera.position)
			worst = maxf(worst, distance / nearest)
			nearest = minf(nearest, distance)
		check_less(worst, 1.0005, "%d are sorted, also in a pause" % count)
		first.sort()
		points.sort()
		check(points.size() == count and points == first, "%d are each drawn once" % count)
		system.free()


func test_emitters_are_drawn_in_tree_order_and_systems_by_distance() -> void:
	var red := play(speck(2.0, HALF_RED, {"texture": white()}))
	add_emitter(speck(2.0, HALF_GREEN, {"texture": white()}))
	await frames(1)
	check_near(shown(), Color(0.25, 0.5, 0.0), 0.02)
	system.move_child(red, 1)
	await frames(1)
	check_near(shown(), Color(0.5, 0.25, 0.0), 0.02)
	play(speck(2.0, Color(0.0, 0.0, 1.0, 0.5), {"texture": white()}))
	for depth: float in [1.0, -1.0]:
		system.position.z = depth
		await frames(1)
		check_near(shown().b, 0.5 if depth > 0.0 else 0.125, 0.02)


func test_a_mesh_is_scaled_spun_and_turned_with_the_system() -> void:
	var bar := BoxMesh.new()
	bar.size = Vector3(0.2, 0.2, 1.0)
	bar.material = _unshaded(Color.WHITE)
	var settings := {
		"mesh": bar, "mesh_scale": 1.5, "start_rotation": Vector2(PI / 2.0, PI / 2.0), "blend_mode": 0
	}
	play(speck(2.0, Color.GREEN, settings))
	await frames(1)
	check(emitter.uses_mesh_renderer())
	_check_shown({Vector2(1.4, 0): Color.GREEN, Vector2(1.6, 0): Color.BLACK, Vector2(0, 0.4): Color.BLACK})
	system.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3(1, 0, 0))
	emitter.material = _unshaded(Color.RED)
	Rig.configure(emitter, {"start_color": Color.WHITE, "end_color": Color.WHITE})
	await frames(1)
	_check_shown({Vector2(0, 1.4): Color.RED, Vector2(1, 0): Color.BLACK})


func test_a_mesh_can_change_under_living_particles() -> void:
	var mesh := ArrayMesh.new()
	play(speck(1.0, Color.WHITE, {"mesh": mesh, "material": _unshaded(Color.WHITE)}))
	await frames(1)
	for side: float in [-1.0, 1.0]:
		var part: PrimitiveMesh = QuadMesh.new() if side < 0.0 else SphereMesh.new()
		var tool := SurfaceTool.new()
		tool.append_from(part, 0, Transform3D(Basis(), Vector3(side, 0, 0)))
		tool.commit(mesh)
		await frames(1)
		_check_shown(
			{Vector2(-1, 0): Color.WHITE, Vector2(1, -0.3): Color.WHITE if side > 0.0 else Color.BLACK}
		)
	emitter.mesh = null
	await frames(1)
	check_greater(shown().r, 0.9, "a billboard again")


func test_a_mesh_without_a_material_is_lit_in_the_particles_colour() -> void:
	var sun := DirectionalLight3D.new()
	view.add_child(sun)
	play(speck(2.0, Color.RED, {"mesh": BoxMesh.new(), "blend_mode": 0}))
	await frames(1)
	var lit := shown()
	check(lit.r > 0.8 and lit.g < 0.1, str(lit))
	Rig.configure(emitter, {"blend_mode": 2, "start_color": HALF_RED, "end_color": HALF_RED})
	await frames(1)
	check_near(shown().r, lit.r / 2.0, 0.03, "translucent")


func test_bounds_are_drawn_on_request_and_a_hidden_system_is_not() -> void:
	var custom := AABB(Vector3.ONE * -1.03, Vector3.ONE * 2.06)
	play(
		speck(1.0, Color.BLUE, {"texture": white()}),
		{"custom_bounding_box": custom, "show_particle_bounds": true}
	)
	await frames(1)
	_check_shown({Vector2(1.03, 0): Color.ORANGE.srgb_to_linear(), Vector2.ZERO: Color.BLUE})
	system.hide()
	await frames(1)
	_check_shown({Vector2(1.03, 0): Color.BLACK, Vector2.ZERO: Color.BLACK})
	system.show_particle_bounds = false
	system.show()
	await frames(1)
	_check_shown({Vector2(1.03, 0): Color.BLACK, Vector2.ZERO: Color.BLUE})


func _check_shown(colors: Dictionary) -> void:
	for point: Vector2 in colors:
		check_near(shown(point), colors[point], 0.02, str(point))


func _unshaded(color: Color) -> Material:
	var look := StandardMaterial3D.new()
	look.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	look.vertex_color_use_as_albedo = true
	look.albedo_color = color
	return look
