extends "res://weather/weather_test.gd"
## Where the weather lies in a scene, and its atmosphere, under every renderer.
## launch: default
## launch: --rendering-method mobile
## launch: --render-thread separate
## launch: --render-thread separate --verbose
## launch: --rendering-method gl_compatibility

const BLUE := Color(0.2, 0.4, 0.8)
const SKY_SHADER := """
shader_type sky;
#define PAINT COLOR = tint * gains[1];
uniform vec3 tint : source_color;
uniform float gains[2];
// void sky() { is no function.
void sky() {
	if (EYEDIR.y > -2.0) { PAINT }
}
"""

var _view: SubViewport
var _camera: Camera3D


func test_it_lies_over_a_2d_scene_and_under_its_ui() -> void:
	var ui := CanvasLayer.new()
	ui.add_child(_patch(Rect2(0, 0, 100, 240)))
	add_child(ui)
	var weather := add_weather()
	var world := _patch(Rect2(0, 0, 320, 240))
	world.z_index = 4000
	add_child(world)
	for index: int in [0, 2]:
		move_child(weather, index)
		var picture := await screenshot()
		check_eq(mean(picture.get_region(Rect2i(0, 0, 100, 240))), 0.0, "the UI is dry")
		check_greater(mean(picture.get_region(Rect2i(100, 0, 220, 240))), 0.005, "the world is not")
	weather.layer = 2
	var covered := (await screenshot()).get_region(Rect2i(0, 0, 100, 240))
	check_greater(mean(covered), 0.005, "a higher layer covers the UI")


func test_it_lies_over_a_3d_scene_and_under_its_plain_controls() -> void:
	_stage(Vector2i(160, 120)).environment = _plain(Color.BLACK)
	_view.add_child(_patch(Rect2(0, 0, 60, 120)))
	add_weather({}, _view)
	var picture := await picture_of(_view)
	check_eq(mean(picture.get_region(Rect2i(0, 0, 60, 120))), 0.0, "the UI is dry")
	check_greater(mean(picture.get_region(Rect2i(60, 0, 100, 120))), 0.005, "the world is not")


func test_it_looks_alike_with_hdr_2d() -> void:
	var viewport := add_viewport(Vector2i(240, 180))
	var scene := _patch(Rect2(0, 0, 240, 180))
	scene.color = Color8(77, 77, 77)
	viewport.add_child(scene)
	var weather := add_weather({"process_mode": PROCESS_MODE_DISABLED, "intensity": 1.0}, viewport)
	for look: Array in [[VfxWeather.KIND_RAIN, 0.0], [VfxWeather.KIND_SNOW, 0.0], [VfxWeather.KIND_RAIN, 0.3]]:
		weather.kind = look[0]
		weather.haze = look[1]
		var added: Array[float] = []
		for hdr: bool in [false, true]:
			viewport.use_hdr_2d = hdr
			added.append(mean(await picture_of(viewport)) - scene.color.g)
		check_greater(added[0], 0.005, "it shows")
		check_near(added[1] / added[0], 1.0, 0.15, "the light that %s adds" % [look])


func test_every_kind_of_sky_is_shifted_and_given_back() -> void:
	var environment := _plain(BLUE)
	_stage().environment = environment
	var sun := DirectionalLight3D.new()
	sun.rotation.x = -2.0
	_view.add_child(sun)
	_camera.rotation.x = 0.5
	var settings := {"sky_hue_shift": -0.8, "sky_saturation_shift": -0.1, "sky_brightness_shift": -0.33}
	var weather := add_weather(settings.merged({"intensity": 0.0, "enabled": false}), _view)
	for material: Material in [null, _procedural(), _panorama(), PhysicalSkyMaterial.new(), _custom()]:
		if material:
			_use_sky(environment, material)
		var own := await _seen()
		weather.enabled = true
		var wanted := Color.from_hsv(fposmod(own.h - 0.8, 1.0), own.s - 0.1, own.v * 0.67)
		check_greater(own.s, 0.1, "%s has a colour" % material)
		check_near(await _seen(), wanted, 0.04, "%s, shifted" % material)
		weather.atmosphere_strength = 0.5
		check_near(await _seen(), own.lerp(wanted, 0.5), 0.04, "%s, half shifted" % material)
		weather.atmosphere_strength = 1.0
		weather.enabled = false
		check_near(await _seen(), own, 0.005, "%s, given back" % material)


