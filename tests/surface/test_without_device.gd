extends FluidTest
## Where waves cannot run, the water lies flat and bodies still float.
## The warning comes once in a process, so these arguments keep the suite from those that may give it too.
## launch: --rendering-method gl_compatibility --resolution 320x240
## launch: --headless


func test_it_says_so_once_is_drawn_and_floats_a_crate() -> void:
	var is_drawn := DisplayServer.get_name() != "headless"
	if is_drawn:
		expect_message("FluidSurface3D lies flat and still")
	var pond := Pond.new(self, {"color": Color.BLUE})
	var misty := Pond.new(self, {"kind": FluidSurface3D.KIND_FOG, "fog_density": 9.0})
	var crate := pond.add_crate(0.2, {"lock_rotation": true})
	pond.surface.ripple(Vector3.ZERO, 1.0, 0.5)
	await frames(150)
	check(pond.surface.is_sleeping())
	check_near(crate.position.y, 0.15, 0.015)
	if is_drawn:
		for each: Pond in [pond, misty]:
			each.add_block(AABB(Vector3(-9, -2, -9), Vector3(18, 1, 18)), Color.WHITE)
		var seen := await pond.seen_at()
		check_greater(seen.b, seen.r + 0.15)
		check_less((await misty.seen_at()).g, 0.6)
