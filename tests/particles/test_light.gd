extends ParticleTest
## Particles that add light, in fog and in viewports that have their own alpha.
## launch: default
## launch: --rendering-method mobile

const AMBER := Color(1.0, 0.6, 0.0)
const GREY := Color(0.5, 0.5, 0.5)
const FOGS := {
	"exponential": {"fog_enabled": true, "fog_density": 0.07},
	"depth":
	{"fog_enabled": true, "fog_mode": 1, "fog_density": 1.0, "fog_depth_begin": 0.0, "fog_depth_end": 20.0},
	"height": {"fog_enabled": true, "fog_density": 0.0, "fog_height": 7.0, "fog_height_density": 0.1},
	"volumetric":
	{"volumetric_fog_enabled": true, "volumetric_fog_density": 0.07, "volumetric_fog_emission": GREY},
}


func test_every_fog_dims_their_light_and_is_not_added_again() -> void:
	camera.set_perspective(20.0, 0.1, 100.0)
	var wall := _add_quad(Color.BLACK, BaseMaterial3D.BLEND_MODE_MIX)
	for fog: String in FOGS:
		if fog == "volumetric" and _is_mobile():
			continue
		camera.environment = _lit(FOGS[fog].merged({"fog_light_color": GREY}))
		camera.environment.volumetric_fog_temporal_reprojection_enabled = false
		# Godot's own quad shows what the fog adds to black, and what it leaves of a colour.
		var levels: Array[Color] = []
		wall.position.z = 0.0
		for color: Color in [AMBER, Color.BLACK]:
			wall.material_override.albedo_color = color
			await frames(2)
			levels.append(shown())
		var light := levels[0] - levels[1]
		check(light.r < 0.7 and levels[1].b > 0.02, "%s fog shows: %s" % [fog, levels])
		wall.position.z = -0.01
		for settings: Dictionary in _kinds():
			play(speck(2.0, Color(AMBER, 0.5), settings))
			await frames(1)
			check_near(shown(), levels[1] + light * 0.5, 0.015, "%s fog, %s" % [fog, settings])
			system.free()


func test_a_dense_fog_hides_hundreds_of_bright_sparks() -> void:
	camera.environment = _lit({"fog_enabled": true, "fog_density": 3.0, "fog_light_color": GREY})
	await frames(1)
	var fog := shown()
	var sparks := speck(1.0, Color(2.0, 1.0, 0.0), {"additive": 1.0})
	play(sparks.merged(burst(200), true))
	await frames(1)
	check_near(shown(), fog, 0.02)


func test_in_a_transparent_viewport_they_show_as_godots_additive_material_does() -> void:
	var picture := _show_over(Color(0.2, 0.2, 0.2))
	camera.environment = _lit({})
	var godots := _add_quad(AMBER, BaseMaterial3D.BLEND_MODE_ADD)
	for is_hdr: bool in [false, true]:
		view.use_hdr_2d = is_hdr
		get_viewport().use_hdr_2d = is_hdr
		godots.show()
		var expected := (await screenshot()).get_pixelv(picture)
		check_greater(expected.r, 0.9)
		godots.hide()
		for settings: Dictionary in _kinds():
			play(speck(2.0, AMBER, settings))
			check_near((await screenshot()).get_pixelv(picture), expected, 0.04, "%s, %s" % [is_hdr, settings])
			system.free()


func test_their_alpha_is_their_own_and_they_still_add_to_what_is_behind() -> void:
	view.transparent_bg = true
	camera.environment = _lit({})
	_add_quad(Color.BLUE, BaseMaterial3D.BLEND_MODE_MIX).position = Vector3(2, 0, -1)
	for settings: Dictionary in _kinds():
		play(speck(3.0, Color(Color.RED, 0.5), settings))
		await frames(1)
		var cover: float = 0.5 * (1.0 - settings.additive)
		check_near(_stored(Vector2(-1, 0)), Color(0.5, 0.0, 0.0, 0.5), 0.02, "alone, %s" % settings)
		check_near(_stored(Vector2(1, 0)), Color(0.5, 0.0, 1.0 - cover), 0.02, "over blue, %s" % settings)
		system.free()


func test_a_heap_of_sparks_is_at_most_opaque_and_black_ones_leave_no_soot() -> void:
	view.transparent_bg = true
	play(speck(2.0, Color(Color.RED, 0.5), {"additive": 1.0, "texture": white()}).merged(burst(10), true))
	await frames(1)
	check_near(_stored(Vector2.ZERO), Color(5.0, 0.0, 0.0, 1.0), 0.02)
	Rig.configure(emitter, {"start_color": Color.BLACK, "end_color": Color.BLACK})
	await frames(1)
	check_near(_stored(Vector2.ZERO), Color(0.0, 0.0, 0.0, 0.0), 0.01)


func test_an_opaque_viewport_of_the_same_world_is_not_darkened() -> void:
	var overlay := add_view()
	overlay.use_hdr_2d = true
	overlay.add_child(camera.duplicate())
	camera.environment = _lit({"background_color": Color.BLUE})
	play(speck(2.0, Color(Color.RED, 0.5), {"additive": 1.0, "texture": white()}))
	for is_transparent: bool in [false, true, false]:
		overlay.transparent_bg = is_transparent
		await frames(1)
		check_near(shown(), Color(0.5, 0.0, 1.0), 0.02, "the opaque one")
		if is_transparent:
			check_near(overlay.get_texture().get_image().get_pixel(8, 8), Color(0.5, 0.0, 0.0, 0.5), 0.02)


## Settings for billboards and meshes that cover, add light, and do both.
func _kinds() -> Array[Dictionary]:
	var kinds: Array[Dictionary] = []
	for additive: float in [0.0, 0.7, 1.0]:
		kinds.append({"additive": additive, "texture": white()})
		kinds.append({"additive": additive, "mesh": QuadMesh.new()})
	return kinds


## An environment in which a matte mesh has its own colour.
func _lit(settings: Dictionary) -> Environment:
	var own := {
		"background_mode": Environment.BG_COLOR,
		"ambient_light_source": Environment.AMBIENT_SOURCE_COLOR,
		"ambient_light_color": Color.WHITE,
		"reflected_light_source": Environment.REFLECTION_SOURCE_DISABLED,
	}
	return Rig.configure(Environment.new(), own.merged(settings, true))


func _add_quad(color: Color, blend_mode: BaseMaterial3D.BlendMode) -> MeshInstance3D:
	var look := {"albedo_color": color, "blend_mode": blend_mode, "shading_mode": 0}
	var quad := MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	quad.scale = Vector3.ONE * 4.0
	quad.material_override = Rig.configure(StandardMaterial3D.new(), look)
	view.add_child(quad)
	return quad


## Makes the view transparent and draws it over a ground. Returns the pixel of the window that has its middle.
func _show_over(ground: Color) -> Vector2i:
	view.transparent_bg = true
	add_child(Rig.configure(ColorRect.new(), {"color": ground, "size": Vector2(SIDE, SIDE)}))
	add_child(Rig.configure(Sprite2D.new(), {"texture": view.get_texture(), "centered": false}))
	return Vector2i(SIDE, SIDE) / 2


func _stored(point: Vector2) -> Color:
	return view.get_texture().get_image().get_pixelv(pixel_of(point))


func _is_mobile() -> bool:
	return RenderingServer.get_current_rendering_method() == "mobile"
