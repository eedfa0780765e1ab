// Covers the picture, and hands the engine the surface that `shade.wgsl` has just written for this view.
shader_type spatial;
render_mode depth_draw_always, cull_disabled;

// The light that passes through, and the alpha.
uniform sampler2D colors : filter_nearest;
// Four pictures, one under another, and then a row with the stamp of the view that they are for.
uniform sampler2D words : filter_nearest;

float word(ivec2 pixel, int band) {
	return texelFetch(words, pixel + ivec2(0, band * textureSize(colors, 0).y), 0).r;
}

vec3 bytes(float packed) {
	return vec3((uvec3(uint(packed)) >> uvec3(0u, 8u, 16u)) & uvec3(255u)) / 255.0;
}

void vertex() {
	// A reflection probe draws this too, and has no maps.
	vec4 stamp = vec4(word(ivec2(0, 0), 4), word(ivec2(1, 0), 4), word(ivec2(2, 0), 4), word(ivec2(3, 0), 4));
	mat4 camera = INV_VIEW_MATRIX;
	vec4 own = vec4(camera[3].xyz, dot(camera[2].xyz, vec3(0.1, 0.2, 0.3)) + VIEWPORT_SIZE.x);
	bool is_current = all(lessThan(abs(stamp - own), 0.002 + 2e-6 * abs(own)));
	POSITION = is_current ? vec4(2.0 * VERTEX.xy, 1.0, 1.0) : vec4(0.0);
}

void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy) + ivec2(VIEW_INDEX * int(VIEWPORT_SIZE.x), 0);
	float depth = word(pixel, 0);
	if (depth <= 0.0) {
		discard;
	}
	vec4 near = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, 1.0, 1.0);
	vec4 far = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, 0.01, 1.0);
	vec3 start = near.xyz / near.w;
	vec3 way = far.xyz / far.w - start;
	LIGHT_VERTEX = start - way * ((depth + start.z) / way.z);
	vec4 clip = PROJECTION_MATRIX * vec4(LIGHT_VERTEX, 1.0);
	// A little nearer, as the liquid may be in the depth buffer already.
	DEPTH = min(1.0001 * clip.z / clip.w, 1.0);

	uint turn = uint(word(pixel, 1));
	vec2 flattened = 4.0 * vec2(uvec2(turn & 4095u, turn >> 12u)) / 4095.0 - 2.0;
	NORMAL = normalize(vec3(2.0 * flattened, 1.0 - dot(flattened, flattened)));
	vec3 root = bytes(word(pixel, 2));
	vec3 finish = bytes(word(pixel, 3));
	vec4 passed = texelFetch(colors, pixel, 0);
	ALBEDO = root * root;
	ROUGHNESS = finish.x;
	// That of water, which reflects 2% head on.
	SPECULAR = 0.36 * finish.y;
	EMISSION = passed.rgb;
	ALPHA = passed.a;
}
