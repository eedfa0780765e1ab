extends "res://world/world_test.gd"
## Every brush shape and colour mode gives the picture of Forward+ in every other way of drawing.
##
## The ordinary launch, which comes first, saves the picture that the others are compared with.
## launch: default
## launch: --render-thread separate
## launch: --rendering-method mobile
## launch: --rendering-method gl_compatibility

const CELL := Vector2i(80, 80)
const COLUMNS: int = 4
const REFERENCE := "renderers/forward_plus"
## Of each cell's light. Half floats that round differently stay under 1%; see test_runners.gd.
const TOLERANCE: float = 0.02


func test_every_kind_of_brush_paints_what_it_does_in_forward_plus() -> void:
	var rigs := _scenes()
	for frame: int in 10:
		for rig: Rig in rigs.values():
			for mover: Node2D in [rig.brush, rig.get_node("Body")]:
				mover.position = Vector2(3 * frame - 14, 8 * sin(0.5 * frame))
		await frames(1)
	for rig: Rig in rigs.values():
		rig.controller.simulation_active = false
		rig.get_node("Body").hide()
	var image := await screenshot()
	image.convert(Image.FORMAT_RGB8)
	var method := RenderingServer.get_current_rendering_method()
	save_frame(image, "renderers/" + (method if RenderingServer.is_on_render_thread() else "separate"))

	var reference := Image.load_from_file(frame_path(REFERENCE))
	var worst := 0.0
	for kind: String in rigs:
		var cell := Rect2i(Vector2i(rigs[kind].position) - CELL / 2, CELL)
		var difference := _difference(reference.get_region(cell), image.get_region(cell))
		check_greater(Ink.seen(image.get_region(cell)).total, 50.0, kind + " shows")
		check_less(difference, TOLERANCE, kind)
		worst = maxf(worst, difference)
	note("differs from Forward+ by at most %.4f" % worst)


## A small effect for each kind, side by side.
func _scenes() -> Dictionary:
	var colours := func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 1.0 - uv.x)
	var stripes := Rig.picture(
		Vector2i(128, 128), func(uv: Vector2) -> Color: return Color(1, 1, 1, float(int(uv.x * 128) % 3 > 0))
	)
	stripes.generate_mipmaps()
	var ramp := Rig.configure(Gradient.new(), {"colors": PackedColorArray([Color(4, 0, 0), Color.BLUE])})
	var bright := Rig.configure(GradientTexture1D.new(), {"gradient": ramp, "use_hdr": true})
	var stamp := {"brush_shape": FluidBrushNode.SHAPE_TEXTURE}
	var own_colours := {"inject_color_mode": FluidBrushNode.COLOR_BRUSH_TEXTURE}
	var kinds := {
		"a circle": {},
		"an ellipse": {"brush_shape": FluidBrushNode.SHAPE_ELLIPSE, "scale": Vector2(1, 0.4)},
		"a texture":
		stamp.merged(own_colours).merged({"brush_texture": Rig.texture(Vector2i(8, 8), colours)}),
		"mipmaps": stamp.merged({"brush_texture": ImageTexture.create_from_image(stripes)}),
		"an HDR gradient": {"inject_color_mode": FluidBrushNode.COLOR_GRADIENT, "gradient_texture": bright},
		"a node":
		own_colours.merged(
			{"brush_shape": FluidBrushNode.SHAPE_NODE_CAPTURE, "emit_target_path": ^"../Body"}
		),
		"a group":
		{
			"brush_shape": FluidBrushNode.SHAPE_GLOBAL_TEXTURE,
			"global_texture_viewport_path": ^"../Capture/FinalLayer"
		},
		"heat and a wall": {"temperature": 1.0},
	}
	var rigs := {}
	for kind: String in kinds:
		var rig := Rig.new(self, {"texture_size": CELL / 2, "sim_area_size": Vector2(CELL)})
		rig.position = Vector2(CELL) * Vector2(rigs.size() % COLUMNS + 0.5, rigs.size() / COLUMNS + 0.5)
		rig.add_named(Sprite2D.new(), "Body", {"texture": Rig.texture(Vector2i(24, 24), colours)})
		rig.add_brush(kinds[kind].merged({"input_radius": 0.15}))
		rigs[kind] = rig
	rigs["a group"].get_node("Body").add_to_group(&"fluid_capture")
	rigs["a group"].add_named(GroupNoiseCaptureViewport.new(), "Capture", {"noise_threshold": 0.0})
	rigs["heat and a wall"].controller.heat_gradient = ramp
	shaped(FluidObstacleNode.new(), rigs["heat and a wall"], box(6, 30))
	return rigs


## The summed difference of all channels, as a share of the reference's light.
func _difference(reference: Image, image: Image) -> float:
	var wanted := reference.get_data()
	var seen := image.get_data()
	var sum := Vector2.ZERO
	for index: int in wanted.size():
		sum += Vector2(absi(wanted[index] - seen[index]), wanted[index])
	return sum.x / sum.y
