// Heat haze, for a canvas_item shader that reads the screen.

#include "fluid_fields.gdshaderinc"

// How far to shift what is seen at a global position, as a vector of up to length 1.
//
// Light bends towards colder air, so the shift follows the slope of the temperature over `reach` pixels. Ripples
// of about that size rise through warm air, for the eddies that are too small to simulate.
vec2 fluid_haze(vec2 fluid_global_position_, float fluid_reach_, float fluid_time_) {
	vec2 fluid_across_ = vec2(fluid_reach_, 0.0);
	vec4 fluid_around_ = vec4(
		fluid_temperature(fluid_uv(fluid_global_position_ + fluid_across_)),
		fluid_temperature(fluid_uv(fluid_global_position_ - fluid_across_)),
		fluid_temperature(fluid_uv(fluid_global_position_ + fluid_across_.yx)),
		fluid_temperature(fluid_uv(fluid_global_position_ - fluid_across_.yx)));
	// The root lets air that has nearly cooled still shimmer.
	fluid_around_ = sqrt(abs(fluid_around_));
	vec2 fluid_phase_ = fluid_global_position_ / fluid_reach_ + vec2(0.0, 12.0 * fluid_time_);
	vec2 fluid_ripple_ = sin(vec2(1.7, 1.1) * fluid_phase_.yx + 2.0 * sin(0.6 * fluid_phase_));
	vec2 fluid_shift_ = fluid_around_.xz - fluid_around_.yw + fluid_ripple_ * dot(fluid_around_, vec4(0.25));
	return fluid_shift_ / max(length(fluid_shift_), 1.0);
}
