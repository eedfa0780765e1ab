extends "res://world/world_test.gd"
## Small effects are simulated together, and none can tell.
## launch: default
## launch: --rendering-method gl_compatibility
## timeout: 300

const SMALL := Vector2i(24, 24)
## Enough effects for a batch, with some to spare.
const CROWD: int = 12
const FIRE: FluidPreset = preload("res://addons/fluid_fx/presets/fire.tres")


## Effects off the screen, of many sizes and settings, that are full of ink up to their edges.
func crowd(count: int) -> Array[Rig]:
	var rigs: Array[Rig] = []
	for index: int in count:
		var settings := {
			"texture_size": SMALL + Vector2i(index % 3 * 4, index % 5 * 2),
			"simulation_scale": [0.5, 0.25, 0.5, 0.4][index % 4],
			"boundary_mode": index % 2,
			"viscosity": 0.1 * (index % 7),
		}
		var rig := Rig.new(self, settings)
		rig.position = Vector2(1000 + 100 * index, 1000)
		rig.add_brush(FLAT.merged({"input_color": Color.GREEN, "temperature": 1.0}))
		rigs.append(rig)
	return rigs


## A flame under a ledge, with a sensor, a force, a textured brush and a captured one.
func torch() -> Rig:
	var rig := Rig.new(self, {"texture_size": Vector2i(100, 75), "seed": 1})
	rig.add_brush({"position": Vector2(3, 24)})
	FIRE.apply_to(rig.controller)
	var stripes := Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(1, 0, uv.x, uv.y))
	(
		rig
		. add_brush(
			{
				"position": Vector2(-38, 20),
				"brush_shape": FluidBrushNode.SHAPE_TEXTURE,
				"brush_texture": stripes,
			}
		)
	)
	rig.add_named(Sprite2D.new(), "Model", {"texture": stripes, "position": Vector2(36, 10)})
	(
		rig
		. add_brush(
			{
				"position": Vector2(36, 10),
				"brush_shape": FluidBrushNode.SHAPE_NODE_CAPTURE,
				"emit_target_path": ^"../Model",
			}
		)
	)
	rig.add_effect(Rig.circle(14), {"position": Vector2(-25, 0), "vortex_strength": 1.0})
	obstacle(rig, Rig.circle(7), {"position": Vector2(0, -4)})
	rig.set_meta(&"sensor", sensor(rig, Rig.circle(9), {"position": Vector2(3, 16)}))
	return rig


func burn(count: int) -> Dictionary:
	var rig := torch()
	await frames(count)
	var seen := {
		"picture": last_frame(),
		"ink": rig.ink(),
		"density": rig.get_meta(&"sensor").get_density(),
		"dispatches": FluidProfiler.get_dispatch_count(),
	}
	rig.free()
	return seen


func check_same(alone: Dictionary, among: Dictionary) -> void:
	check_greater(alone.ink.total, 100.0)
	check_less(among.ink.difference(alone.ink), 0.01, "the ink")
	check_near(among.ink.color, alone.ink.color, 0.002, "no neighbour's green")
	check_near(among.density, alone.density, 0.01 * alone.density, "the sensor")
	check_less(Ink.seen(among.picture).difference(Ink.seen(alone.picture)), 0.01, "the picture")
	note("The ink differs by %.4f%%." % (100.0 * among.ink.difference(alone.ink)))


func test_an_effect_is_the_same_alone_and_among_255() -> void:
	var alone := await burn(24)
	crowd(255)
	await frames(3)
	var among := await burn(24)
	save_frame(among.picture, "batched_torch")
	check_same(alone, among)
	check_less(among.dispatches, 60, "dispatches")


func test_an_effect_is_the_same_when_a_crowd_comes_and_goes() -> void:
	var alone := await burn(24)
	var rigs: Array[Rig] = []
	get_tree().create_timer(0.1).timeout.connect(func() -> void: rigs.append_array(crowd(CROWD)))
	get_tree().create_timer(0.25).timeout.connect(
		func() -> void: rigs.map(func(it: Rig) -> void: it.queue_free())
	)
	check_same(alone, await burn(24))


