// Colours ink by its density alone, so that a flame cools from white through red to soot as it fades.
shader_type canvas_item;
render_mode blend_premul_alpha;

#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"

// From no ink (left) to full_density (right).
uniform sampler2D ramp : repeat_disable, filter_linear;
uniform float full_density : hint_range(0.1, 5.0) = 1.0;
// How much bright colours add to the background instead of covering it.
uniform float shine : hint_range(0.0, 1.0) = 0.5;

void fragment() {
	vec4 color = texture(ramp, vec2(texture(TEXTURE, UV).a / full_density, 0.5));
	vec2 clearance = smoothstep(0.0, 1.0, min(UV, 1.0 - UV) * fluid_frame.xy);
	float opacity = 1.0 - shine * max(color.r, max(color.g, color.b));
	vec4 shown = vec4(color.rgb * fluid_tone.x, opacity) * color.a * clearance.x * clearance.y;
	COLOR = fluid_frame.z > 0.0 ? fluid_for_hdr(shown) : shown;
}
