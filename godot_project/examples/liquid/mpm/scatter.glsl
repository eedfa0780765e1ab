#[compute]
#version 450

// Particles to grid: reads the masses, and adds each particle's momentum and the push of its pressure.

#include "common.glslinc"

// In cells per step. The water is stiffer the higher it is, and the steps are unstable from about 0.6.
const float SOUND_SPEED = 0.45;
// A slight pull where the water is thin keeps sheets together, as surface tension does.
const float MOST_TENSION = 0.002;
// The distance from which mass counts towards a particle's density.
const float SAMPLED_REACH = 1.5;

void main() {
	uint index = gl_GlobalInvocationID.x;
	if (index >= tank.particle_count) {
		return;
	}
	Particle particle = particles[index];
	vec3 place = particle.position / tank.cell;
	Stencil stencil = stencil_at(place);
	float density = 0.0;
	FOR_EACH_NODE(stencil, density += weight * float(masses[node]);)
	// Part of what is sampled lies behind a wall and is empty. Uncorrected, water would pack against the walls.
	vec3 inside = smoothstep(-SAMPLED_REACH, SAMPLED_REACH, min(place, tank.size - place));
	density /= FIXED_ONE * inside.x * inside.y * inside.z;

	float pressure = SOUND_SPEED * SOUND_SPEED * max(density - 1.0, -MOST_TENSION * density);
	// 4 is the inverse of the weights' second moment.
	mat3 affine = particle.gradient + mat3(4.0 * pressure / density);
	FOR_EACH_NODE(stencil,
		ivec3 momentum = ivec3(round(FIXED_ONE * tank.particle_mass * weight * (particle.velocity + affine * to_node)));
		atomicAdd(momenta[3 * node], momentum.x);
		atomicAdd(momenta[3 * node + 1], momentum.y);
		atomicAdd(momenta[3 * node + 2], momentum.z);
	)
}
