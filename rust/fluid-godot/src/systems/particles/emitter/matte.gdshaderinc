// Draws a mesh that has no material in its particle's colour. One of OPAQUE, MASKED, TRANSLUCENT and BACKING is
// defined, or FADING for an opaque one while its system fades.

#ifdef FADING
render_mode depth_draw_always;
uniform float opacity;
#endif

void fragment() {
	vec4 color = vec4(COLOR.rgb, min(COLOR.a, 1.0));
	ALBEDO = color.rgb;
	ROUGHNESS = 0.9;
#if defined(BACKING)
	ALBEDO = vec3(0.0);
	ALPHA = backing_alpha(color);
	DEPTH = 0.0; // The far plane, so that it only shows where nothing is behind it.
#elif defined(TRANSLUCENT)
	// The limit leaves room for bright lights.
	vec4 split = split_light(color, 2048.0);
	APPLY_SPLIT
#elif defined(FADING)
	ALPHA = opacity;
#elif defined(MASKED)
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
