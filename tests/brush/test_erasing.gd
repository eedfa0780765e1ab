extends FluidTest
## What removes ink, and what only pushes it.

const SMALL := {"texture_size": Vector2i(48, 48)}
const FLAT := {"input_radius": 3.0, "edge_hardness": 20.0}


func test_a_transparent_splat_only_pushes() -> void:
	var rig := await _flooded()
	rig.controller.splat(Rig.MIDDLE, 12, Color.TRANSPARENT, Vector2(30, 0))
	await frames(2)
	check_near(rig.ink().at(Vector2.ZERO).a, 1.0, 0.03)
	check_greater(rig.flow().at(Vector2.ZERO).x, 15.0)


func test_a_faint_splat_tints_the_ink_and_does_not_thin_it() -> void:
	var rig := await _flooded()
	rig.controller.splat(Rig.MIDDLE, 12, Color(Color.RED, 0.1), Vector2.ZERO)
	await frames(1)
	check_near(rig.ink().at(Vector2.ZERO), Color(0.1, 0, 0.9, 1), 0.02)


func test_a_brush_without_density_erases_as_its_blend_says() -> void:
	for eraser: Dictionary in [{"inject_strength": 0.0}, {"input_color": Color.TRANSPARENT}]:
		for blend: float in [0.0, 0.5, 1.0]:
			var rig := await _flooded()
			rig.add_dot(Vector2.ZERO, eraser.merged({"inject_blend": blend, "input_radius": 0.25}))
			await frames(1)
			check_near(rig.ink().at(Vector2.ZERO).a, blend, 0.02, str(eraser))
			check_near(rig.ink().at(Vector2(18, 0)).a, 1.0, 0.02, "beside it")
			rig.free()


func test_a_brush_that_emits_no_dye_erases_nothing() -> void:
	var rig := await _flooded()
	rig.add_pen({"emit_dye": false, "input_color": Color.TRANSPARENT, "inject_blend": 0.0})
	await frames(3)
	check_near(rig.ink().at(Vector2.ZERO).a, 1.0, 0.02)


func _flooded() -> Rig:
	var rig := Rig.new(self, SMALL)
	rig.add_dot(Vector2.ZERO, FLAT.merged({"input_color": Color.BLUE}))
	await frames(1)
	return rig
