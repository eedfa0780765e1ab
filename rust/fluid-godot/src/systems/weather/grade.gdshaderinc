// Goes into a sky's own shader. It shifts the colour as it is seen, in hue, saturation and value.

// The shifts of hue, saturation and brightness, and how far the result is mixed in.
uniform vec4 fluid_weather_shift;
// 2.2 where the renderer's sky is in linear light, and 1 under Compatibility.
uniform float fluid_weather_gamma = 1.0;

vec3 fluid_weather_grade(vec3 fluid_color) {
	vec3 fluid_seen = pow(max(fluid_color, 1e-6), vec3(1.0 / fluid_weather_gamma));
	float fluid_top = max(fluid_seen.r, max(fluid_seen.g, fluid_seen.b));
	float fluid_span = fluid_top - min(fluid_seen.r, min(fluid_seen.g, fluid_seen.b));
	// In sixths of a turn, from whichever primary is the strongest.
	vec3 fluid_hues = (fluid_seen.gbr - fluid_seen.brg) / max(fluid_span, 1e-6) + vec3(0.0, 2.0, 4.0);
	float fluid_hue = fluid_top == fluid_seen.r ? fluid_hues.r : (fluid_top == fluid_seen.g ? fluid_hues.g : fluid_hues.b);
	vec3 fluid_away = abs(mod(fluid_hue + 6.0 * fluid_weather_shift.x + vec3(3.0, 1.0, 5.0), 6.0) - 3.0);
	// Grey has no hue to saturate.
	float fluid_saturation = fluid_span / fluid_top;
	fluid_saturation += min(fluid_weather_shift.y, 8.0 * fluid_saturation * abs(fluid_weather_shift.y));
	vec3 fluid_tint = 1.0 - clamp(fluid_saturation, 0.0, 1.0) * clamp(fluid_away - 1.0, 0.0, 1.0);
	vec3 fluid_graded = fluid_top * (1.0 + fluid_weather_shift.z) * fluid_tint;
	return pow(max(mix(fluid_seen, fluid_graded, fluid_weather_shift.w), 1e-6), vec3(fluid_weather_gamma));
}
