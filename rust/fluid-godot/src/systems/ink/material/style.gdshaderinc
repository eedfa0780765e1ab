// What a FluidStyle does to a value, a colour and a light. It comes before the ink's includes, whose hooks it defines.

// Alpha steps, bands, their contrast, dither.
uniform vec4 style_steps;
// A drawn pixel and the outline, in global pixels; the palette's length.
uniform vec4 style_sizes;
uniform vec4 style_outline;
// The size of the rectangle; above 0 if the viewport blends in linear light.
uniform vec4 style_frame;
uniform vec4 style_palette[256];

varying vec2 style_world;
// From global pixels to the area's UV: two columns, and the point whose UV is 0.
varying flat vec4 style_basis;
varying flat vec2 style_origin;
// Of the drawn pixel: its UV, where its steps fall from 0 to 1, and its colour before and after the palette.
varying vec2 style_uv;
varying float style_threshold;
varying vec3 style_unsnapped;
varying vec3 style_snapped;

// Bayer's matrix of four by four.
float style_pattern(vec2 cell) {
	ivec2 bits = ivec2(cell) & ivec2(3);
	int mixed = bits.x ^ bits.y;
	return (float(8 * (mixed & 1) + 4 * (bits.y & 1) + (mixed & 2) + (bits.y >> 1)) + 0.5) / 16.0;
}

// The nearest of `count` levels above 0. The rise to each is spread over `width`, in which edges are smoothed.
float style_step(float value, float count, float threshold, float width) {
	float level = value * count + threshold;
	float rise = min(fract(level) / max(width * count, 1e-6), 1.0);
	return count > 0.0 ? max(floor(level) - 1.0 + rise, 0.0) / count : value;
}

vec3 style_to_target(vec3 color) {
	vec3 curved = mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
	return style_frame.z > 0.0 ? curved : color;
}

vec3 style_from_target(vec3 color) {
	vec3 curved = mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
	return style_frame.z > 0.0 ? curved : color;
}

// One of the two colours of the palette that are nearest to a premultiplied one.
vec3 style_snap(vec3 premultiplied, float alpha, float threshold) {
	if (style_sizes.z == 0.0 || alpha <= 0.0) {
		return premultiplied;
	}
	// The eye tells greens apart best.
	const vec3 weights = vec3(3.0, 4.0, 2.0);
	vec3 color = style_from_target(clamp(premultiplied / alpha, 0.0, 1.0));
	ivec2 nearest = ivec2(0);
	vec2 distances = vec2(1e9);
	for (int index = 0; index < int(style_sizes.z); index++) {
		vec3 way = style_palette[index].rgb - color;
		float far = dot(way * way, weights);
		nearest = far < distances.x ? ivec2(index, nearest.x) : (far < distances.y ? ivec2(nearest.x, index) : nearest);
		distances = vec2(min(far, distances.x), clamp(far, distances.x, distances.y));
	}
	// In the palette's order, so that the pattern does not flip where the two change places.
	vec3 first = style_palette[min(nearest.x, nearest.y)].rgb;
	vec3 second = style_palette[max(nearest.x, nearest.y)].rgb;
	vec3 axis = (second - first) * weights;
	return alpha * style_to_target(dot(color - first, axis) > threshold * dot(second - first, axis) ? second : first);
}

// What a light has to add to a pixel of `color`, for the sum to be in a band and in the palette.
vec4 style_light(vec4 light, vec4 color, vec3 unsnapped, vec3 snapped, float threshold) {
	vec3 added = light.rgb * light.a;
	float share = max(added.r, max(added.g, added.b)) / max(color.a, 1e-6);
	added *= style_step(share, style_steps.y, threshold, 0.0) / max(share, 1e-6);
	return vec4((style_snap(unsnapped + added, color.a, threshold) - snapped) / max(light.a, 1e-3), light.a);
}

#define STYLED
#define FLUID_SMOOTH_UV_ UV
#define FLUID_LIGHT_UV_ style_uv
#define FLUID_FINISH_LIGHT_(LIT_) style_light(LIT_, COLOR, style_unsnapped, style_snapped, style_threshold)
