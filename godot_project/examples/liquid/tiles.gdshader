// Glazed tiles on the faces of upright boxes, laid out in world space so that the joints meet.
shader_type spatial;

uniform vec3 tile_color : source_color = vec3(0.8, 0.9, 0.92);
uniform vec3 joint_color : source_color = vec3(0.45, 0.55, 0.6);
uniform float tile_size = 0.2;
// How much one tile differs from the next.
uniform float variety : hint_range(0.0, 1.0) = 0.15;
// Below this height a web of light plays on the tiles, as under rippled water.
uniform float water_level = -1.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

float caustics(vec2 at, float time) {
	for (int octave = 1; octave <= 3; octave++) {
		at += 0.7 / float(octave) * sin(float(octave) * 0.8 * at.yx + time * vec2(1.0, -0.8) + float(octave));
	}
	vec2 lines = 1.0 - abs(sin(at));
	return pow(max(lines.x, lines.y), 6.0) + 0.5 * lines.x * lines.y;
}

void fragment() {
	vec2 at = (facing.y > 0.5 ? place.xz : (facing.x > 0.5 ? place.zy : place.xy)) / tile_size;
	vec2 to_joint = 0.5 - abs(fract(at) - 0.5);
	vec2 blur = fwidth(at);
	// Far away the joints fade instead of flickering.
	vec2 joints = clamp((0.007 / tile_size - to_joint) / blur + 0.5, 0.0, 1.0) * min(0.1 / blur, 1.0);
	float joint = max(joints.x, joints.y);
	float chance = fract(sin(dot(floor(at), vec2(12.99, 78.23))) * 437.585);
	ALBEDO = mix(tile_color * (1.0 - variety * chance), joint_color, joint);
	ROUGHNESS = mix(0.65, 0.9, joint);
	if (place.y < water_level) {
		float depth = smoothstep(0.0, 0.2, water_level - place.y);
		ALBEDO *= mix(1.0, 0.75 + 0.6 * caustics(7.0 * (place.xz + place.y), 1.5 * TIME), depth);
	}
}
