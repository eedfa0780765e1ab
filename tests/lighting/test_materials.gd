extends FluidTest
## The lighting models of 3D materials, by the pixels that they give.
## launch: default
## launch: --rendering-method gl_compatibility

const Formulas := preload("res://lighting/formulas.gd")
const Studio := preload("res://lighting/studio.gd")
const MODELS: Array[String] = ["lambert", "blinn_phong", "metallic_roughness", "specular_glossiness"]
const CLAY := Color(0.8, 0.5, 0.3)
const TEAL := Color(0.3, 0.5, 0.6)
const ON_THE_BASE := """
shader_type spatial;
// Names that users give their uniforms, and that the include must leave free.
uniform float normal;
uniform float color;
uniform float roughness;
uniform float specular;
uniform float diffuse;
#include "res://addons/fluid_fx/shaders/lighting/base.gdshaderinc"
void fragment() {
	ALBEDO = vec3(1.0);
	SPECULAR = 0.0;
	NORMAL = fluid_normal_map(FLUID_TBN_OF(UV), vec2(0.8, 0.6), 1.0);
}
void light() {
	FluidLight source = FLUID_LIGHT;
	DIFFUSE_LIGHT += source.color * vec3(dot(NORMAL, source.direction), dot(NORMAL, FLUID_VIEW), 0.5);
}
"""

var _is_forward_plus := RenderingServer.get_current_rendering_method() == "forward_plus"
## Mobile has fewer bits, and Compatibility only approximates sRGB.
var _slack: float = 0.01 if _is_forward_plus else 0.03
## Compatibility leaks a sky's textures, so only Forward+ gets one.
var _sky: Sky = (
	Rig.configure(Sky.new(), {"sky_material": ProceduralSkyMaterial.new(), "radiance_size": 0})
	if _is_forward_plus
	else null
)


func test_each_model_follows_its_formula_at_known_angles() -> void:
	var studio := Studio.new(self, QuadMesh.new(), MODELS.map(Studio.ready_made))
	studio.sun.light_energy = 0.4
	var worst := 0.0
	# The surface's tilt and the light's, from the view.
	for degrees: Array in [[0, 0], [0, 30], [0, 60], [0, 80], [25, 50], [60, 110], [-40, 20], [0, 100]]:
		var normal := Vector3.BACK.rotated(Vector3.UP, deg_to_rad(degrees[0]))
		var light := Vector3.BACK.rotated(Vector3.UP, deg_to_rad(degrees[1]))
		worst = maxf(worst, await _compare_with_formulas(studio, normal, light, CLAY, TEAL, 0.65, 0.3))
	note("largest error %.2f%%" % (100.0 * worst))


func test_any_surface_follows_the_formulas() -> void:
	var studio := Studio.new(self, QuadMesh.new(), MODELS.map(Studio.ready_made))
	studio.sun.light_energy = 0.25
	for _case: int in 100 if is_long_run() else 6:
		var normal := Vector3(rng.randf_range(-1, 1), rng.randf_range(-1, 1), 1.0).normalized()
		var light := (normal + 0.5 * Vector3(rng.randf_range(-1, 1), rng.randf_range(-1, 1), 0)).normalized()
		var albedo := Color.from_hsv(rng.randf(), rng.randf_range(0, 0.6), rng.randf_range(0.6, 1))
		var specular := Color.from_hsv(rng.randf(), rng.randf_range(0, 0.5), rng.randf_range(0.4, 0.9))
		await _compare_with_formulas(studio, normal, light, albedo, specular, rng.randf_range(0.6, 1), rng.randf())


func test_metallic_roughness_matches_the_standard_material() -> void:
	var materials := []
	for surface: Array in [[0.0, 0.3, 0.5], [0.0, 1.0, 0.2], [0.5, 0.6, 0.9], [1.0, 0.35, 0.5], [1.0, 0.9, 0.5]]:
		var shared := {"albedo_color": CLAY, "metallic": surface[0], "roughness": surface[1]}
		materials.append(Studio.ready_made("metallic_roughness", shared.merged({"specular": surface[2]})))
		materials.append(Rig.configure(StandardMaterial3D.new(), shared.merged({"metallic_specular": surface[2]})))
	await _expect_equal_pairs(materials)


