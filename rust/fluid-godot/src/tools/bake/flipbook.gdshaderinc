// Plays a baked volume on a QuadMesh, which it turns to the camera. It needs nothing of the add-on.
render_mode depth_draw_never, cull_disabled, skip_vertex_transform;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// It adds a light with shadows a second time.
render_mode shadows_disabled;
#elif CURRENT_RENDERER == RENDERER_MOBILE
// Its colours are clamped before they are mixed. The others mix, as Compatibility cannot compile PREMUL_ALPHA_FACTOR,
// and Forward+ crashes on it before Godot 4.6.
render_mode blend_premul_alpha;
#endif
#ifdef SIX_WAY
render_mode specular_disabled;
#else
render_mode unshaded;
#endif

// Otherwise `progress` chooses the frame.
uniform bool autoplay = true;
uniform float progress : hint_range(0.0, 1.0) = 0.0;
uniform float frame_rate = 30.0;
uniform vec4 modulate : source_color = vec4(1.0);
#ifdef SIX_WAY
uniform vec3 smoke_color : source_color = vec3(1.0);
uniform float emission_energy = 1.0;
// The square root of the light from the right, from above and from the front; and from the opposite sides.
uniform sampler2D light_positive_sheet : filter_linear, repeat_disable;
uniform sampler2D light_negative_sheet : filter_linear, repeat_disable;
uniform sampler2D emission_sheet : filter_linear, repeat_disable;
varying vec3 positive;
varying vec3 negative;
#else
uniform sampler2D color_sheet : filter_linear, repeat_disable;
#endif
#ifdef MOTION
uniform sampler2D motion_sheet : filter_linear, repeat_disable;
#endif

vec2 place_of(float frame, vec2 uv) {
	float row = floor((frame + 0.5) / TILES.x);
	return (clamp(uv, 0.5 / FRAME_SIZE, 1.0 - 0.5 / FRAME_SIZE) + vec2(frame - row * TILES.x, row)) / TILES;
}

// The Compatibility renderer shades in sRGB.
vec3 shaded(vec3 srgb) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return srgb;
#else
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
#endif
}

// Two frames, each by its alpha.
vec4 between(sampler2D sheet, vec4 places, float share) {
	vec4 one = texture(sheet, places.xy);
	vec4 other = texture(sheet, places.zw);
	float alpha = mix(one.a, other.a, share);
	return vec4(mix(one.rgb, other.rgb, share * other.a / max(alpha, 1e-4)), alpha);
}

void vertex() {
	vec2 size = vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz));
	size.x *= sign(determinant(mat3(MODEL_MATRIX)));
	VERTEX = MODELVIEW_MATRIX[3].xyz + vec3(VERTEX.xy * size, 0.0);
	NORMAL = vec3(0.0, 0.0, 1.0);
}

void fragment() {
	float time = autoplay ? mod(TIME * frame_rate, FRAMES) : progress * (LOOPS ? FRAMES : FRAMES - 1.0);
	vec2 frames = floor(time) + vec2(0.0, 1.0);
	frames = LOOPS ? mod(frames + 0.5, FRAMES) - 0.5 : min(frames, FRAMES - 1.0);
	float share = fract(time);
	vec4 shift = vec4(0.0);
#ifdef MOTION
	shift = vec4(texture(motion_sheet, place_of(frames.x, UV)).rg, texture(motion_sheet, place_of(frames.y, UV)).rg);
	shift = (255.0 * shift - 128.0) / 127.0 * MOTION_RANGE * (vec4(0.0, 0.0, 1.0, 1.0) - share);
#endif
	vec4 places = vec4(place_of(frames.x, UV + shift.xy), place_of(frames.y, UV + shift.zw));
#ifdef SIX_WAY
	vec4 lit = between(light_positive_sheet, places, share);
	positive = lit.rgb * lit.rgb;
	negative = pow(between(light_negative_sheet, places, share).rgb, vec3(2.0));
	ALPHA = lit.a * modulate.a;
	AO = min(dot(positive + negative, vec3(0.25)), 1.0);
	float energy = EMISSION_RANGE * emission_energy * modulate.a;
	vec3 glow = shaded(between(emission_sheet, places, share).rgb);
	// Fire may cover nothing and still give light.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	glow *= pow(energy, 1.0 / 2.2);
	float factor = clamp(max(glow.r, max(glow.g, glow.b)), max(ALPHA, 0.004), 1.0);
#elif CURRENT_RENDERER == RENDERER_MOBILE
	glow *= energy;
	float factor = max(ALPHA, 0.004);
#else
	glow *= energy;
	// A GPU may mix in half floats.
	float factor = max(ALPHA, max(max(glow.r, max(glow.g, glow.b)), 2.0) / 16384.0);
#endif
	ALBEDO = smoke_color * modulate.rgb * (ALPHA / factor);
	EMISSION = glow / factor;
#else
	vec4 color = between(color_sheet, places, share);
	ALBEDO = shaded(color.rgb) * modulate.rgb;
	ALPHA = color.a * modulate.a;
	float factor = ALPHA;
#endif
#if CURRENT_RENDERER == RENDERER_MOBILE
	PREMUL_ALPHA_FACTOR = factor;
#else
	ALPHA = factor;
#endif
}

#ifdef SIX_WAY
void light() {
	float passed = dot(LIGHT * LIGHT, mix(negative, positive, step(0.0, LIGHT)));
	DIFFUSE_LIGHT += passed * ATTENUATION * LIGHT_COLOR / PI;
}
#endif