func test_dispatches_do_not_grow_with_the_count() -> void:
	crowd(20)
	await frames(6)
	var few := FluidProfiler.get_dispatch_count()
	crowd(40)
	await frames(6)
	check_between(FluidProfiler.get_dispatch_count(), 1, few + 4)


func test_a_taken_texture_shows_one_area() -> void:
	crowd(CROWD)
	await frames(3)
	var rig := Rig.new(self, {"texture_size": Vector2i(64, 48)})
	rig.add_dot(Vector2(16, -8))
	await frames(3)
	var drawn := Ink.seen(await screenshot())
	var texture := rig.controller.get_dye_texture()
	rig.add_named(Sprite2D.new(), "Copy", {"texture": texture})
	rig.controller.hide()
	await frames(2)
	check_eq(texture.get_size(), Vector2(64, 48))
	check_near(Ink.seen(await screenshot()).centroid, drawn.centroid, 0.3)
	check_near(drawn.centroid, Rig.MIDDLE + Vector2(16, -8), 0.3)


func test_a_users_material_has_uvs_from_0_to_1() -> void:
	crowd(CROWD)
	var rig := Rig.new(self, {"texture_size": Vector2i(64, 48)})
	rig.add_dot(Vector2.ZERO)
	await frames(4)
	var shader := Shader.new()
	shader.code = "shader_type canvas_item; void fragment() { COLOR = vec4(UV, texture(TEXTURE, UV).a, 1.0); }"
	rig.controller.material = Rig.configure(ShaderMaterial.new(), {"shader": shader})
	var picture := await screenshot()
	check_near(picture.get_pixelv(Rig.MIDDLE + Vector2(16, -12)), Color(0.75, 0.25, 0.0), 0.03)
	check_greater(picture.get_pixelv(Rig.MIDDLE).b, 0.5, "its ink came along")


func test_no_frame_is_missing_while_it_joins_resizes_and_leaves() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(64, 48), "sim_area_size": Vector2(64, 48)})
	rig.add_dot(Vector2(-10, 6), {"input_radius": 0.25})
	await frames(3)
	var first := Ink.seen(last_frame())
	var changes: Array[Callable] = [
		crowd.bind(CROWD),
		rig.controller.set.bind(&"texture_size", Vector2i(96, 72)),
		rig.controller.set.bind(&"boundary_mode", FluidSimulationController.BOUNDARY_WALLS),
		rig.controller.get_dye_texture,
	]
	for change: Callable in changes:
		change.call()
		for _frame: int in 4:
			await frames(1)
			var now := Ink.seen(last_frame())
			check_near(now.total, first.total, 0.05 * first.total, str(change))
			check_near(now.centroid, first.centroid, 0.3, str(change))


func test_a_slot_shows_nothing_of_its_last_holder() -> void:
	var rigs := crowd(CROWD + 1)
	await frames(4)
	rigs[CROWD].free()
	await frames(2)
	var rig := Rig.new(self, {"texture_size": SMALL})
	rig.add_dot(Vector2.ZERO, {"input_color": Color.RED})
	for _frame: int in 3:
		await frames(1)
		check_less(Ink.seen(last_frame()).color.g, 0.02)
	check_greater(Ink.seen(last_frame()).color.r, 0.9)


func test_each_member_sleeps_by_its_own_ink() -> void:
	crowd(CROWD)
	var fading := Rig.new(self, {"texture_size": SMALL})
	fading.add_dot(Vector2.ZERO, {"dye_evaporation": 20.0, "input_radius": 0.3})
	var lasting := Rig.new(self, {"texture_size": SMALL})
	lasting.add_dot(Vector2.ZERO, {"input_radius": 0.3})
	await frames(30)
	check(fading.controller.is_sleeping())
	check(not lasting.controller.is_sleeping())
