// Shows a controller's ink on a quad, as it would look in 2D.
shader_type spatial;
render_mode unshaded, cull_disabled, blend_premul_alpha, depth_draw_never;

#include "res://addons/fluid_fx/shaders/fluid_fields.gdshaderinc"

void fragment() {
	vec4 ink = fluid_color(UV);
	float cover = max(ink.a, 0.001);
	ALBEDO = pow(ink.rgb / cover, vec3(2.2)) * cover;
	ALPHA = ink.a;
}
