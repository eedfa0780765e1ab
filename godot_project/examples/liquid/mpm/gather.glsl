#[compute]
#version 450

// Grid to particles: reads the velocities, moves each particle, and adds its mass for the next step.

#include "common.glslinc"

void main() {
	uint index = gl_GlobalInvocationID.x;
	if (index >= tank.particle_count) {
		return;
	}
	vec3 place = particles[index].position / tank.cell;
	Stencil stencil = stencil_at(place);
	vec3 velocity = vec3(0.0);
	mat3 gradient = mat3(0.0);
	FOR_EACH_NODE(stencil,
		vec3 share = weight * velocities[node].xyz;
		velocity += share;
		gradient += outerProduct(share, to_node);
	)
	particles[index] = Particle(settle(place + velocity), velocity, 4.0 * gradient);
}
