// Sparks that jump out of a fire, and are then carried by its air.
shader_type particles;

#include "res://addons/fluid_fx/shaders/fluid_particles.gdshaderinc"

/** How quickly a spark takes on the air's velocity, per second. */
uniform float grip = 7.0;

float chance(uint seed, uint draw) {
	uint bits = (seed + draw * 40503u) * 2654435761u;
	bits = (bits ^ (bits >> 15u)) * 2246822519u;
	return float(bits >> 8u) / 16777216.0;
}

void start() {
	uint seed = NUMBER * 7919u + RANDOM_SEED;
	float angle = TAU * chance(seed, 1u);
	TRANSFORM = EMISSION_TRANSFORM;
	VELOCITY = vec3(cos(angle), sin(angle) - 1.0, 0.0) * 260.0 * chance(seed, 2u);
	// Its age as a share of its life, and its size.
	CUSTOM = vec4(0.0, 0.35 + 0.65 * chance(seed, 3u), 0.0, 0.0);
}

void process() {
	VELOCITY.xy = fluid_carry(TRANSFORM[3].xy, VELOCITY.xy, grip, DELTA);
	CUSTOM.x += DELTA / LIFETIME;
	TRANSFORM[0].x = CUSTOM.y;
	TRANSFORM[1].y = CUSTOM.y;
	COLOR = vec4(1.0, mix(0.85, 0.3, CUSTOM.x), 0.15, clamp(3.0 - 3.0 * CUSTOM.x, 0.0, 1.0));
}
