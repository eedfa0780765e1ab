// Lays the ink over a surface, for the fragment() of a spatial shader.

#include "fluid_fields.gdshaderinc"

// Paints the ink at `uv` over `albedo`, adds its glow to `emission`, and returns how much of the surface it covers.
float fluid_surface(vec2 uv, inout vec3 albedo, inout vec3 emission) {
	vec4 shown = fluid_color(uv);
	// Colour beyond the ink's own opacity is light.
	vec3 pigment = min(shown.rgb / max(shown.a, 1e-4), 1.0);
	vec3 light = shown.rgb - pigment * shown.a;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	// Compatibility converts a surface's colours itself.
	pigment = fluid_to_linear(vec4(pigment, 1.0)).rgb;
	light = fluid_to_linear(vec4(light, 1.0)).rgb;
#endif
	albedo = mix(albedo, pigment, shown.a);
	emission += light;
	return shown.a;
}
