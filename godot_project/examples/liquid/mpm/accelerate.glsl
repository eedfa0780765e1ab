#[compute]
#version 450

// For each node: turns momentum into velocity, applies gravity and the walls, and empties its mass.

#include "common.glslinc"

// In cells per step, so that nothing jumps over a node.
const float TOP_SPEED = 0.9;

void main() {
	int node = int(gl_GlobalInvocationID.x);
	if (node >= tank.nodes.x * tank.nodes.y * tank.nodes.z) {
		return;
	}
	int mass = masses[node];
	if (mass == 0) {
		velocities[node] = vec4(0.0);
		return;
	}
	masses[node] = 0;
	vec3 velocity = vec3(momenta[3 * node], momenta[3 * node + 1], momenta[3 * node + 2]) / float(mass);
	velocity.y -= tank.gravity;

	// Water slides along what is solid and may leave it.
	int row = node / tank.nodes.x;
	vec3 place = vec3(ivec3(node % tank.nodes.x, row % tank.nodes.y, row / tank.nodes.y) - MARGIN);
	velocity = mix(velocity, max(velocity, 0.0), lessThan(place, vec3(0.5)));
	velocity = mix(velocity, min(velocity, 0.0), greaterThan(place, tank.size - 0.5));
	vec2 outwards = place.xz - tank.pillar.xy;
	if (length(outwards) < tank.pillar.z + 0.5) {
		velocity.xz -= outwards * min(dot(velocity.xz, outwards), 0.0) / max(dot(outwards, outwards), 1e-4);
	}
	velocities[node] = vec4(clamp(velocity, -TOP_SPEED, TOP_SPEED), 0.0);
}
