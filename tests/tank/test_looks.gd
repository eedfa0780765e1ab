extends FluidTest
## What a liquid draws: its colours, style, foam and lights, and its flipbook.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## launch: --rendering-method gl_compatibility
## timeout: 200

const FLAT := {"color": Color(0, 0, 1), "depth_color": Color(1, 1, 1, 0), "rim_width": 0.0}


func _ready() -> void:
	allow_messages("texture_2d_get causing RenderingServer synchronizations")


func test_a_calm_2d_pool_has_a_level_edge_where_its_volume_ends() -> void:
	var tank := Tank.new(self, 2, FLAT)
	tank.transparent_bg = true
	tank.fill(Rect2(0, 0, 24, 6))
	await frames(10)
	var image := await tank.picture()
	for x: int in range(2, 192, 7):
		check_eq([image.get_pixel(x, 78).a, image.get_pixel(x, 81)], [0.0, Color.BLUE], "at %d" % x)


func test_a_state_that_is_set_in_a_pause_looks_as_it_did() -> void:
	var tank := Tank.new(self, 2, {"simulation_active": false})
	tank.fill(Rect2(0, 0, 24, 12))
	tank.liquid.advance(1.0)
	var before := await tank.picture()
	tank.liquid.set_state(tank.liquid.get_state())
	var after := await tank.picture()
	for y: int in [28, 38, 80, 126]:
		check_near(after.get_pixel(90, y), before.get_pixel(90, y), 0.03, "at %d" % y)


func test_colours_mix() -> void:
	var tank := Tank.new(self, 2, FLAT.merged({"color_mixing": 20.0}))
	tank.fill(Rect2(0, 0, 12, 6), Color.RED)
	tank.fill(Rect2(0, 0, 24, 6))
	tank.liquid.advance(0.5)
	var image := await tank.picture()
	check_near(image.get_pixel(20, 110), Color.RED, 0.02)
	check_near(image.get_pixel(170, 110), Color.BLUE, 0.02)
	check_near(image.get_pixel(96, 110), Color(0.5, 0, 0.5), 0.15)


func test_a_splash_foams_and_a_style_keeps_to_its_palette() -> void:
	var palette := [Color.BLUE, Color.WHITE]
	var style: FluidStyle = Rig.configure(FluidStyle.new(), {"pixel_size": 2.0, "palette": palette})
	var tank := Tank.new(self, 2, FLAT.merged({"style": style, "foam": 3.0}))
	tank.transparent_bg = true
	tank.add_emitter(Vector2(12, 14), 1.5, {"velocity": Vector2(0, 400)})
	tank.liquid.advance(0.5)
	var image := await tank.picture()
	var seen := {}
	for index: int in 192 * 128:
		seen[image.get_pixel(index % 192, index / 192)] = true
	check_eq(seen.keys().filter(func(it: Color) -> bool: return it.a > 0.0 and it not in palette), [])
	check(seen.has(Color.BLUE) and seen.has(Color.WHITE))


func test_a_2d_light_shows_it_in_the_dark() -> void:
	var tank := Tank.new(self, 2, FLAT)
	tank.add_child(Rig.configure(CanvasModulate.new(), {"color": Color.BLACK}))
	var white := Rig.texture(Vector2i(32, 32), func(_uv: Vector2) -> Color: return Color.WHITE)
	tank.add("PointLight", {"texture": white, "position": Vector2(40, 110)})
	tank.fill(Rect2(0, 0, 24, 6))
	var image := await tank.picture()
	check_near(image.get_pixel(40, 110), Color.BLUE, 0.02)
	check_near(image.get_pixel(140, 110), Color.BLACK, 0.02)


func test_a_2d_liquid_is_baked() -> void:
	var effect := Node2D.new()
	effect.add_child(
		Rig.configure(FluidLiquid2D.new(), FLAT.merged({"size": Vector2(64, 64), "cell_size": 4.0}))
	)
	effect.add_child(Rig.configure(FluidLiquidEmitter2D.new(), {"mode": 1, "position": Vector2(0, -16)}))
	var settings := {
		"output_path": "user://drop.png", "frame_count": 2, "frame_rate": 8.0, "frame_size": Vector2i.ZERO
	}
	var baker: FluidBakerNode = Rig.configure(FluidBakerNode.new(), settings)
	effect.add_child(baker)
	add_child(effect)
	check_eq(baker.bake(), OK)
	await baker.finished
	var sheet := Image.load_from_file("user://drop.png")
	var second := sheet.get_size() - Vector2i(64, 64)
	check_eq([sheet.get_pixel(32, 20), sheet.get_pixel(32, 50).a], [Color.BLUE, 0.0], "the first frame")
	check_eq(
		[sheet.get_pixelv(second + Vector2i(32, 20)).a, sheet.get_pixelv(second + Vector2i(32, 48)).b],
		[0.0, 1.0]
	)


func test_a_3d_liquid_takes_a_lamps_light_and_its_emitters_colour() -> void:
	if _is_refused():
		return
	var tank := _seen_from(Vector3(0, 0, 3), {"opacity": 1.0, "color": Color.BLUE})
	tank.fill(Rect2(0, 0, 12, 12), Color.RED)
	tank.fill(Rect2(0, 0, 24, 12))
	await frames(2)
	check_near((await tank.picture()).get_pixel(76, 64), Color.BLACK, 0.02, "in the dark")
	tank.add("OmniLight", {"position": tank.liquid.position + Vector3(0, 0.8, 1)})
	var image := await tank.picture()
	var left := image.get_pixel(76, 64)
	var right := image.get_pixel(116, 64)
	check(left.r > 0.4 and left.b < 0.2 and right.b > 0.4 and right.r < 0.2, str([left, right]))


func test_under_water_light_is_absorbed_on_its_way() -> void:
	if _is_refused():
		return
	var tank := _seen_from(Vector3(0, 0, 0.1), {"opacity": 0.0, "color": Color.BLUE, "absorption": 4.0})
	tank.get_camera_3d().environment.background_color = Color.WHITE
	tank.get_camera_3d().environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	tank.fill(Rect2(0, 0, 24, 14))
	await frames(2)
	var seen := (await tank.picture()).get_pixel(96, 64).srgb_to_linear()
	check_near(seen, Color(exp(-4.0 * 0.21), exp(-4.0 * 0.21), 1.0), 0.12)


func _seen_from(offset: Vector3, settings: Dictionary) -> Tank:
	var tank := Tank.new(self, 3, settings)
	tank.liquid.gravity *= 0.0
	var dark := {"background_mode": Environment.BG_COLOR, "background_color": Color.BLACK}
	tank.add(
		"Camera",
		{
			"position": tank.liquid.position + offset,
			"fov": 50.0,
			"environment": Rig.configure(Environment.new(), dark)
		}
	)
	return tank


## Under Compatibility a 3D liquid holds nothing, and says why once in a run.
func _is_refused() -> bool:
	if 3 in Tank.all_axes():
		return false
	allow_messages("FluidLiquid3D needs the Forward+ or Mobile renderer")
	var tank := Tank.new(self, 3)
	tank.fill(Rect2(0, 0, 4, 4))
	return check_eq(tank.area(), 0.0)
