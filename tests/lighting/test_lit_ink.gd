extends FluidTest
## Ink under 2D lights.
## launch: default
## launch: --rendering-method mobile
## launch: --rendering-method gl_compatibility

const Formulas := preload("res://lighting/formulas.gd")
const CLAY := Color(0.8, 0.5, 0.3)
const TEAL := Color(0.3, 0.5, 0.6)
const CENTRE := Vector2i(Rig.MIDDLE)
const LIT := {"lighting_model": 1, "lighting_ambient": 0.0, "lighting_relief": 0.1, "lighting_smoothing": 0.0}
const USERS := """
shader_type canvas_item;
render_mode blend_premul_alpha;
#define FLUID_LIT
#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"
void fragment() {
	COLOR = FLUID_INK(UV).bgra;
	FLUID_LIGHT_INK(UV);
}
"""


func test_level_ink_follows_each_models_formula() -> void:
	var surface := {"lighting_highlight_color": TEAL, "lighting_shininess": 12.0, "lighting_relief": 0.0}
	surface.merge({"lighting_metallic": 0.4, "lighting_roughness": 0.6})
	var rig := _blot(surface.merged({"lighting_specular_color": TEAL, "lighting_glossiness": 0.3}))
	var sun := _sun(Vector2.RIGHT)
	sun.energy = 0.5
	for hdr: bool in [false, true]:
		get_tree().root.use_hdr_2d = hdr
		var linear := hdr and RenderingServer.get_current_rendering_method() != "gl_compatibility"
		var albedo := Formulas.rgb(CLAY.srgb_to_linear() if linear else CLAY)
		var tint := Formulas.rgb(TEAL.srgb_to_linear() if linear else TEAL)
		for height: float in [1.0, 0.7, 0.3]:
			sun.height = height
			var light := Vector3(1.0 - height, 0.0, height).normalized()
			var formulas: Array[Vector3] = [
				Formulas.lambert(Vector3.BACK, light, albedo),
				Formulas.blinn_phong(Vector3.BACK, light, albedo, tint, 12.0),
				Formulas.pbr(Vector3.BACK, light, 0.6 * albedo, (0.04 * Vector3.ONE).lerp(albedo, 0.4), 0.6),
				Formulas.pbr(Vector3.BACK, light, (1.0 - tint.z) * albedo, tint, 0.7),
			]
			for model: int in formulas.size():
				rig.controller.lighting_model = model + 1
				var shown := Formulas.rgb((await screenshot()).get_pixelv(CENTRE))
				check_near(shown, 0.5 * formulas[model], 0.015, "model %d, height %s, HDR %s" % [model + 1, height, hdr])


func test_the_normal_is_the_slope_of_the_density_at_any_transform() -> void:
	var rig := _blot({"texture_size": Vector2i(192, 96), "sim_area_size": Vector2(128, 96)}, Color.WHITE)
	Rig.configure(rig.brush, {"input_radius": 0.45, "edge_hardness": 1.0})
	_sun(Vector2(0.6, -0.8))
	var light := Vector3(0.6, -0.8, 1.0).normalized()
	await frames(1)
	var density := rig.controller.get_dye_image()
	var area := rig.controller.get_area_rect()
	for case: int in 40 if is_long_run() else 6:
		var stretch := Vector2(rng.randf_range(0.8, 2) * (-1) ** case, rng.randf_range(0.8, 2))
		rig.transform = Transform2D(rng.randf() * TAU, stretch, rng.randf_range(-0.3, 0.3), Rig.MIDDLE)
		var image := await screenshot()
		var relief := 0.1 * 96.0 * sqrt(absf(rig.transform.determinant()))
		var to_texel := func(pixel: Vector2) -> Vector2:
			return (rig.to_local(pixel) - area.position) / area.size * Vector2(density.get_size())
		var height := func(pixel: Vector2) -> float: return 1.0 - exp(-_density(density, to_texel.call(pixel)))
		for spoke: int in 6:
			var pixel := rig.to_global(24.0 * Vector2.from_angle(spoke)).floor() + Vector2(0.5, 0.5)
			var normal := Vector3.BACK
			for axis: int in 2:
				var step: Vector2 = [Vector2.RIGHT, Vector2.DOWN][axis]
				normal[axis] = 0.5 * relief * (height.call(pixel - step) - height.call(pixel + step))
			var cover := minf(_density(density, to_texel.call(pixel)), 1.0)
			check_greater(cover, 0.2, "the ink on the slope")
			check_near(image.get_pixelv(pixel).r, cover * normal.normalized().dot(light), 0.02, str(rig.transform))


