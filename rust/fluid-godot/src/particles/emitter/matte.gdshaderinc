// Draws a mesh that has no material in its particle's colour. One of OPAQUE, MASKED and TRANSLUCENT is defined.

#ifdef TRANSLUCENT
render_mode blend_premul_alpha, depth_draw_never;
#endif

uniform float additive;

void fragment() {
	ALBEDO = COLOR.rgb;
	ROUGHNESS = 0.9;
#if defined(TRANSLUCENT)
	PREMUL_ALPHA_FACTOR = min(COLOR.a, 1.0);
	ALPHA = min(COLOR.a, 1.0) * (1.0 - additive);
#elif defined(MASKED)
	ALPHA = COLOR.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
