extends FluidTest
## The heat gradient colours ink by its temperature.
## launch: default
## launch: --rendering-method gl_compatibility

const STILL := {"texture_size": Vector2i(32, 32), "buoyancy": 0.0, "cooling": 0.0}
const SMOKE := Color(0.3, 0.3, 0.3)
const SWAPPING := """
shader_type canvas_item;
render_mode blend_premul_alpha;
#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"
void fragment() {
	COLOR = FLUID_INK(UV).bgra;
}
"""


func test_it_runs_from_cold_to_temperature_1() -> void:
	var gradient := _gradient(Color.BLUE, Color.RED)
	var expected := {-1.0: Color.BLUE, 0.0: Color.BLUE, 0.5: Color(0.5, 0, 0.5), 1.0: Color.RED, 3.0: Color.RED}
	var rigs := {}
	for temperature: float in expected:
		rigs[temperature] = _blot(rigs.size(), gradient, temperature)
	await frames(2)
	for temperature: float in expected:
		check_near(_seen(rigs[temperature]), expected[temperature], 0.04, "at %s" % temperature)
	check_near(rigs[1.0].ink().color, SMOKE, 0.01, "the ink itself keeps its colour")


func test_fire_cools_into_the_inks_own_colour() -> void:
	var rig := _blot(0, _gradient(Color(1, 0, 0, 0), Color.RED), 1.0)
	await frames(1 + ink_delay())
	check_near(_seen(rig), Color.RED, 0.04, "hot")
	rig.controller.cooling = 6.0
	await frames(10 + ink_delay())
	check_near(_seen(rig), SMOKE.lerp(Color.RED, exp(-1.0)), 0.04, "after one time constant")
	rig.controller.cooling = 100.0
	await frames(5)
	check_near(_seen(rig), SMOKE, 0.02, "cold")


func test_it_follows_edits_and_can_be_removed() -> void:
	var gradient := _gradient(Color.BLUE, Color.RED)
	var rig := _blot(0, gradient, 2.0)
	await frames(1)
	gradient.set_color(1, Color.GREEN)
	await frames(1)
	check_near(_seen(rig), Color.GREEN, 0.02, "edited")
	gradient.set_color(1, Color(NAN, INF, -1.0))
	await frames(1)
	check_eq(_seen(rig).r + _seen(rig).b, 0.0, "a broken colour shows nothing in its broken channels")
	rig.controller.heat_gradient = null
	await frames(1)
	check_near(_seen(rig), SMOKE, 0.02, "removed")


func test_many_controllers_share_a_users_material_and_keep_their_own_gradients() -> void:
	var shared := ShaderMaterial.new()
	shared.shader = Rig.configure(Shader.new(), {"code": SWAPPING})
	var rigs: Array[Rig] = []
	for index: int in 12:
		rigs.append(_blot(index, _gradient(Color.BLACK, Color(1, index / 12.0, 0)), 2.0))
		rigs.back().controller.material = shared
		if index == 3:
			await frames(1)
	await frames(1 + ink_delay())
	for index: int in rigs.size():
		check_near(_seen(rigs[index]), Color(0, index / 12.0, 1), 0.02, "controller %d" % index)
	check_eq(shared.get_shader_parameter("fluid_heat_ramps"), null, "nothing would be saved")


func _gradient(cold: Color, hot: Color) -> Gradient:
	return Rig.configure(Gradient.new(), {"colors": PackedColorArray([cold, hot])})


func _blot(place: int, gradient: Gradient, temperature: float) -> Rig:
	var rig := Rig.new(self, STILL.merged({"heat_gradient": gradient}))
	rig.position = Vector2(20 + 24 * place, 120)
	var hard := {"input_radius": 0.3, "edge_hardness": 8.0, "input_color": SMOKE}
	rig.add_dot(Vector2.ZERO, hard.merged({"temperature": temperature}))
	return rig


func _seen(rig: Rig) -> Color:
	return last_frame().get_pixelv(rig.position)
