extends FluidTest
## How a volume is drawn: the light that it passes, takes and gives, and its place among other things.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## timeout: 240

const WHOLE := AABB(Vector3(-2, -2, -2), Vector3(4, 4, 4))
const SOOT := {"smoke_color": Color.BLACK, "density": 0.6}
const TwoViews := preload("res://liquid/test_two_views.gd")


func _ready() -> void:
	allow_messages("causing RenderingServer synchronizations")


func test_a_slab_passes_light_by_beer_and_lambert_at_any_step_count_and_distance() -> void:
	var room := _before_white()
	for case: Array in [[1.0, 5.0], [0.1, 5.0], [4.0, 5.0], [0.37, 300.0], [1.0, 1.2], [1.0, 0.0]]:
		room.volume.draw_samples = case[0]
		Rig.configure(room.camera, {"position": Vector3(0, 0, case[1]), "fov": 1.0})
		var way := minf(2.0, case[1] + 1.0 - room.camera.near)
		var passed := (await room.seen_at(Vector3.FORWARD)).g
		check_near(passed / exp(-0.6 * way), 1.0, 0.03, "%s samples from %s m" % case)
	room.camera.position.z = 5.0
	room.camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	check_near((await room.seen_at()).g / exp(-1.2), 1.0, 0.03, "orthogonal")


func test_it_is_drawn_in_a_window_that_is_stretched_either_way() -> void:
	var room := _before_white()
	for node: Node3D in [room.volume, room.camera]:
		node.reparent(self)
	room.camera.make_current()
	room.volume.add_child(Rig.configure(FluidVolumeEmitter3D.new(), {"temperature": 0.0, "smoke": 30.0}))
	for mode: int in [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_MODE_VIEWPORT]:
		for base: Vector2i in [Vector2i(512, 288), Vector2i(80, 80)]:
			Rig.configure(get_window(), {"content_scale_mode": mode, "content_scale_size": base})
			await frames(2)
			var image := await screenshot()
			check_less(image.get_pixelv(image.get_size() / 2).g, 0.7, "mode %d from %s" % [mode, base])
			check_greater(image.get_pixel(0, 0).g, 0.9)


func test_opaque_things_cut_it_at_their_depth_without_a_halo() -> void:
	var modes := [{}, {"scaling_3d_scale": 2.0}]
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		modes += [{"scaling_3d_scale": 1.0, "msaa_3d": Viewport.MSAA_4X}, {"msaa_3d": 0, "use_taa": true}]
	await check_edges(modes)


## Each of [param modes] adds to the viewport's settings so far.
func check_edges(modes: Array) -> void:
	var room := _before_white()
	room.add_block(AABB(Vector3(-0.6, -3, -3), Vector3(0.53, 6, 3)), Color.WHITE)
	room.add_block(AABB(Vector3(0.17, -3, 1.5), Vector3(0.2, 6, 0.01)), Color.WHITE)
	Rig.configure(room.camera, {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 1.6})
	for mode: Dictionary in modes:
		Rig.configure(room, mode)
		var image := await room.picture()
		# These are the pixels on both sides of each edge. TAA blurs those itself.
		var ways := {4: 2.0, 7: 1.0, 20: 1.0, 23: 2.0, 27: 2.0, 30: 0.0, 33: 0.0, 36: 2.0}
		for x: int in [1, 13, 32, 44] if room.use_taa else ways.keys():
			var way: float = ways.get(x, {13: 1.0, 32: 0.0}.get(x, 2.0))
			check_near(image.get_pixel(x, 24).g, exp(-0.6 * way), 0.03, "at %d with %s" % [x, mode])


func test_its_faces_do_not_show() -> void:
	var room := _before_white({"edge_fade": 0.2})
	check_greater((await room.seen_at(Vector3(0.97, 0, 1))).g, 0.97)
	check_less((await room.seen_at()).g, 0.45)


