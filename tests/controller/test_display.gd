extends FluidTest
## How the ink is drawn.
## launch: default
## launch: --rendering-method gl_compatibility

const ORANGE := Color(0.9, 0.5, 0.1)
const INCLUDING := """
shader_type canvas_item;
render_mode blend_premul_alpha;
#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"
void fragment() {
	COLOR = FLUID_INK(UV).bgra;
}
"""


func test_ink_shows_in_its_own_colour_on_any_background() -> void:
	for pair: Array in [
		[Color.BLACK, Color.WHITE], [Color(0.1, 0.1, 0.3), Color.WHITE], [ORANGE, Color.BLACK]
	]:
		RenderingServer.set_default_clear_color(pair[1])
		var rig := _blot(self, pair[0])
		var image := await screenshot()
		check_near(image.get_pixel(160, 120), pair[0], 0.02)
		var rim := rig.ink().at(Vector2(17.5, 0.5)).a
		check_near(image.get_pixel(177, 120), pair[1].lerp(pair[0], rim), 0.02, "its rim has no fringe")
		check_eq(image.get_pixel(200, 120), pair[1])
		rig.free()


func test_a_transparent_viewport_gets_premultiplied_ink() -> void:
	var view := Rig.viewport(self, Vector2i(320, 240))
	view.transparent_bg = true
	_blot(view, Color(ORANGE, 0.5))
	await frames(1 + ink_delay())
	check_near(view.get_texture().get_image().get_pixel(160, 120), ORANGE * 0.5, 0.02)
	check_eq(view.get_texture().get_image().get_pixel(200, 120), Color(0, 0, 0, 0))


func test_hdr_shows_the_same_colours_and_lets_glow_pass_white() -> void:
	var rig := _blot(self, ORANGE)
	add_child(Rig.configure(ColorRect.new(), {"size": Vector2(8, 8), "color": ORANGE}))
	var plain := await screenshot()
	get_tree().root.use_hdr_2d = true
	await frames(2)
	check_near(
		last_frame().get_pixel(160, 120), last_frame().get_pixel(2, 2), 0.02, "a ColorRect of its colour"
	)
	var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	for x: int in [160, 175, 178]:
		var shown := last_frame().get_pixel(x, 120)
		check_near(shown.linear_to_srgb() if is_linear else shown, plain.get_pixel(x, 120), 0.02)
	rig.controller.dye_glow_boost = 2.0
	check_greater((await screenshot()).get_pixel(160, 120).r, 1.5)


func test_it_draws_like_any_canvas_item() -> void:
	var rig := _blot(self, Color.WHITE)
	rig.modulate = Color(1, 0.5, 1)
	rig.controller.self_modulate = Color(1, 1, 0.25)
	await _expect_centre(Color(1, 0.5, 0.25), "modulate")
	rig.controller.modulate.a = 0.5
	await _expect_centre(Color(0.5, 0.25, 0.125), "a faded modulate")
	rig.controller.modulate.a = 1.0
	rig.controller.hide()
	await _expect_centre(Color.BLACK, "hidden")
	rig.controller.show()
	await _expect_centre(Color(1, 0.5, 0.25), "shown again")
	rig.controller.queue_redraw()
	await _expect_centre(Color(1, 0.5, 0.25), "redrawn")
	add_child(Rig.configure(ColorRect.new(), {"size": Vector2(320, 240), "color": Color.BLUE}))
	await _expect_centre(Color.BLUE, "covered")
	rig.controller.z_index = 1
	await _expect_centre(Color(1, 0.5, 0.25), "z_index")


func test_a_canvas_modulate_tints_it_once() -> void:
	_blot(self, Color.WHITE)
	add_child(Rig.configure(CanvasModulate.new(), {"color": Color(1, 0.5, 0.25)}))
	await _expect_centre(Color(1, 0.5, 0.25), "CanvasModulate")


func test_a_light_lights_only_the_ink_however_it_flows() -> void:
	var rig := _blot(self, Color(0.2, 0.2, 0.2))
	add_child(DirectionalLight2D.new())
	var still := (await screenshot()).get_pixel(160, 120)
	rig.add_effect(
		Rig.circle(60), {"force_mode": FluidEffectNode.FORCE_DIRECTION, "direction_vector": Vector2.ONE}
	)
	await frames(2)
	await _expect_centre(still, "the flow is not taken for a specular map")
	check_eq(last_frame().get_pixel(210, 120), Color.BLACK)


func test_an_ancestor_clips_it() -> void:
	var frame := Rig.configure(Control.new(), {"size": Vector2(160, 240), "clip_contents": true})
	add_child(frame)
	_blot(frame, Color.WHITE)
	var image := await screenshot()
	check_near(image.get_pixel(158, 120), Color.WHITE, 0.02)
	check_eq(image.get_pixel(161, 120), Color.BLACK)


func test_a_nearest_filter_gives_pixel_art() -> void:
	var rig := _blot(self, Color.WHITE, {"texture_size": Vector2i(16, 12), "sim_area_size": Vector2(128, 96)})
	for filter: int in [TEXTURE_FILTER_LINEAR, TEXTURE_FILTER_NEAREST]:
		rig.texture_filter = filter as TextureFilter
		var image := await screenshot()
		check_eq(image.get_pixel(169, 123) == image.get_pixel(175, 123), filter == TEXTURE_FILTER_NEAREST)


func test_a_users_material_gets_each_controllers_display_settings() -> void:
	var shader := Rig.configure(Shader.new(), {"code": INCLUDING})
	var shared := Rig.configure(ShaderMaterial.new(), {"shader": shader})
	var rig := _blot(self, ORANGE, {"dye_brightness": 0.5})
	var other := _blot(self, ORANGE, {"material": shared})
	other.position.x = 60
	await _expect_centre(Color(0.45, 0.25, 0.05), "its own material")
	rig.controller.material = shared
	await _expect_centre(Color(0.05, 0.25, 0.45), "the user's")
	check_near(last_frame().get_pixel(60, 120), Color(0.1, 0.5, 0.9), 0.02, "the other controller")
	rig.controller.material = null
	await _expect_centre(Color(0.45, 0.25, 0.05), "its own again")
	rig.material = shared
	rig.controller.use_parent_material = true
	await _expect_centre(Color(0.05, 0.25, 0.45), "its parent's")
	rig.material = null
	await _expect_centre(Color(0.45, 0.25, 0.05), "a parent without one")


func test_settings_apply_to_a_frozen_picture() -> void:
	var rig := _blot(self, ORANGE)
	await frames(1)
	rig.controller.simulation_active = false
	await _expect_centre(ORANGE, "frozen")
	rig.controller.dye_brightness = 0.5
	await _expect_centre(Color(0.45, 0.25, 0.05), "dimmed")
	rig.controller.simulation_scale = 1.0
	await _expect_centre(Color(0.45, 0.25, 0.05), "resized")


func _blot(parent: Node, color: Color, settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(parent, settings)
	rig.add_dot(Vector2.ZERO, {"input_color": color, "input_radius": 0.25})
	return rig


func _expect_centre(color: Color, when: String) -> void:
	check_near((await screenshot()).get_pixel(160, 120), color, 0.02, when)