func test_the_two_pbr_models_agree_on_equivalent_inputs() -> void:
	var materials := []
	for surface: Array in [[0.0, 0.3], [0.0, 0.9], [0.4, 0.5], [1.0, 0.4], [1.0, 0.8]]:
		var base := CLAY.srgb_to_linear()
		var specular := Color(0.04, 0.04, 0.04).lerp(base, surface[0])
		var diffuse: Color = base * (1.0 - surface[0]) / (1.0 - specular.r)
		var glossy := {"albedo_color": diffuse.linear_to_srgb(), "specular_color": specular.linear_to_srgb()}
		materials.append(Studio.ready_made("specular_glossiness", glossy.merged({"glossiness": 1 - surface[1]})))
		var metallic := {"albedo_color": CLAY, "metallic": surface[0], "roughness": surface[1]}
		materials.append(Studio.ready_made("metallic_roughness", metallic))
	await _expect_equal_pairs(materials)


func test_omni_and_spot_lights_fade_and_every_light_casts_shadows() -> void:
	var studio := Studio.new(self, QuadMesh.new(), [Studio.ready_made("lambert", {"albedo_color": Color.WHITE})])
	Rig.configure(studio.camera, {"position": 4.0 * Vector3.BACK, "near": 0.1, "far": 8.0})
	var shade := {"mesh": BoxMesh.new(), "position": Vector3.BACK, "scale": Vector3(1, 1, 0.1), "cast_shadow": 3}
	var blocker := studio.add(MeshInstance3D.new(), shade)
	var lamp := {"position": 2.0 * Vector3.BACK, "visible": false}
	var omni := studio.add(OmniLight3D.new(), lamp.merged({"omni_range": 20.0, "omni_attenuation": 2.0}))
	var spot := studio.add(SpotLight3D.new(), lamp.merged({"spot_range": 20.0, "spot_attenuation": 2.0}))
	for light: Light3D in [studio.sun, omni, spot]:
		Rig.configure(light, {"visible": true, "shadow_enabled": true})
		blocker.hide()
		await frames(2)
		check_near(studio.centre(0).x, 1.0 if light == studio.sun else 0.25, _slack, light.get_class())
		blocker.show()
		await frames(2)
		check_less(studio.centre(0).x, 0.01, "in the shadow of a " + light.get_class())
		light.hide()


func test_ambient_light_emission_and_textures_apply_to_every_model() -> void:
	var halves := Rig.texture(Vector2i(2, 1), func(uv: Vector2) -> Color: return CLAY * float(uv.x > 0.5))
	var maps := {"albedo_color": Color.WHITE, "albedo_texture": halves, "emission_color": TEAL, "specular": 0.0}
	maps.merge({"uv_scale": Vector2.ZERO, "uv_offset": Vector2(0.75, 0.5), "specular_color": Color.BLACK})
	var studio := Studio.new(self, QuadMesh.new(), MODELS.map(Studio.ready_made.bind(maps)))
	studio.sun.hide()
	var ambient := {"ambient_light_source": 2, "ambient_light_color": Color.WHITE, "ambient_light_energy": 0.5}
	Rig.configure(studio.environment, ambient)
	await frames(2)
	var expected := Formulas.rgb(0.5 * CLAY.srgb_to_linear() + TEAL.srgb_to_linear())
	for cell: int in MODELS.size():
		check_near(studio.centre(cell), expected, _slack, MODELS[cell])


