// How a translucent particle covers and adds light. It comes before the code of billboards and of meshes.
//
// Light alone has no alpha, so it would be lost when a transparent viewport is composited. For those a BACKING pass
// is drawn first, which gives the empty background the rest of the particle's alpha. If an opaque viewport shows the
// particles too, that pass is SHARED, and may change no colour.
//
// Where Godot cannot compile PREMUL_ALPHA_FACTOR, MIXED is defined, and the alpha stands in for that factor.

#if defined(SHARED)
render_mode unshaded, fog_disabled, blend_add, depth_draw_never;
#elif defined(BACKING)
render_mode unshaded, blend_mix, depth_draw_never;
#elif defined(TRANSLUCENT) && defined(MIXED)
render_mode blend_mix, depth_draw_never;
#elif defined(TRANSLUCENT)
render_mode blend_premul_alpha, depth_draw_never;
#endif

uniform float additive;

// Light that is darker than this gets less alpha, so that what fades to black leaves no soot.
const float DARK = 0.05;

float backing_alpha(vec4 color) {
	float cover = color.a * (1.0 - additive);
	float glow = min(max(color.r, max(color.g, color.b)) / DARK, 1.0);
	float alpha = glow * (color.a - cover) / max(1.0 - cover, 1e-6);
#ifdef SHARED
	// Additive blending squares it.
	return sqrt(alpha);
#else
	return alpha;
#endif
}

// Godot gives (ALBEDO * transmittance + fog) * PREMUL_ALPHA_FACTOR. Only the share that covers the fog behind it may
// add the fog in front, so that share is the factor, and the albedo is raised to make up for it. This returns both.
// The Mobile renderer shades in half floats, and a GPU may mix in them. The albedo is then at most `half_limit`.
vec4 split_light(vec4 color, float half_limit) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	float least = max(max(color.r, max(color.g, color.b)) * color.a, 2.0) / half_limit;
#elif defined(MIXED)
	// The second is the least normal half float.
	float least = max(max(color.r, max(color.g, color.b)) * color.a / half_limit, exp2(-14.0));
#else
	float least = 1e-6;
#endif
	float factor = max(color.a * (1.0 - additive), least);
	return color.a > 0.0 ? vec4(color.rgb * (color.a / factor), factor) : vec4(0.0);
}

// For fragment(), where `split` is what split_light() made of `color`.
#ifdef MIXED
#define APPLY_SPLIT ALBEDO = split.rgb; ALPHA = split.a;
#else
#define APPLY_SPLIT ALBEDO = split.rgb; PREMUL_ALPHA_FACTOR = split.a; ALPHA = color.a * (1.0 - additive);
#endif