func test_fog_hides_by_its_density_and_is_no_darker_than_its_floor() -> void:
	var environment := _plain(Color.BLACK)
	environment.fog_light_color = Color(0.1, 0.1, 0.1)
	_stage().environment = environment
	_add_wall(100.0)
	var weather := add_weather({"intensity": 0.0, "fog_density": 0.005, "fog_min_brightness": 0.8}, _view)
	check_near((await _seen()).g, _fogged(0.8, 0.5), 0.03, "Beer's law")
	environment.fog_light_energy = 0.1
	check_near((await _seen()).g, _fogged(0.8, 0.5), 0.03, "a low energy")
	environment.fog_light_energy = 1.0
	environment.fog_enabled = true
	environment.fog_density = 0.02
	check_near((await _seen()).g, _fogged(0.8, 2.0), 0.03, "the game's own denser fog")
	environment.fog_light_color = Color(0.9, 0.9, 0.9)
	check_near((await _seen()).g, _fogged(0.9, 2.0), 0.03, "the game's own brighter fog")
	environment.fog_light_color = Color(0.4, 0.4, 0.4)
	weather.free()
	check_near((await _seen()).g, _fogged(0.4, 2.0), 0.03, "the game's fog as it now is")


func test_the_shift_follows_what_the_game_does_to_its_sky() -> void:
	var environment := _plain(Color.BLACK)
	_stage().environment = environment
	var procedural := _procedural()
	_use_sky(environment, procedural)
	add_weather({"intensity": 0.0, "sky_saturation_shift": -1.0}, _view)
	await _check_grey(0.8, "from the first frame")
	procedural.sky_top_color = Color(0.5, 0, 0)
	procedural.sky_horizon_color = Color(0.5, 0, 0)
	await _check_grey(0.5, "a new colour")
	procedural.sky_cover = _panorama().panorama
	check_less((await _seen()).s, 0.02, "no flash of colour while it changes its shader")
	check_greater((await _seen()).v, 0.7, "its cover shows")
	var custom := _custom()
	environment.sky.sky_material = custom
	await _check_grey(0.8, "a new material")
	var gains: Array = custom.get_shader_parameter("gains")
	gains[1] = 0.0
	custom.set_shader_parameter("gains", gains)
	await _check_grey(0.0, "an array that is changed in place")
	custom.shader.code = "shader_type sky; void sky() { COLOR = vec3(0.0, 1.0, 0.0); }"
	await _check_grey(1.0, "new code")
	_use_sky(environment, _custom())
	await _check_grey(0.8, "a new sky")


func test_it_takes_the_environment_that_the_camera_sees() -> void:
	_stage()
	add_weather({"intensity": 0.0, "sky_saturation_shift": -1.0}, _view)
	await frames(1)
	var fallback := _plain(Color(0.3, 0, 0))
	_view.find_world_3d().fallback_environment = fallback
	await _check_grey(0.3, "the fallback")
	var world := WorldEnvironment.new()
	world.environment = _plain(Color(0, 0.5, 0))
	_view.add_child(world)
	await _check_grey(0.5, "a WorldEnvironment")
	_camera.environment = _plain(Color(0, 0, 0.7))
	await _check_grey(0.7, "the camera's")
	_stage().environment = fallback
	check_near(await _seen(), Color(0.3, 0, 0), 0.03, "the one that it has left is as it was")


func test_two_nodes_share_an_environment_and_never_change_it() -> void:
	var environment := _plain(BLUE)
	_use_sky(environment, _procedural())
	_stage().environment = environment
	var saved := _saved(environment)
	var own := await _seen()
	var first := add_weather({"intensity": 0.0}, _view)
	first.apply_overcast()
	var preset := [first.sky_hue_shift, first.sky_saturation_shift, first.sky_brightness_shift]
	preset += [first.fog_density, first.fog_min_brightness]
	check_eq(preset, [-0.8, -0.7, -0.33, 0.001, 0.8], "the preset")
	var overcast := await _seen()
	check(overcast.s < 0.1 and overcast.v < own.v, "a grey day: %s" % overcast)
	var second: VfxWeather = first.duplicate()
	_view.add_child(second)
	check_near(await _seen(), overcast, 0.005, "two are as one")
	check_eq(_saved(environment), saved, "what would be saved")
	first.free()
	check_near(await _seen(), overcast, 0.005, "the second holds it")
	_view.remove_child(second)
	check_near(await _seen(), own, 0.005, "the last gives it back")
	second.free()


func test_a_sky_that_darkened_under_the_weather_never_lights_the_scene_as_it_was() -> void:
	var environment := _plain(BLUE)
	var sky := _custom()
	_use_sky(environment, sky)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	_stage().environment = environment
	_add_wall(2.0).material_override = null
	var weather := add_weather({"intensity": 0.0, "fog_density": 1e-6}, _view)
	# The game's sky comes back, and then the weather's double of it.
	for shifts: Array in [[-0.5, 0.0], [0.0, -0.5]]:
		sky.set_shader_parameter("tint", Color.WHITE)
		weather.sky_saturation_shift = shifts[1]
		await frames(10)
		check_greater((await _seen()).v, 0.5, "by day")
		weather.sky_saturation_shift = shifts[0]
		await frames(1)
		sky.set_shader_parameter("tint", Color.BLACK)
		await frames(1)
		weather.sky_saturation_shift = shifts[1]
		check_less((await _seen()).v, 0.05, "at night, with a shift of %s" % shifts[1])


