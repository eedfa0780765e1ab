// What the water's and the fog's own materials share.

uniform vec3 color : source_color;
uniform float time;
// The metres that the current has flowed.
uniform vec2 drift;
uniform mat4 to_plane;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

// Smooth noise from 0 to 1, and its slopes.
vec3 noise(vec2 point) {
	vec2 corner = floor(point);
	vec2 t = point - corner;
	vec4 values = vec4(fluid_dice(corner).x, fluid_dice(corner + vec2(1.0, 0.0)).x, fluid_dice(corner + vec2(0.0, 1.0)).x, fluid_dice(corner + 1.0).x);
	vec2 blend = t * t * (3.0 - 2.0 * t);
	vec2 rows = mix(values.xz, values.yw, blend.x);
	return vec3(mix(rows.x, rows.y, blend.y), 6.0 * t * (1.0 - t) * mix(values.yz - values.x, values.w - values.zy, blend.yx));
}

// In view space: the opaque thing that is seen at a place of the screen.
vec3 behind(vec2 uv, float depth, mat4 from_clip) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = 2.0 * depth - 1.0;
#endif
	vec4 point = from_clip * vec4(2.0 * uv - 1.0, depth, 1.0);
	return point.xyz / point.w;
}
