extends FluidTest
## Bodies on surfaces as levels have them: frozen, mirrored, side by side, over a cellar, and taken away.
## launch: --headless

const UPRIGHT := {"lock_rotation": true}


func test_it_floats_a_crate_while_frozen_or_mirrored() -> void:
	var cases := [{"simulation_active": false}, {"scale": Vector3(1, -1, 1)}, {"scale": -Vector3.ONE}]
	var crates := cases.map(func(it: Dictionary) -> Node: return Pond.new(self, it).add_crate(0.2, UPRIGHT))
	await frames(150)
	for index: int in cases.size():
		check_near(crates[index].position.y, 0.15, 0.015, str(cases[index]))


func test_surfaces_that_touch_or_overlap_bear_a_body_as_one() -> void:
	var crates: Array[RigidBody3D] = []
	for offset: float in [0.0, 6.4]:
		var pond := Pond.new(self)
		pond.add(FluidSurface3D.new(), Pond.CALM.merged({"position": offset * Vector3.RIGHT}))
		crates.append(pond.add_crate(0.1, {"position": 0.5 * offset * Vector3.RIGHT}))
	await frames(200)
	for crate: RigidBody3D in crates:
		check_near(crate.position.y, 0.2, 0.015)
		check_near(crate.basis.y, Vector3.UP, 0.02)


func test_it_lifts_nothing_below_its_depth() -> void:
	var deep := {"position": Vector3(0, -8, 0)}
	var crates := [5.0, 9.0].map(
		func(depth: float) -> Node: return Pond.new(self, {"depth": depth}).add_crate(0.2, deep)
	)
	await frames(60)
	check_less(crates[0].position.y, -12.0)
	check_greater(crates[1].position.y, -7.0)


func test_a_light_body_levels_out_and_falls_when_the_water_is_gone() -> void:
	var ponds := [Pond.new(self), Pond.new(self), Pond.new(self)]
	var tilted := {"rotation": Vector3(0.3, 0.2, 0.2)}
	var crates := ponds.map(func(it: Pond) -> Node: return it.add_crate(0.01, tilted))
	await frames(600)
	check_near(crates[0].basis.y, Vector3.UP, 0.03)
	check_near(crates[0].position.y, 0.245, 0.02)
	ponds[0].surface.queue_free()
	ponds[1].surface.density = 0.0
	ponds[2].surface.current = Vector2(0.1, 0)
	var start: float = crates[2].position.x
	await frames(120)
	check(crates[0].position.y < -10.0 and crates[1].position.y < -10.0)
	check_greater(crates[2].position.x, start + 0.03)


func test_a_stone_sleeps_on_the_bed() -> void:
	var pond := Pond.new(self)
	pond.add_shaped(StaticBody3D.new(), AABB(Vector3(-2, -2, -2), Vector3(4, 1, 4)))
	var stone := pond.add_crate(3.0)
	await frames(200)
	check(stone.sleeping)
	check_near(stone.position.y, -0.75, 0.03)
