// Lays the ink over a surface, for the fragment() of a spatial shader.

#include "fluid_fields.gdshaderinc"

// Paints the ink at `uv` over `albedo`, adds its glow to `emission`, and returns how much of the surface it covers.
float fluid_surface(vec2 fluid_uv_, inout vec3 fluid_albedo_, inout vec3 fluid_emission_) {
	vec4 fluid_shown_ = fluid_color(fluid_uv_);
	// Colour beyond the ink's own opacity is light.
	vec3 fluid_pigment_ = min(fluid_shown_.rgb / max(fluid_shown_.a, 1e-4), 1.0);
	vec3 fluid_light_ = fluid_shown_.rgb - fluid_pigment_ * fluid_shown_.a;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	// Compatibility converts a surface's colours itself.
	fluid_pigment_ = fluid_to_linear(vec4(fluid_pigment_, 1.0)).rgb;
	fluid_light_ = fluid_to_linear(vec4(fluid_light_, 1.0)).rgb;
#endif
	fluid_albedo_ = mix(fluid_albedo_, fluid_pigment_, fluid_shown_.a);
	fluid_emission_ += fluid_light_;
	return fluid_shown_.a;
}