func test_a_point_light_has_a_place_an_energy_and_a_shadow() -> void:
	var rig := _blot({"lighting_relief": 0.0})
	var white := Rig.texture(Vector2i(256, 256), func(_uv: Vector2) -> Color: return Color.WHITE)
	var lamp := {"texture": white, "position": Vector2(80.5, 0.5), "height": 60.0, "energy": 1.5}
	var light := rig.add_named(PointLight2D.new(), "Lamp", lamp.merged({"shadow_enabled": true}))
	await _expect_centre(CLAY * 0.9, "1.5 times the cosine")
	var wall := {"polygon": PackedVector2Array([Vector2(50, -60), Vector2(54, 0), Vector2(50, 60)])}
	rig.add_named(LightOccluder2D.new(), "Wall", {"occluder": Rig.configure(OccluderPolygon2D.new(), wall)})
	await _expect_centre(Color.BLACK, "behind a wall")
	light.shadow_color = Color.BLUE
	await _expect_centre(Color.BLUE, "a coloured shadow")
	check_eq(last_frame().get_pixelv(CENTRE + Vector2i(-45, 0)), Color.BLACK, "where there is no ink")


func test_smoke_shades_its_far_side() -> void:
	var rig := _blot({"lighting_volume": 1.0, "lighting_relief": 0.08}, Color.WHITE)
	Rig.configure(rig.brush, {"input_radius": 0.4, "edge_hardness": 8.0})
	_sun(Vector2.RIGHT)
	var image := await screenshot()
	var near := image.get_pixelv(CENTRE + Vector2i(30, 0)).r
	check_greater(near, 1.5 * image.get_pixelv(CENTRE).r, "the near side against the middle")
	check_between(image.get_pixelv(CENTRE - Vector2i(30, 0)).r, 0.05, 0.7 * near, "the far side")


func test_without_a_light_the_ambient_share_and_the_glow_remain() -> void:
	var rig := _blot({"lighting_ambient": 0.5})
	await _expect_centre(CLAY * 0.5, "ambient")
	var glowing := {"lighting_ambient": 0.0, "dye_glow_mode": 1, "dye_glow_boost": 0.25}
	Rig.configure(rig.controller, glowing)
	await _expect_centre(CLAY * 0.25, "glow")
	rig.modulate.a = 0.5
	await _expect_centre(CLAY * 0.125, "faded")


func test_off_is_the_default_and_leaves_no_trace() -> void:
	check_eq(ClassDB.class_get_property_default_value(&"FluidSimulationController", &"lighting_model"), 0)
	var rig := _blot({"lighting_model": FluidSimulationController.LIGHTING_OFF})
	_sun(Vector2.RIGHT).energy = 0.2
	await _expect_centre(CLAY * 1.2, "lights brighten it evenly")
	rig.controller.lighting_model = FluidSimulationController.LIGHTING_LAMBERT
	await _expect_centre(CLAY * 0.2 * sqrt(0.5), "lit")
	rig.controller.lighting_model = FluidSimulationController.LIGHTING_OFF
	await _expect_centre(CLAY * 1.2, "off again")


func test_lit_and_unlit_controllers_share_a_users_material() -> void:
	var shared := ShaderMaterial.new()
	shared.shader = Rig.configure(Shader.new(), {"code": USERS})
	var lit := _blot({"material": shared})
	_blot({"material": shared, "lighting_model": 0}).position.x -= 100
	_sun(Vector2.RIGHT).energy = 0.2
	var swapped := Color(CLAY.b, CLAY.g, CLAY.r)
	await _expect_centre(swapped * 0.2 * sqrt(0.5), "the lit one")
	check_near(Formulas.rgb(last_frame().get_pixel(60, 120)), Formulas.rgb(swapped * 1.2), 0.015, "the other")
	lit.controller.material = null
	await _expect_centre(CLAY * 0.2 * sqrt(0.5), "without the material")


func test_a_preset_sets_the_surface_and_leaves_the_model() -> void:
	var fluid := _blot({"lighting_metallic": 1.0}).controller
	load("res://addons/fluid_fx/presets/smoke.tres").apply_to(fluid)
	check_eq([fluid.lighting_model, fluid.lighting_ambient], [1, 0.0], "the scene's")
	check_eq([fluid.lighting_volume, fluid.lighting_metallic], [1.0, 0.0], "the look's")


func _blot(settings: Dictionary, color: Color = CLAY) -> Rig:
	var rig := Rig.new(self, LIT.merged(settings, true))
	rig.add_dot(Vector2.ZERO, {"input_color": color, "input_radius": 0.25})
	return rig


## A white light that is 45 degrees up, towards [param side].
func _sun(side: Vector2) -> DirectionalLight2D:
	var sun := DirectionalLight2D.new()
	add_child(Rig.configure(sun, {"rotation": Vector2.UP.angle_to(side), "height": 0.5}))
	return sun


func _density(image: Image, texel: Vector2) -> float:
	var corner := Vector2i((texel - Vector2(0.5, 0.5)).floor())
	var share := texel - Vector2(0.5, 0.5) - Vector2(corner)
	var upper := image.get_pixelv(corner).lerp(image.get_pixelv(corner + Vector2i.RIGHT), share.x)
	var lower := image.get_pixelv(corner + Vector2i.DOWN).lerp(image.get_pixelv(corner + Vector2i.ONE), share.x)
	return upper.lerp(lower, share.y).a


func _expect_centre(color: Color, when: String) -> void:
	check_near(Formulas.rgb((await screenshot()).get_pixelv(CENTRE)), Formulas.rgb(color), 0.015, when)
