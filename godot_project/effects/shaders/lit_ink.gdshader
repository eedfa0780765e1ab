// Lights ink from the upper left as if its density were a height: billows for smoke, glints for water.
shader_type canvas_item;
render_mode blend_premul_alpha;

#include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"

// The distance, in ink texels, over which slopes are measured. More gives rounder shapes.
uniform float reach : hint_range(1.0, 12.0) = 3.0;
uniform float relief : hint_range(0.0, 8.0) = 2.0;
uniform vec3 shadow_tint : source_color = vec3(0.3, 0.3, 0.5);
uniform float gloss : hint_range(0.0, 2.0) = 0.0;

const vec3 TO_LIGHT = vec3(-0.4, -0.7, 0.59);
const vec3 HALFWAY = vec3(-0.22, -0.39, 0.89);

void fragment() {
	vec3 offset = vec3(reach * TEXTURE_PIXEL_SIZE, 0.0);
	vec4 around = vec4(
		texture(TEXTURE, UV - offset.xz).a, texture(TEXTURE, UV - offset.zy).a,
		texture(TEXTURE, UV + offset.xz).a, texture(TEXTURE, UV + offset.zy).a);
	vec4 heights = 1.0 - exp(-around);
	vec2 fall = heights.xy - heights.zw;
	vec3 normal = normalize(vec3(relief * fall, 1.0));
	vec4 ink = FLUID_INK(UV);
	vec3 light = mix(shadow_tint, vec3(1.25), smoothstep(0.0, 1.0, dot(normal, TO_LIGHT)));
	float glint = gloss * smoothstep(0.95, 0.98, dot(normal, HALFWAY));
	COLOR = vec4(ink.rgb * light + glint * ink.a, ink.a);
}
