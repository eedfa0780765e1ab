// Grass that gives way to earth and pebbles at the water's edge. It gets wet or snowy in the weather.
shader_type spatial;

#include "res://addons/fluid_fx/shaders/fluid_weather.gdshaderinc"

uniform vec3 grass : source_color = vec3(0.29, 0.4, 0.17);
uniform vec3 earth : source_color = vec3(0.5, 0.43, 0.32);
// Lower patches than this are bare.
uniform float wear = 0.3;

varying vec3 world;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float patches = 0.6 * fluid_patches(0.45 * world.xz) + 0.3 * fluid_patches(2.3 * world.zx);
	float grain = mix(fluid_patches(19.0 * world.xz), 0.5, smoothstep(0.02, 0.08, length(fwidth(world.xz))));
	float green = smoothstep(0.06, 0.14, world.y + 0.1 * (patches - 0.5)) * smoothstep(-0.08, 0.08, patches + 0.1 * grain - wear);
	float pebbles = smoothstep(0.3, 0.7, fluid_patches(6.0 * world.xz + patches));
	ALBEDO = mix(earth * (0.6 + 0.35 * pebbles + 0.2 * grain), grass * (0.55 + 0.7 * patches) * (0.75 + 0.5 * grain), green);
	ALBEDO *= mix(0.65, 1.0, smoothstep(0.02, 0.07, world.y));
	ROUGHNESS = 0.95;
	// The weather knows nothing of the water, which is transparent.
	if (world.y > 0.0) {
		FLUID_WEATHER;
	}
}