func test_a_normal_map_and_a_model_of_ones_own() -> void:
	var bumps := Rig.texture(Vector2i.ONE, func(_uv: Vector2) -> Color: return Color(0.8, 0.6, 1.0))
	var mapped := Studio.ready_made("lambert", {"albedo_color": Color.WHITE, "normal_texture": bumps})
	var own := ShaderMaterial.new()
	own.shader = Rig.configure(Shader.new(), {"code": ON_THE_BASE})
	var studio := Studio.new(self, QuadMesh.new(), [mapped, own])
	var light := Vector3(0.3, 0.6, 0.7).normalized()
	studio.shine_from(light)
	for turn: float in [0.0, 0.5 * PI]:
		for cell: Node3D in studio.cells:
			cell.rotation.z = turn
		await frames(2)
		var normal := Vector3(0.6, 0.2, sqrt(0.6)).rotated(Vector3.BACK, turn)
		check_near(studio.centre(0).x, normal.dot(light), _slack, "with the mesh's tangents")
		check_near(studio.centre(1), Vector3(normal.dot(light), normal.z, 0.5), _slack, "with derived ones")


## Returns the largest error, as a share of the expected colour.
func _compare_with_formulas(
	studio: Studio, normal: Vector3, light: Vector3, color: Color, tint: Color, roughness: float, metallic: float
) -> float:
	var inputs := {"albedo_color": color, "specular_color": tint, "shininess": 20.0, "metallic": metallic}
	inputs.merge({"roughness": roughness, "glossiness": 1.0 - roughness})
	for cell: MeshInstance3D in studio.cells:
		cell.basis = Basis(Quaternion(Vector3.BACK, normal))
		for input: String in inputs:
			cell.material_override.set_shader_parameter(input, inputs[input])
	studio.shine_from(light)
	await frames(2)
	var albedo := Formulas.rgb(color.srgb_to_linear())
	var specular := Formulas.rgb(tint.srgb_to_linear())
	var f0 := (0.04 * Vector3.ONE).lerp(albedo, metallic)
	var matte := 1.0 - specular[specular.max_axis_index()]
	var formulas: Array[Vector3] = [
		Formulas.lambert(normal, light, albedo),
		Formulas.blinn_phong(normal, light, albedo, specular, 20.0),
		Formulas.pbr(normal, light, albedo * (1.0 - metallic), f0, roughness, _is_forward_plus),
		Formulas.pbr(normal, light, albedo * matte, specular, roughness, _is_forward_plus),
	]
	var worst := 0.0
	for cell: int in MODELS.size():
		var expected := formulas[cell] * studio.sun.light_energy
		var tolerance := _slack * (2.0 * expected.length() + 0.1)
		var case := "%s facing %s, lit from %s" % [MODELS[cell], normal, light]
		check_near(studio.centre(cell), expected, tolerance, case)
		worst = maxf(worst, studio.centre(cell).distance_to(expected) / maxf(expected.length(), 0.01))
	return worst


## Each material and the next look the same on a ball, under a sun, and then with ambient light too.
func _expect_equal_pairs(materials: Array) -> void:
	var ball: Mesh = Rig.configure(SphereMesh.new(), {"radial_segments": 24, "rings": 12})
	var studio := Studio.new(self, ball, materials)
	studio.shine_from(Vector3(0.5, 0.6, 0.6).normalized())
	Rig.configure(studio.sun, {"light_color": Color(1.0, 0.9, 0.8), "light_energy": 0.5, "light_specular": 0.8})
	for lighting: String in ["a sun", "a sun and ambient light"]:
		await frames(2)
		var worst := 0.0
		for cell: int in range(0, materials.size(), 2):
			var apart := studio.difference(cell, cell + 1)
			check_less(apart, _slack, "pair %d under %s" % [cell >> 1, lighting])
			worst = maxf(worst, apart)
		note("under %s they differ by at most %.2f%%" % [lighting, 100.0 * worst])
		Rig.configure(studio.environment, {"sky": _sky, "ambient_light_source": 2, "reflected_light_source": 2})
		studio.environment.ambient_light_color = TEAL
