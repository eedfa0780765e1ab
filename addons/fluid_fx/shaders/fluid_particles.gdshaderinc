// Lets the flow carry a GPUParticles2D, for the process() of a particles shader. Local Coords must be off.

#include "fluid_fields.gdshaderinc"

// A particle's velocity after the air has dragged it for `delta` seconds. `grip` is per second: 1 for a spark that
// mostly flies its own way, 20 for dust.
vec2 fluid_carry(vec2 global_position, vec2 velocity, float grip, float delta) {
	return mix(fluid_velocity(fluid_uv(global_position)), velocity, exp(-grip * delta));
}
