// A lighting model of one's own, on the base: flat bands, a hard highlight and a rim.
shader_type spatial;

#include "res://addons/fluid_fx/shaders/lighting/base.gdshaderinc"

uniform vec3 color : source_color = vec3(0.8, 0.22, 0.42);
uniform float bands : hint_range(1.0, 8.0, 1.0) = 2.0;

void fragment() {
	ALBEDO = color;
	// No reflection of the sky.
	SPECULAR = 0.0;
}

void light() {
	FluidLight source = FLUID_LIGHT;
	float facing = max(dot(NORMAL, source.direction), 0.0);
	float glint = smoothstep(0.988, 0.99, dot(NORMAL, fluid_halfway(source, FLUID_VIEW)));
	float rim = smoothstep(0.64, 0.66, 1.0 - dot(NORMAL, FLUID_VIEW)) * step(0.2, facing);
	DIFFUSE_LIGHT += source.color * round(facing * bands) / bands;
	SPECULAR_LIGHT += source.color * source.specular * (glint + 0.3 * rim);
}
