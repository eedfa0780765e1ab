extends FluidTest
## Other materials read the fluid through the shader includes.
## launch: default
## launch: --rendering-method gl_compatibility

const INCLUDE: String = '#include "res://addons/fluid_fx/shaders/fluid_%s.gdshaderinc"\n'
const STILL := {"texture_size": Vector2i(48, 48), "visible": false, "buoyancy": 0.0, "cooling": 0.0}
const WINDY := {"wind": Vector2(40, 0), "auto_sleep_enabled": false}
const PROBE := """
varying vec2 place;
void vertex() { place = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy; }
void fragment() {
	vec2 uv = fluid_uv(place);
	COLOR = vec4(fluid_density(uv), fluid_temperature(uv), fluid_velocity(uv).x / 40.0, 1.0);
}
"""
const HAZE := """
void fragment() { COLOR = vec4(abs(fluid_haze(FRAGCOORD.xy, 4.0, 0.0)), 0.0, 1.0); }
"""
const BEND := """
void vertex() { VERTEX = fluid_bend(MODEL_MATRIX, VERTEX, vec2(0.0), 16.0, 40.0); }
"""
const PARTICLES := """
void start() { TRANSFORM = EMISSION_TRANSFORM; VELOCITY = vec3(0.0); }
void process() { VELOCITY.xy = fluid_carry(TRANSFORM[3].xy, VELOCITY.xy, 200.0, DELTA); }
"""
const SURFACE := """
render_mode unshaded;
void fragment() {
	vec3 albedo = vec3(0.0, 0.0, 1.0);
	vec3 emission = vec3(0.0);
	fluid_surface(UV, albedo, emission);
	ALBEDO = albedo + emission;
}
"""


func test_the_fields_are_found_in_the_frame_however_the_area_lies() -> void:
	var probe := _cover("fields", PROBE)
	for placement: Dictionary in [{}, {"rotation": 2.0, "scale": Vector2(-2, 1.5)}, {"world_space": true}]:
		var rig := _feeding(probe, placement)
		rig.add_dot(Vector2(8, -6), {"input_radius": 0.16, "edge_hardness": 8.0, "temperature": 0.5})
		var image := await screenshot()
		check_near(image.get_pixel(168, 114), Color(1, 0.5, 0), 0.05, "%s: on the stamp" % placement)
		check_eq(image.get_pixel(152, 126), Color.BLACK, "%s: beside it" % placement)
		rig.controller.position.x += 10
		var centre := Vector2(168 if rig.controller.world_space else 178, 114)
		check_near(Ink.seen(await screenshot()).centroid, centre, 0.6, "%s: after a move" % placement)
		rig.controller.wind = Vector2(20, 0)
		await frames(2)
		check_near(last_frame().get_pixel(170, 124).b, 0.5, 0.05, "%s: the wind" % placement)
		check_eq(last_frame().get_pixel(20, 20), Color.BLACK, "%s: outside the area" % placement)
		rig.free()
	check_eq(probe.get_shader_parameter("fluid_ink_field"), null, "nothing would be saved")


func test_a_material_sees_nothing_once_its_controller_is_done() -> void:
	var probe := _cover("fields", PROBE)
	var endings := {
		"freed": func(rig: Rig) -> void: rig.controller.free(),
		"taken off the list": func(rig: Rig) -> void: rig.controller.field_materials.clear(),
		"cleared": func(rig: Rig) -> void: rig.controller.clear(),
	}
	for ending: String in endings:
		var rig := _feeding(probe)
		rig.add_dot(Vector2.ZERO, {"input_radius": 0.2})
		check_greater((await screenshot()).get_pixelv(Rig.MIDDLE).r, 0.9, "before it is " + ending)
		endings[ending].call(rig)
		check_eq((await screenshot()).get_pixelv(Rig.MIDDLE), Color.BLACK, ending)
		rig.free()


func test_a_shared_material_outlives_one_controller_and_a_resize() -> void:
	var probe := _cover("fields", PROBE)
	var rigs: Array[Rig] = [_feeding(probe), _feeding(probe)]
	for rig: Rig in rigs:
		rig.add_dot(Vector2.ZERO, {"input_radius": 0.2})
	await frames(1)
	rigs[1].free()
	rigs[0].controller.texture_size = Vector2i(32, 32)
	check_greater((await screenshot()).get_pixelv(Rig.MIDDLE).r, 0.9)


