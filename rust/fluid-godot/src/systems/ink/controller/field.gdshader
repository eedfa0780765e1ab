// Shows one field of the flow. SPECULAR_SHININESS_TEXTURE holds the velocity in pixels per second, the curl
// per second, and the temperature or, for its view, the pressure in squared area units per squared second.
shader_type canvas_item;
render_mode unshaded;

// 1 velocity, 2 pressure, 3 curl, 4 heat.
uniform int view;
uniform vec2 area_size;
uniform bool hdr;

// The values that are shown at half brightness, chosen so that a default stroke fills the scale.
const float HALF_SPEED = 0.3;
const float HALF_PRESSURE = 0.05;
const float HALF_CURL = 8.0;
const float HALF_HEAT = 0.5;
// Velocity needles along the area's shorter side.
const float NEEDLES = 20.0;
const vec3 GROUND = vec3(0.06, 0.06, 0.09);
const vec3 WARM = vec3(1.0, 0.36, 0.14);
const vec3 COLD = vec3(0.16, 0.56, 1.0);

// Takes any magnitude to below 1, so that no scale has to be chosen.
float level(float value, float half_way) {
	return abs(value) / (abs(value) + half_way);
}

vec3 signed_color(float value, float half_way) {
	float amount = level(value, half_way);
	return mix(mix(GROUND, value > 0.0 ? WARM : COLD, amount), vec3(1.0), 0.6 * pow(amount, 5.0));
}

void fragment() {
	vec4 flow = texture(SPECULAR_SHININESS_TEXTURE, UV);
	float unit = min(area_size.x, area_size.y);
	vec2 cells = NEEDLES * area_size / unit;
	vec2 middle = (floor(UV * cells) + 0.5) / cells;
	vec2 needle = texture(SPECULAR_SHININESS_TEXTURE, middle).xy / unit;
	float pixel = length(fwidth(UV * cells));

	vec3 color;
	if (view == 1) {
		vec3 hue = 0.55 + 0.45 * cos(atan(flow.y, flow.x + 1e-6) + vec3(0.0, 2.094, 4.189));
		color = mix(GROUND, hue, level(length(flow.xy) / unit, HALF_SPEED));
		// A drop whose thick end leads.
		float reach = 0.45 * level(length(needle), 0.3 * HALF_SPEED);
		vec2 ahead = needle / max(length(needle), 1e-6);
		vec2 offset = (UV - middle) * cells;
		float along = clamp(dot(offset, ahead), -reach, reach);
		float outside = length(offset - along * ahead) - 0.1 * (along + reach);
		color = mix(color, vec3(1.0), min(3.0 * reach, 0.8) * (1.0 - smoothstep(-0.3 * pixel, 0.7 * pixel, outside)));
	} else if (view == 2) {
		color = signed_color(flow.a, HALF_PRESSURE);
	} else if (view == 3) {
		color = signed_color(flow.b, HALF_CURL);
	} else {
		color = signed_color(flow.a, HALF_HEAT);
	}
	COLOR = vec4(hdr ? pow(color, vec3(2.2)) : color, 1.0);
}
