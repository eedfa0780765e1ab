// Draws a volume's patch of the maps, which `march.wgsl` has just written for this view. The engine adds its fog.
shader_type spatial;
render_mode unshaded, depth_draw_never, cull_disabled;
#if CURRENT_RENDERER == RENDERER_MOBILE
// Its colours are clamped before they are mixed. Forward+ mixes, as it crashes on PREMUL_ALPHA_FACTOR before Godot 4.6.
render_mode blend_premul_alpha;
#endif

uniform sampler2D colors : filter_linear, repeat_disable;
uniform sampler2D depths : filter_linear, repeat_disable;
uniform sampler2D scene_depths : filter_nearest;
// A row for each volume and eye: the view's stamp; the patch's corners in pixels; then the offset and the scale from
// pixels to texels, and the depth of the box.
uniform sampler2D slots : filter_nearest;
uniform int slot;

varying flat vec4 mapping;
// The ray is at `origin + depth * slope`.
varying vec2 origin;
varying vec2 slope;

vec4 words(int row, int first) {
	return vec4(
		texelFetch(slots, ivec2(first, row), 0).r,
		texelFetch(slots, ivec2(first + 1, row), 0).r,
		texelFetch(slots, ivec2(first + 2, row), 0).r,
		texelFetch(slots, ivec2(first + 3, row), 0).r
	);
}

void vertex() {
	int row = 2 * slot + VIEW_INDEX;
	// A reflection probe draws this too, and has no maps.
	mat4 camera = INV_VIEW_MATRIX;
	vec4 stamp = vec4(camera[3].xyz, dot(camera[2].xyz, vec3(0.1, 0.2, 0.3)) + VIEWPORT_SIZE.x);
	bool is_current = all(lessThan(abs(words(row, 0) - stamp), 0.002 + 2e-6 * abs(stamp)));
	vec4 corners = words(row, 4);
	vec2 clip = 2.0 * mix(corners.xy, corners.zw, UV) / VIEWPORT_SIZE - 1.0;
	POSITION = is_current ? vec4(clip, 1.0, 1.0) : vec4(0.0);
	mapping = words(row, 8);

	mat4 from_clip = inverse(PROJECTION_MATRIX);
	vec4 near = from_clip * vec4(clip, 1.0, 1.0);
	vec4 far = from_clip * vec4(clip, 0.01, 1.0);
	vec3 way = far.xyz / far.w - near.xyz / near.w;
	slope = way.xy / -way.z;
	origin = (near.xy + slope * near.z) / near.w;
}

void fragment() {
	vec2 place = FRAGCOORD.xy * mapping.z + mapping.xy;
	vec2 uv = place / vec2(textureSize(colors, 0));
	vec4 color = textureLod(colors, uv, 0.0);
	if (color == vec4(0.0)) {
		discard;
	}
	vec4 depth = textureLod(depths, uv, 0.0);
	float mean = depth.x / max(depth.y, 1e-6);
	DEPTH = 1.0;
	if (depth.w > 0.0) {
		// Near an edge of the scene, only the texels whose rays ended where this pixel's does count.
		ivec2 pixel = ivec2(FRAGCOORD.xy) + ivec2(VIEW_INDEX * int(VIEWPORT_SIZE.x), 0);
		float own = min(texelFetch(scene_depths, pixel, 0).r, mapping.w);
		vec2 t = fract(place - 0.5);
		float weights = 0.0;
		color = vec4(0.0);
		for (int n = 0; n < 4; n++) {
			ivec2 corner = ivec2(n & 1, n >> 1);
			ivec2 texel = ivec2(place - 0.5) + corner;
			vec2 shares = mix(1.0 - t, t, vec2(corner)) + 0.02;
			float apart = 0.01 + abs(texelFetch(depths, texel, 0).z - own) / own;
			float weight = shares.x * shares.y / (apart * apart * apart);
			color += weight * texelFetch(colors, texel, 0);
			weights += weight;
		}
		// No texel may have met something thin.
		color *= (1.0 - smoothstep(own, 1.1 * own, mean)) / weights;
		// With MSAA, the samples in front of the smoke stay clear.
		vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, -min(mean, 0.995 * own), 1.0);
		DEPTH = clamp(clip.z / clip.w, 0.0, 1.0);
	}
	LIGHT_VERTEX = vec3(origin + slope * mean, -mean);
	// Godot gives (ALBEDO * transmittance + fog) * factor, and only what covers may add fog. Both must fit half floats.
	float factor = max(color.a, max(max(color.r, max(color.g, color.b)), 2.0) / 16384.0);
	ALBEDO = color.rgb / factor;
#if CURRENT_RENDERER == RENDERER_MOBILE
	PREMUL_ALPHA_FACTOR = factor;
	ALPHA = color.a;
#else
	ALPHA = factor;
#endif
}
