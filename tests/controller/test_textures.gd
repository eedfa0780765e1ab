extends FluidTest
## Textures that go into a controller and come out of it.
##
## Compressing an image makes a RenderingDevice of its own, even under Compatibility. That must happen before
## the first controller, so "--disable-vsync" gives that launch its own process.
## launch: default
## launch: --rendering-method gl_compatibility --disable-vsync


func test_only_the_visible_region_of_any_texture_stamps() -> void:
	var quarters := func(uv: Vector2) -> Color: return Color.GREEN if uv.x > 0.5 and uv.y < 0.5 else Color.RED
	var sheet := Rig.picture(Vector2i(32, 32), quarters)
	var compressed := PortableCompressedTexture2D.new()
	compressed.create_from_image(sheet, PortableCompressedTexture2D.COMPRESSION_MODE_S3TC)
	var mipmapped: Image = sheet.duplicate()
	mipmapped.generate_mipmaps()
	var sources := [
		ImageTexture.create_from_image(sheet), compressed, ImageTexture.create_from_image(mipmapped)
	]
	for source: Texture2D in sources:
		for radius: float in [0.04, 0.25]:
			var rig := Rig.new(self)
			var frame := Rig.configure(AtlasTexture.new(), {"atlas": source, "region": Rect2(16, 0, 16, 16)})
			var settings := {"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": frame}
			rig.add_dot(Vector2.ZERO, settings.merged({"input_radius": radius, "inject_color_mode": 2}))
			await frames(1)
			check_near(rig.ink().color, Color.GREEN, 0.02, "%s at a radius of %s" % [source, radius])
			check_near(sqrt(rig.ink().total), 2.0 * radius * 96, 1.0)
			rig.free()


func test_a_live_texture_that_outlives_its_controller_is_blank() -> void:
	var rig := Rig.new(self, {"visible": false})
	rig.add_dot(Vector2.ZERO)
	for live: Texture2D in [rig.controller.get_dye_texture(), rig.controller.get_velocity_texture()]:
		add_child(Rig.configure(Sprite2D.new(), {"texture": live, "centered": false}))
	get_child(-1).position.x = 160
	check_near((await screenshot()).get_pixel(64, 48), Color(0.8, 0.9, 1.0), 0.03)
	rig.free()
	check_eq(Ink.seen(await screenshot()).total, 0.0)
