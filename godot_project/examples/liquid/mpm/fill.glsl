#[compute]
#version 450

// Puts the particles at rest in the block, and their mass on an empty grid.

#include "common.glslinc"

// The steps of Roberts' R3 sequence as shares of 2^32. It spreads any count evenly, without rows that would show.
const uvec3 STRIDE = uvec3(3518319155u, 2882110345u, 2360945575u);

void main() {
	uint index = gl_GlobalInvocationID.x;
	if (index < tank.particle_count) {
		vec3 share = vec3(STRIDE * index) / 4294967296.0;
		particles[index] = Particle(settle(share * tank.block), vec3(0.0), mat3(0.0));
	}
}
