// Draws a particle as a square that faces the camera. One of OPAQUE, MASKED, TRANSLUCENT and BACKING is defined, and
// any of TEXTURED, LIT, SOFT, STRETCHED and RAMPED. An instance is no transform, but the numbers of `particles/lib/draw.wgsl`.

#if defined(LIT)
render_mode diffuse_lambert_wrap, specular_disabled;
#elif !defined(BACKING)
render_mode unshaded;
#endif
render_mode cull_disabled, skip_vertex_transform;

// sRGB, in which they are mixed.
uniform vec4 start_color;
uniform vec4 end_color;
uniform float fade_in;
uniform vec2 tiles = vec2(1.0);
#ifdef TEXTURED
uniform sampler2D picture : source_color, filter_linear_mipmap, repeat_disable;
#endif
#ifdef RAMPED
uniform vec4 ramp[32];
#endif
#ifdef SOFT
uniform float soft_distance;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
#endif

varying flat vec4 tint;
#ifdef LIT
varying vec3 bulge;
#endif

void vertex() {
	vec3 centre = vec3(MODEL_MATRIX[0].xy, MODEL_MATRIX[1].x);
	vec2 across = vec2(MODEL_MATRIX[1].y, MODEL_MATRIX[2].x);
	float age = max(MODEL_MATRIX[2].y, 0.0);
	vec3 corner = vec3(across * VERTEX.x + vec2(-across.y, across.x) * VERTEX.y, 0.0);
	centre = (VIEW_MATRIX * vec4(centre, 1.0)).xyz;
#ifdef STRETCHED
	vec3 stretch = mat3(VIEW_MATRIX) * vec3(MODEL_MATRIX[0].z, MODEL_MATRIX[1].z, MODEL_MATRIX[2].z);
	vec3 to_eye = PROJECTION_MATRIX[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : -normalize(centre);
	vec3 side = cross(stretch, to_eye);
	if (dot(side, side) > 1e-14) {
		side = normalize(side) * length(across);
		corner = side * VERTEX.x + cross(to_eye, side) * VERTEX.y;
		centre -= stretch * (0.5 - VERTEX.y);
	}
#endif
	VERTEX = centre + corner;
#ifdef LIT
	bulge = 2.0 * corner / max(length(across), 1e-9);
#endif

	vec4 color = mix(start_color, end_color, age);
#ifdef RAMPED
	int before = min(int(age * 31.0), 30);
	color *= mix(ramp[before], ramp[before + 1], age * 31.0 - float(before));
#endif
	vec3 linear = mix(pow((color.rgb + 0.055) / 1.055, vec3(2.4)), color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045)));
	tint = vec4(linear, min(color.a, 1.0) * (age < fade_in ? age / fade_in : 1.0));
#ifdef TEXTURED
	float frame = min(floor(age * tiles.x * tiles.y), tiles.x * tiles.y - 1.0);
	float row = floor((frame + 0.5) / tiles.x);
	UV = (UV + vec2(frame - row * tiles.x, row)) / tiles;
#endif
}

void fragment() {
#ifdef TEXTURED
	vec4 color = tint * texture(picture, UV);
#else
	float radius = 2.0 * length(UV - 0.5);
	vec4 color = vec4(tint.rgb, tint.a * (1.0 - smoothstep(0.0, 1.0, radius)));
#endif
#ifdef SOFT
	vec4 behind = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, texture(scene_depth, SCREEN_UV).r, 1.0);
	color.a *= smoothstep(0.0, soft_distance, VERTEX.z - behind.z / behind.w);
#endif
#ifdef LIT
	// It is shaded as a ball that some light passes through.
	NORMAL = normalize(bulge + vec3(0.0, 0.0, 0.7));
	BACKLIGHT = vec3(0.35);
	SPECULAR = 0.0;
#endif
	ALBEDO = color.rgb;
#if defined(BACKING)
	ALBEDO = vec3(0.0);
	ALPHA = backing_alpha(color);
	DEPTH = 0.0; // The far plane, so that it only shows where nothing is behind it.
#elif defined(TRANSLUCENT)
#ifdef LIT
	vec4 split = split_light(color, 2048.0);
#else
	vec4 split = split_light(color, 32768.0);
#endif
	APPLY_SPLIT
#elif defined(MASKED)
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#elif !defined(TEXTURED)
	ALPHA = 1.5 - radius;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
