extends FluidTest
## Rain and snow in the world: roofs, depth, light, wind, the ground and ponds.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## launch: --rendering-method gl_compatibility
## timeout: 240

const GROUND := """shader_type spatial;
render_mode unshaded;
#include "res://addons/fluid_fx/shaders/fluid_weather.gdshaderinc"
void fragment() {
	ALBEDO = vec3(0.5);
	ROUGHNESS = 1.0;
	FLUID_WEATHER;
}"""
const SIDE: int = 96

var room: Room
var weather: VfxWeather


func _ready() -> void:
	allow_messages("causing RenderingServer synchronizations")
	room = Room.new(self, {}, false)
	room.size = Vector2i(SIDE, SIDE)
	Rig.configure(room.camera, {"position": Vector3(0, 1.5, 0), "fov": 60.0})
	Rig.configure(room.environment, {"ambient_light_source": 2, "ambient_light_color": Color.WHITE})
	var falling := {"space": VfxWeather.SPACE_WORLD, "intensity": 0.5, "size": 4.0, "wind_angle": 0.0}
	weather = room.add(VfxWeather.new(), falling)


func test_a_roof_keeps_it_out_and_it_is_seen_through_the_door() -> void:
	room.add_block(AABB(Vector3(-5, 3, -4), Vector3(10, 0.02, 8)), Color.BLACK)
	room.add_block(AABB(Vector3(-5, 0, -4), Vector3(5, 3, 0.1)), Color.BLACK)
	room.add_block(AABB(Vector3(-5, -0.1, -4), Vector3(10, 0.1, 8)), Color.BLACK)
	for kind: int in 2:
		weather.kind = kind
		var image := await room.picture()
		save_frame(image, "door_%d" % kind)
		check_eq(_light(image, Rect2i(0, 0, 47, SIDE)), 0.0)
		check_greater(_light(image, Rect2i(49, 20, 47, 56)), 1.0)
	weather.roof_layers = 2
	check_greater(_light(await room.picture(), Rect2i(0, 0, 47, SIDE)), 1.0)
	weather.layers = 1 << 20
	check_eq(_light(await room.picture()), 0.0)


func test_a_script_may_change_it_while_a_light_leaves() -> void:
	var lamp: OmniLight3D = room.add(OmniLight3D.new(), {})
	await room.picture()
	room.child_exiting_tree.connect(weather.set.bind("intensity", 0.4).unbind(1), CONNECT_ONE_SHOT)
	lamp.free()
	check_greater(_light(await room.picture()), 1.0)


func test_it_stays_in_the_world_and_takes_its_light() -> void:
	weather.speed = 0.0
	var before := await room.picture()
	room.camera.position.x += 0.5
	check((await room.picture()).get_data() != before.get_data())
	room.camera.position.x -= 0.5
	check((await room.picture()).get_data() == before.get_data())
	room.environment.ambient_light_energy = 0.0
	check_eq(_light(await room.picture()), 0.0)
	var sky: Sky = Rig.configure(
		Sky.new(), {"sky_material": ProceduralSkyMaterial.new(), "radiance_size": 0}
	)
	var placed := {"position": Vector3(0, 1.5, -2)}
	for light: Light3D in [DirectionalLight3D.new(), OmniLight3D.new(), SpotLight3D.new()]:
		room.add(light, placed)
		check_greater(_light(await room.picture()), 0.1, light.get_class())
		light.free()
	Rig.configure(room.environment, {"ambient_light_source": Environment.AMBIENT_SOURCE_SKY, "sky": sky})
	check_greater(_light(await room.picture()), 0.1, "the sky")


func test_the_ground_is_wet_or_snowy_where_the_wind_takes_it() -> void:
	var material: Material = Rig.configure(
		ShaderMaterial.new(), {"shader": Rig.configure(Shader.new(), {"code": GROUND})}
	)
	room.add_block(AABB(Vector3(-9, -1, -9), Vector3(18, 1, 18)), Color.WHITE).material_override = material
	var roof := room.add_block(AABB(Vector3(-1, 2, -1), Vector3(2, 0.05, 2)), Color.WHITE)
	room.camera.look_at_from_position(Vector3(0, 1.9, 0), Vector3.ZERO, Vector3.FORWARD)
	room.camera.set_orthogonal(8.0, 0.05, 20.0)
	roof.visibility_range_end = 20.0
	var dry := await _ground(Vector3.ZERO)
	Rig.configure(weather, {"intensity": 0.0, "ground_cover": 1.0, "ground_materials": [material]})
	check_near(await _ground(Vector3(0.6, 0, 0.6)), dry, 0.01)
	check_less(await _ground(Vector3(1.4, 0, 0)), 0.6 * dry)
	Rig.configure(weather, {"kind": VfxWeather.KIND_SNOW, "wind_angle": 45.0, "wind_heading": 90.0})
	check_greater(await _ground(Vector3.ZERO), 1.5 * dry)
	check_near(await _ground(Vector3(0, 0, -2)), dry, 0.01)
	roof.position.x = 2.0
	check_near(await _ground(Vector3(0, 0, -2)), dry, 0.01, "until it next looks")
	weather.roof_update_interval = 0.0
	check_near(await _ground(Vector3(2, 0, -2)), dry, 0.01)
	weather.free()
	check_near(await _ground(Vector3.ZERO), dry, 0.01)


func test_drops_splash_where_they_land() -> void:
	Rig.configure(weather, {"intensity": 1.0, "wind_angle": 0.0})
	room.camera.position.y = 0.1
	room.camera.set_orthogonal(2.0, 0.1, 9.0)
	var band := Rect2i(0, 36, SIDE, 14)
	var without := _light(await room.picture(), band)
	room.add_block(AABB(Vector3(-20, -1, -20), Vector3(40, 1, 40)), Color.BLACK)
	weather.roof_update_interval = 0.0
	check_greater(_light(await room.picture(), band), 1.5 * without)


func test_rain_rings_a_pond_but_not_under_a_roof() -> void:
	allow_messages("FluidSurface3D lies flat and still")
	var water := {
		"size": Vector2(8, 8), "resolution": 48, "wave_speed": 0.0, "damping": 0.0, "visible": false
	}
	var surface: FluidSurface3D = room.add(FluidSurface3D.new(), water)
	room.add_block(AABB(Vector3(-9, 3, -9), Vector3(10, 0.1, 18)), Color.BLACK)
	await frames(30)
	var stirred := [0.0, 0.0]
	for index: int in 400:
		for side: int in 2:
			var spot := (
				Vector3(2.0 + 0.1 * (index % 20), 0, 0.4 * floorf(index / 20.0) - 4.0)
				* Vector3(2 * side - 1, 1, 1)
			)
			stirred[side] += absf(surface.get_height_at(spot))
	check_eq([stirred[0] > 0.0, stirred[1] > 0.01], [false, not surface.is_sleeping()])
	check_eq(surface.is_sleeping(), RenderingServer.get_current_rendering_method() == "gl_compatibility")


func _ground(spot: Vector3) -> float:
	return (await room.seen_at(spot)).g


func _light(image: Image, region: Rect2i = Rect2i(0, 0, SIDE, SIDE)) -> float:
	var sum := 0.0
	for y: int in range(region.position.y, region.end.y):
		for x: int in range(region.position.x, region.end.x):
			sum += image.get_pixel(x, y).g
	return sum