func test_a_sky_can_be_freed_in_the_frame_that_gives_it_back() -> void:
	_stage().environment = _plain(BLUE)
	_use_sky(_camera.environment, _custom())
	var weather := add_weather({"intensity": 0.0, "sky_saturation_shift": -1.0}, _view)
	await _check_grey(0.8, "at first")
	var sky: WeakRef = weakref(_camera.environment.sky)
	weather.free()
	_camera.environment = _plain(Color.BLACK)
	check(sky.get_ref() != null, "it lasts while Godot points to it")
	await _check_grey(0.0, "afterwards")
	await frames(2)
	check_eq(sky.get_ref(), null, "and no longer")


func test_an_overcast_night_is_as_dark_as_its_fog() -> void:
	_stage().environment = _plain(Color.BLACK)
	var weather := add_weather({"intensity": 0.0}, _view)
	weather.apply_overcast()
	check_greater((await _seen()).v, 0.2, "the preset's pale fog")
	weather.fog_min_brightness = 0.0
	_camera.environment.fog_light_color = Color(0.05, 0.05, 0.05)
	check_less((await _seen()).v, 0.03, "dimmed as the manual says")


func test_in_a_transparent_viewport_it_covers_only_where_it_falls() -> void:
	_stage(Vector2i(120, 90)).environment = _plain(Color.BLACK)
	var settings := {"process_mode": PROCESS_MODE_DISABLED, "kind": VfxWeather.KIND_SNOW, "color": Color.WHITE}
	var weather := add_weather(settings, _view)
	var over_black := await picture_of(_view)
	_view.transparent_bg = true
	weather.apply_overcast()
	check_less(difference(await picture_of(_view), over_black), 0.001, "the same light")
	var image := _view.get_texture().get_image()
	var worst := 0.0
	for index: int in 120 * 90:
		var pixel := image.get_pixel(index % 120, floori(index / 120.0))
		worst = maxf(worst, absf(pixel.a - pixel.g))
	check_greater(mean(over_black), 0.005, "it shows")
	check_less(worst, 0.02, "white snow is as opaque as it is bright")


func test_a_sky_that_comes_and_goes_within_a_frame_leaves_nothing_behind() -> void:
	var environment := _plain(BLUE)
	_use_sky(environment, _custom())
	_stage().environment = environment
	var weather := add_weather({"intensity": 0.0, "sky_saturation_shift": -1.0}, _view)
	await _check_grey(0.8, "at first")
	var memory := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	for _flash in 8:
		for _toggle in 4:
			weather.enabled = not weather.enabled
		await _check_grey(0.8, "afterwards")
	weather.enabled = false
	await frames(3)
	check_less(RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED), memory + 1.0)


func _stage(size := Vector2i(16, 16)) -> Camera3D:
	_view = add_viewport(size)
	_camera = Camera3D.new()
	_view.add_child(_camera)
	return _camera


func _seen() -> Color:
	return (await picture_of(_view)).get_pixel(8, 7)


func _check_grey(value: float, message: String) -> void:
	check_near(await _seen(), Color(value, value, value), 0.04, message)


## What a black wall looks like behind fog of a brightness and an optical depth.
func _fogged(brightness: float, depth: float) -> float:
	return (Color(0, brightness, 0).srgb_to_linear() * (1.0 - exp(-depth))).linear_to_srgb().g


func _add_wall(distance: float) -> MeshInstance3D:
	var black := StandardMaterial3D.new()
	black.albedo_color = Color.BLACK
	black.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var wall := MeshInstance3D.new()
	wall.mesh = QuadMesh.new()
	wall.material_override = black
	wall.scale = Vector3.ONE * distance
	wall.position.z = -distance
	_view.add_child(wall)
	return wall


func _patch(rect: Rect2) -> ColorRect:
	var patch := ColorRect.new()
	patch.color = Color.BLACK
	patch.position = rect.position
	patch.size = rect.size
	return patch


func _plain(color: Color) -> Environment:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = color
	# Filtering a sky for its light is slow on a software GPU.
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	return environment


func _use_sky(environment: Environment, material: Material) -> void:
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.sky.process_mode = Sky.PROCESS_MODE_INCREMENTAL
	environment.sky.sky_material = material


func _procedural() -> ProceduralSkyMaterial:
	var material := ProceduralSkyMaterial.new()
	material.sky_top_color = BLUE
	material.sky_horizon_color = BLUE
	return material


func _panorama() -> PanoramaSkyMaterial:
	var image := Image.create(8, 4, false, Image.FORMAT_RGBA8)
	image.fill(BLUE)
	var material := PanoramaSkyMaterial.new()
	material.panorama = ImageTexture.create_from_image(image)
	return material


func _custom() -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = SKY_SHADER
	material.set_shader_parameter("tint", BLUE)
	material.set_shader_parameter("gains", [0.0, 1.0])
	return material


## Every property of an Environment, its sky and the sky's material.
func _saved(environment: Environment) -> Array:
	var values := []
	for resource: Resource in [environment, environment.sky, environment.sky.sky_material]:
		for property in resource.get_property_list():
			values.append(resource.get(property.name))
	return values
