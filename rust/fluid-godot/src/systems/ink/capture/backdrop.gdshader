// Copies a viewport's picture.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

// Set when a picture in linear light goes into a stage that is not.
uniform bool to_srgb;

void fragment() {
	if (to_srgb) {
		vec3 light = COLOR.rgb / max(COLOR.a, 1e-4);
		vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
		COLOR.rgb = COLOR.a * mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308)));
	}
}
