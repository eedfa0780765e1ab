// Heat haze, for a canvas_item shader that reads the screen.

#include "fluid_fields.gdshaderinc"

// How far to shift what is seen at a global position, as a vector of up to length 1.
//
// Light bends towards colder air, so the shift follows the slope of the temperature over `reach` pixels. Ripples
// of about that size rise through warm air, for the eddies that are too small to simulate.
vec2 fluid_haze(vec2 global_position, float reach, float time) {
	vec2 across = vec2(reach, 0.0);
	vec4 around = vec4(
		fluid_temperature(fluid_uv(global_position + across)),
		fluid_temperature(fluid_uv(global_position - across)),
		fluid_temperature(fluid_uv(global_position + across.yx)),
		fluid_temperature(fluid_uv(global_position - across.yx)));
	// The root lets air that has nearly cooled still shimmer.
	around = sqrt(abs(around));
	vec2 phase = global_position / reach + vec2(0.0, 12.0 * time);
	vec2 ripple = sin(vec2(1.7, 1.1) * phase.yx + 2.0 * sin(0.6 * phase));
	vec2 shift = around.xz - around.yw + ripple * dot(around, vec4(0.25));
	return shift / max(length(shift), 1.0);
}
