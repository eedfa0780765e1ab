// Milky water on a round top, with the ink lying wet on it.
shader_type spatial;

#include "res://addons/fluid_fx/shaders/fluid_surface.gdshaderinc"

uniform vec3 water : source_color = vec3(0.82, 0.86, 0.88);
/** The side of the square that the area is laid over, in metres. */
uniform float side = 2.0;

varying vec2 area_uv;

void vertex() {
	area_uv = VERTEX.xz / side + 0.5;
}

void fragment() {
	vec3 albedo = water;
	vec3 emission = vec3(0.0);
	float cover = fluid_surface(area_uv, albedo, emission);
	ALBEDO = albedo;
	EMISSION = emission;
	ROUGHNESS = mix(0.5, 0.2, cover);
}
