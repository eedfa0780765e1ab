extends FluidTest
## A style keeps ink to its pixels and its colours, live, lit and baked.
## launch: default
## launch: --rendering-method gl_compatibility
## launch: --rendering-method mobile

const PALETTE: PackedColorArray = [Color("3a2f3f"), Color("8c1f28"), Color("f57d1f"), Color("fff3b8")]
const FIRE: FluidPreset = preload("res://addons/fluid_fx/presets/fire.tres")
const BAKED: String = "user://styled.png"

var style: FluidStyle = Rig.configure(FluidStyle.new(), {"pixel_size": 4.0, "palette": PALETTE})


func test_a_frame_holds_only_the_palettes_colours() -> void:
	var rig := _fire()
	await frames(1)
	for settings: Dictionary in [
		{}, {"dither": 1.0}, {"outline_width": 4.0, "bands": 3}, {"pixel_size": 0.0}
	]:
		Rig.configure(style, settings)
		_check_palette(await screenshot(), str(settings))
	rig.modulate = Color(0.7, 1, 1, 0.8)
	_check_palette(await screenshot(), "modulated")


func test_a_light_keeps_to_the_palette_and_the_pixels() -> void:
	var rig := _fire()
	var glow := Rig.texture(Vector2i(64, 64), func(uv: Vector2) -> Color: return Color(1, 1, 1, uv.x))
	var lamp := rig.add_named(
		PointLight2D.new(), "Lamp", {"texture": glow, "texture_scale": 3.0, "height": 40.0}
	)
	await frames(1)
	rig.controller.simulation_active = false
	for model: int in [FluidSimulationController.LIGHTING_OFF, FluidSimulationController.LIGHTING_LAMBERT]:
		rig.controller.lighting_model = model
		lamp.energy = 0.0
		var unlit := Ink.seen(await screenshot())
		lamp.energy = 3.0
		_check_palette(await screenshot(), "model %d" % model)
		_check_grid(last_frame(), Vector2i.ZERO)
		check_greater(Ink.seen(last_frame()).total, 1.02 * unlit.total, "it is lit")


func test_pixels_stay_on_the_worlds_grid() -> void:
	var rigs := range(9).map(func(_index: int) -> Rig: return _fire({"preprocess": 0.3}))
	for rig: Rig in rigs:
		var place := Vector2(rng.randf_range(60, 260), rng.randf_range(60, 180))
		rig.transform = Transform2D(TAU * rng.randf(), Vector2(-1.3, 0.8), 0.2, place)
	get_viewport().canvas_transform = Transform2D(0.0, Vector2(-7, 2))
	await frames(3)
	_check_grid(await screenshot(), Vector2i(1, 2))
	_check_palette(last_frame(), "in a batch")


func test_it_is_the_same_with_hdr_and_on_a_stain() -> void:
	var rig := _fire()
	var stain := rig.add_named(FluidStain2D.new(), "Stain", {"size": Vector2(Rig.SIZE), "style": style})
	await frames(3)
	rig.controller.simulation_active = false
	var plain := Ink.seen(await screenshot())
	get_viewport().use_hdr_2d = true
	await frames(1)
	var linear := await screenshot()
	linear.convert(Image.FORMAT_RGBA8)
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		linear.linear_to_srgb()
	check_less(Ink.seen(linear).difference(plain), 0.03)
	get_viewport().use_hdr_2d = false
	rig.controller.hide()
	check_greater(Ink.seen(await screenshot()).total, 20.0, "the stain")
	_check_grid(last_frame(), Vector2i.ZERO)
	stain.style = null


func test_a_baked_loop_holds_only_the_palettes_colours() -> void:
	var rig := _fire()
	var settings := {
		"output_path": BAKED, "frame_count": 6, "frame_size": Vector2i(64, 0), "seamless_loop": true
	}
	var baker := rig.add_named(FluidBakerNode.new(), "Baker", settings)
	baker.bake()
	check_eq(await baker.finished, OK)
	_check_palette(Image.load_from_file(BAKED), "baked")
	[BAKED, BAKED.get_basename() + ".tres"].map(DirAccess.remove_absolute)


func test_bad_values_are_refused() -> void:
	var many := PackedColorArray()
	many.resize(257)
	expect_message('FluidStyle "": palette cannot hold 257 colours')
	expect_message('FluidStyle "": palette cannot be')
	expect_message('FluidStyle "": pixel_size cannot be')
	style.palette = many
	style.palette = [Color(NAN, 0, 0)]
	style.pixel_size = -100.0
	check_eq([style.palette, style.pixel_size], [PALETTE, 4.0])


func _fire(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, settings.merged({"preprocess": 0.4, "seed": 2}))
	rig.add_brush({"position": Vector2(0, 28), "input_radius": 0.15})
	FIRE.apply_to(rig.controller)
	rig.controller.style = style
	return rig


## Requires two of the palette's colours, and besides them only the background.
func _check_palette(image: Image, message: String) -> void:
	var found := {}
	for y: int in image.get_height():
		for x: int in image.get_width():
			var color := image.get_pixel(x, y)
			if color.a > 0.0 and color != Color.BLACK:
				found[color] = true
	var is_foreign := func(color: Color) -> bool:
		return not Array(PALETTE).any(func(own: Color) -> bool: return _magnitude(own - color) < 0.008)
	check_eq(found.keys().filter(is_foreign).slice(0, 5), [], message)
	check_greater(found.size(), 1, message)


## Requires every square of four pixels from [param corner] on to be of one colour.
func _check_grid(image: Image, corner: Vector2i) -> void:
	var uneven := 0
	for y: int in range(corner.y, image.get_height() - 4, 4):
		for x: int in range(corner.x, image.get_width() - 4, 4):
			var corners := [Vector2i(3, 0), Vector2i(0, 3), Vector2i(3, 3)]
			var differs := func(way: Vector2i) -> bool:
				return _magnitude(image.get_pixel(x + way.x, y + way.y) - image.get_pixel(x, y)) > 0.008
			uneven += int(corners.any(differs))
	check_eq(uneven, 0, "uneven squares")
