// A brick wall in the node's own colour, for liquid to refract.
shader_type canvas_item;

varying vec2 place;

void vertex() {
	place = VERTEX / vec2(72.0, 36.0);
}

void fragment() {
	vec2 at = place + vec2(0.5 * floor(place.y), 0.0);
	vec2 to_joint = (0.5 - abs(fract(at) - 0.5)) * vec2(72.0, 36.0);
	float chance = fract(sin(dot(floor(at), vec2(12.99, 78.23))) * 437.585);
	COLOR.rgb *= mix(0.55, 0.9 + 0.3 * chance, smoothstep(1.0, 2.5, min(to_joint.x, to_joint.y)));
}
