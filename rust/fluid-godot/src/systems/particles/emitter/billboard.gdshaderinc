// Draws a particle as a square that faces the camera. One of OPAQUE, MASKED, TRANSLUCENT and BACKING is defined, and
// TEXTURED if it has a picture. An instance is no transform, but the six numbers of `particles/lib/draw.wgsl`.

#ifndef BACKING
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

varying flat vec4 tint;

void vertex() {
	vec3 centre = vec3(MODEL_MATRIX[0].xy, MODEL_MATRIX[1].x);
	vec2 across = vec2(MODEL_MATRIX[1].y, MODEL_MATRIX[2].x);
	float age = max(MODEL_MATRIX[2].y, 0.0);
	vec2 corner = across * VERTEX.x + vec2(-across.y, across.x) * VERTEX.y;
	VERTEX = (VIEW_MATRIX * vec4(centre, 1.0)).xyz + vec3(corner, 0.0);

	vec4 color = mix(start_color, end_color, age);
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
	ALBEDO = color.rgb;
#if defined(BACKING)
	ALBEDO = vec3(0.0);
	ALPHA = backing_alpha(color);
	DEPTH = 0.0; // The far plane, so that it only shows where nothing is behind it.
#elif defined(TRANSLUCENT)
	vec4 split = split_light(color, 32768.0);
	ALBEDO = split.rgb;
	PREMUL_ALPHA_FACTOR = split.a;
	ALPHA = color.a * (1.0 - additive);
#elif defined(MASKED)
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#elif !defined(TEXTURED)
	ALPHA = 1.5 - radius;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