func test_every_kind_of_light_shines_on_it_and_it_shadows_itself() -> void:
	var room := Room.new(self, {"density": 4.0, "smoke_color": Color.WHITE})
	room.fill(WHOLE)
	check_near(await room.seen_at(), Color.BLACK, 0.01)
	var aimed := {"position": Vector3(2, 0, 0.9), "rotation": Vector3(0, PI / 2, 0), "light_energy": 2.0}
	for light: Light3D in [DirectionalLight3D.new(), OmniLight3D.new(), SpotLight3D.new()]:
		room.add(light, aimed.merged({"light_color": Color.RED}))
		var near := await room.seen_at(Vector3(0.8, 0, 1))
		check_greater(
			near.r, 0.1 + near.g + 2.0 * (await room.seen_at(Vector3(-0.8, 0, 1))).r, light.get_class()
		)
		light.light_cull_mask = 2
		check_near(await room.seen_at(Vector3(0.8, 0, 1)), Color.BLACK, 0.01)
	Rig.configure(room.environment, {"ambient_light_source": 2, "ambient_light_color": Color.BLUE})
	check_greater((await room.seen_at()).b, 0.25)
	var sky: Material = Rig.configure(ProceduralSkyMaterial.new(), {"sky_top_color": Color.GREEN})
	room.environment.sky = Rig.configure(Sky.new(), {"sky_material": sky, "radiance_size": 0})
	Rig.configure(room.environment, {"ambient_light_source": 3, "ambient_light_color": Color.BLACK})
	await room.picture()
	var under_sky := await room.seen_at(Vector3(0, 0.8, 1))
	check_greater(under_sky.g, 0.05 + under_sky.r)


func test_it_is_brighter_with_the_sun_behind_it() -> void:
	var room := Room.new(self, {"density": 0.1, "forward_scattering": 0.5})
	room.fill(WHOLE)
	var sun: Node3D = room.add(DirectionalLight3D.new())
	var front := (await room.seen_at()).g
	sun.rotation.y = PI
	check_greater((await room.seen_at()).g, 4.0 * front)


func test_fire_is_hotter_in_colour_as_it_is_in_kelvin_and_lights_the_ground() -> void:
	var room := Room.new(self, {"density": 2.0, "fire_brightness": 1.0})
	room.fill(AABB(Vector3(-0.5, -0.5, -0.5), Vector3.ONE), {"smoke": 0.0, "temperature": 1.0})
	var orange := await room.seen_at()
	check(orange.r > 0.3 and orange.r > 2.0 * orange.g and orange.g > 2.0 * orange.b, str(orange))
	room.volume.fire_temperature = 6500.0
	var white := await room.seen_at()
	check_near(white.b / white.r, 1.0, 0.1)
	room.add(MeshInstance3D.new(), {"mesh": BoxMesh.new(), "position": Vector3(0, 1.5, -2)})
	check_near(await room.seen_at(Vector3(0, 1.5, -1.5)), Color.BLACK, 0.01)
	room.volume.light_energy = 1.0
	check_greater((await room.seen_at(Vector3(0, 1.5, -1.5))).r, 0.2)
	room.own_world_3d = false
	check_greater((await room.seen_at(Vector3(0, 1.5, -1.5))).r, 0.2, "in another world")
	room.transparent_bg = true
	check_greater((await room.seen_at()).a, 0.3, "glow in a transparent viewport")


func test_fog_hides_it() -> void:
	var room := Room.new(self, SOOT.merged({"density": 50.0}, true))
	room.fill(WHOLE)
	Rig.configure(
		room.environment, {"fog_enabled": true, "fog_light_color": Color.WHITE, "fog_density": 0.2}
	)
	check_near((await room.seen_at()).g, 1.0 - exp(-0.2 * 4.05), 0.03)


func test_it_sorts_with_volumes_glass_and_liquids() -> void:
	var room := Room.new(self, {"density": 30.0, "smoke_color": Color.RED, "shadow_strength": 0.0})
	Rig.configure(room.environment, {"ambient_light_source": 2, "ambient_light_color": Color.WHITE})
	var settings := Room.STILL.merged(
		{"size": Vector3(1, 1, 0.5), "density": 30.0, "smoke_color": Color.GREEN, "shadow_strength": 0.0},
		true
	)
	var other: Node3D = room.add(FluidVolume3D.new(), settings)
	room.add_emitter({"radius": 9.0})
	var glass := room.add_block(AABB(Vector3(-0.5, -0.5, 0), Vector3(1, 1, 0.1)), Color(0, 1, 0, 0.99))
	glass.mesh.material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var paint := {"size": Vector3(1, 1, 0.5), "cell_size": 0.125, "color": Color.GREEN, "opacity": 1.0}
	var liquid: Node3D = room.add(FluidLiquid3D.new(), paint.merged({"gravity": Vector3.ZERO}))
	liquid.fill(WHOLE)
	for thing: Node3D in [other, glass, liquid]:
		for each: Node3D in [other, glass, liquid]:
			each.visible = each == thing
		for z: float in [1.6, -1.6]:
			thing.position.z = z
			var seen := await room.seen_at()
			check_eq(seen.g > 2.0 * seen.r, z > 0.0, "%s at %s: %s" % [thing.get_class(), z, seen])