func test_haze_shifts_the_view_only_where_it_is_warm() -> void:
	var rig := _feeding(_cover("haze", HAZE))
	rig.add_dot(Vector2(-10, 0), {"input_radius": 0.15})
	check_eq(Ink.seen(await screenshot()).total, 0.0, "cold ink")
	rig.add_dot(Vector2(8, 0), {"input_radius": 0.15, "temperature": 1.0})
	var shift := Ink.seen(await screenshot())
	check_greater(shift.peak, 0.7)
	check_near(shift.centroid, Rig.MIDDLE + Vector2(8, 0), 3.0)


func test_grass_leans_with_the_wind_from_its_root() -> void:
	var blade := Polygon2D.new()
	blade.polygon = [Vector2(-2, 0), Vector2(-2, -16), Vector2(2, -16), Vector2(2, 0)]
	blade.position = Rig.MIDDLE + Vector2(0, 8)
	blade.material = _material("canvas_item", "bend", BEND)
	add_child(blade)
	check_near(Ink.seen(await screenshot()).centroid, Rig.MIDDLE, 0.1, "in still air")
	_feeding(blade.material, WINDY)
	# Half of the full lean is an arc of 0.65 radians, whose tip lies 16 * (1 - cos 0.65) / 0.65 pixels aside.
	for mirror: float in [1.0, -1.0]:
		blade.scale.x = mirror
		await frames(2)
		check_near(Ink.seen(last_frame()).centroid.x, Rig.MIDDLE.x + 2.5, 0.4, "scale %s" % mirror)
		check_eq(last_frame().get_pixel(159, 127), Color.WHITE, "the root stays")


func test_particles_drift_at_the_speed_of_the_flow() -> void:
	var dust := GPUParticles2D.new()
	var speck := Rig.texture(Vector2i(4, 4), func(_uv: Vector2) -> Color: return Color.WHITE)
	Rig.configure(dust, {"amount": 1, "lifetime": 9.0, "fixed_fps": 0, "texture": speck})
	dust.process_material = _material("particles", "particles", PARTICLES)
	dust.position = Rig.MIDDLE - Vector2(12, 0)
	add_child(dust)
	_feeding(dust.process_material, WINDY)
	await frames(6)
	var start := Ink.seen(last_frame()).centroid
	await frames(15)
	check_near(Ink.seen(last_frame()).centroid - start, Vector2(10, 0), 1.5)


func test_a_surface_shows_the_ink_as_the_controller_would() -> void:
	var quad := MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	quad.material_override = _material("spatial", "surface", SURFACE)
	add_child(quad)
	var view := {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 5.0, "position": Vector3.BACK}
	add_child(Rig.configure(Camera3D.new(), view))
	var rig := _feeding(quad.material_override)
	var orange := {"input_radius": 0.15, "edge_hardness": 8.0, "input_color": Color(0.8, 0.4, 0)}
	rig.add_dot(Vector2(10, -10), orange)
	await frames(2)
	check_near(last_frame().get_pixel(170, 110), Color(0.8, 0.4, 0), 0.04, "the ink")
	check_near(last_frame().get_pixel(150, 130), Color.BLUE, 0.04, "the bare surface")
	rig.controller.heat_gradient = Rig.configure(Gradient.new(), {"colors": [Color.GREEN, Color.GREEN]})
	check_near((await screenshot()).get_pixel(170, 110), Color.GREEN, 0.04, "the heat gradient")


func _material(type: String, include: String, code: String) -> ShaderMaterial:
	var shader := Shader.new()
	shader.code = "shader_type %s;\n" % type + INCLUDE % include + code
	return Rig.configure(ShaderMaterial.new(), {"shader": shader})


## Covers the window with a canvas shader.
func _cover(include: String, code: String) -> ShaderMaterial:
	var cover := _material("canvas_item", include, code)
	add_child(Rig.configure(ColorRect.new(), {"size": Vector2(320, 240), "material": cover}))
	return cover


func _feeding(reader: ShaderMaterial, settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, STILL.merged(settings))
	rig.controller.field_materials = [null, reader]
	return rig
