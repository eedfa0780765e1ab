// Lets the flow carry a GPUParticles2D, for the process() of a particles shader. Local Coords must be off.

#include "fluid_fields.gdshaderinc"

// A particle's velocity after the air has dragged it for `delta` seconds. `grip` is per second: 1 for a spark that
// mostly flies its own way, 20 for dust.
vec2 fluid_carry(vec2 fluid_global_position_, vec2 fluid_velocity_, float fluid_grip_, float fluid_delta_) {
	return mix(fluid_velocity(fluid_uv(fluid_global_position_)), fluid_velocity_, exp(-fluid_grip_ * fluid_delta_));
}