func test_each_eye_sees_it_in_its_place() -> void:
	var room := _before_white({"size": Vector3.ONE * 0.4, "density": 50.0})
	# Without glow, Godot's tone mapper binds a texture of one layer for two views, which fails validation.
	Rig.configure(room.environment, {"glow_enabled": true, "glow_intensity": 0.0})
	room.volume.position.z = 1.0
	var headset := TwoViews.Headset.new()
	XRServer.add_interface(headset)
	XRServer.primary_interface = headset
	Rig.configure(room, {"use_xr": true, "render_target_update_mode": SubViewport.UPDATE_ALWAYS})
	await frames(3)
	var side := int(headset._get_render_target_size().x)
	for index: int in 2 if RenderingServer.is_on_render_thread() else 0:
		var texture := headset.get_render_target_texture(headset.target)
		var bytes := RenderingServer.get_rendering_device().texture_get_data(texture, index)
		var image := Image.create_from_data(side, side, false, Image.FORMAT_RGBAH, bytes)
		var dark := range(side).filter(func(x: int) -> bool: return image.get_pixel(x, side / 2).g < 0.5)
		var expected := 0.5 * side * (1.0 - headset.eye(index).origin.x / 2.9 / tan(deg_to_rad(15.0)))
		check_near(0.5 * (dark[0] + dark[-1] + 1), expected, 1.5, "eye %d" % index)
	check(not room.volume.is_sleeping())
	room.use_xr = false
	XRServer.primary_interface = null
	XRServer.remove_interface(headset)


func test_a_shader_reads_its_fields() -> void:
	var room := Room.new(self, {"visible": false, "position": Vector3(0.5, 0, 0)})
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = """shader_type spatial;
render_mode unshaded;
uniform sampler3D field : repeat_disable;
uniform mat4 to_cube;
void fragment() { ALBEDO = texture(field, (to_cube * INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz + 0.5).rgb; }"""
	material.set_shader_parameter("to_cube", room.volume.get_texture_transform().affine_inverse())
	material.set_shader_parameter("field", room.volume.get_density_texture())
	room.add(
		MeshInstance3D.new(),
		{"mesh": QuadMesh.new(), "scale": Vector3.ONE * 3, "material_override": material}
	)
	check_near(await room.seen_at(), Color.BLACK, 0.01)
	var amounts := {"smoke": 0.5, "temperature": 0.1, "fuel": 0.8, "color": Color.CYAN, "radius": 0.5}
	var spot := Vector3(0.8, 0.4, 0)
	room.add_emitter(amounts.merged({"position": spot, "velocity": Vector3(0.5, 0, 0)}))
	check_near(await room.seen_at(spot), Color(0.5, 0.1, 0.8), 0.03)
	check_near(await room.seen_at(Vector3(0.8, -0.4, 0)), Color.BLACK, 0.01)
	room.volume.resolution = 24
	check_near(await room.seen_at(spot), Color(0.5, 0.1, 0.8), 0.03)
	material.set_shader_parameter("field", room.volume.get_color_texture())
	check_near(await room.seen_at(spot), Color.CYAN, 0.03)
	material.set_shader_parameter("field", room.volume.get_velocity_texture())
	check_near(await room.seen_at(spot), Color(0.5, 0, 0), 0.12)
	room.volume.free()
	check_near(await room.seen_at(spot), Color.BLACK, 0.01)
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		await _check_that_a_fog_volume_draws_it()


func _check_that_a_fog_volume_draws_it() -> void:
	var room := Room.new(self, {"visible": false})
	room.environment.background_color = Color.WHITE
	Rig.configure(room.environment, {"volumetric_fog_enabled": true, "volumetric_fog_density": 0.0})
	Rig.configure(room.environment, {"volumetric_fog_temporal_reprojection_enabled": false})
	var material: Material = Rig.configure(FogMaterial.new(), {"density": 4.0, "edge_fade": 0.0})
	material.density_texture = room.volume.get_density_texture()
	var placed := {"size": Vector3.ONE, "transform": room.volume.get_texture_transform()}
	room.add(FogVolume.new(), placed.merged({"material": material}))
	room.add_emitter({"position": Vector3(0.5, 0.5, 0), "radius": 0.4})
	check_less((await room.seen_at(Vector3(0.5, 0.5, 0))).g, 0.5)
	check_greater((await room.seen_at(Vector3(-0.5, 0.5, 0))).g, 0.9)


func _before_white(settings: Dictionary = {}) -> Room:
	var room := Room.new(self, SOOT.merged(settings, true))
	room.environment.background_color = Color.WHITE
	room.fill(WHOLE)
	return room
