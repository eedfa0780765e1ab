// What the lighting models of a spatial shader have in common. Include it alone to write a model of your own:
//
//   shader_type spatial;
//   #include "res://addons/fluid_fx/shaders/lighting/base.gdshaderinc"
//
//   void light() {
//       FluidLight source = FLUID_LIGHT;
//       DIFFUSE_LIGHT += source.color * step(0.0, dot(NORMAL, source.direction));
//   }
//
// Vectors are in view space. Ambient light and reflections are added by Godot, from what fragment() writes.

#ifndef FLUID_LIGHTING_INCLUDED
#define FLUID_LIGHTING_INCLUDED

#include "models.gdshaderinc"

// In light(), which Godot calls for each directional, omni and spot light: that light as a FluidLight.
#define FLUID_LIGHT FluidLight(LIGHT, LIGHT_COLOR * (ATTENUATION / PI), SPECULAR_AMOUNT, LIGHT_IS_DIRECTIONAL)

void fluid_add(FluidReflection fluid_reflection_, inout vec3 fluid_diffuse_, inout vec3 fluid_specular_) {
	fluid_diffuse_ += fluid_reflection_.diffuse;
	fluid_specular_ += fluid_reflection_.specular;
}

// In light(): adds a FluidReflection to the surface.
#define FLUID_REFLECT(FLUID_REFLECTION_) fluid_add(FLUID_REFLECTION_, DIFFUSE_LIGHT, SPECULAR_LIGHT)

// In fragment() and light(): towards the camera's position.
#define FLUID_VIEW VIEW

// In fragment(): the matrix from tangent space, for a mesh with tangents.
#define FLUID_TBN mat3(TANGENT, BINORMAL, NORMAL)

// In fragment(): the same for any texture coordinates, on a mesh with or without tangents.
#define FLUID_TBN_OF(FLUID_COORDINATES_) \
	fluid_tbn(NORMAL, dFdx(VERTEX), dFdy(VERTEX), dFdx(FLUID_COORDINATES_), dFdy(FLUID_COORDINATES_))

// Schüler's cotangent frame, from how the position and the texture coordinates change to the next pixels.
mat3 fluid_tbn(vec3 fluid_normal_, vec3 fluid_position_x_, vec3 fluid_position_y_, vec2 fluid_uv_x_, vec2 fluid_uv_y_) {
	vec3 fluid_along_x_ = cross(fluid_position_y_, fluid_normal_);
	vec3 fluid_along_y_ = cross(fluid_normal_, fluid_position_x_);
	// The screen's y runs down in some renderers and up in others.
	float fluid_side_ = sign(dot(fluid_position_x_, fluid_along_x_));
	vec3 fluid_tangent_ = fluid_along_x_ * fluid_uv_x_.x + fluid_along_y_ * fluid_uv_y_.x;
	vec3 fluid_downwards_ = fluid_along_x_ * fluid_uv_x_.y + fluid_along_y_ * fluid_uv_y_.y;
	return mat3(
		fluid_tangent_ * (fluid_side_ * inversesqrt(max(dot(fluid_tangent_, fluid_tangent_), 1e-36))),
		-fluid_downwards_ * (fluid_side_ * inversesqrt(max(dot(fluid_downwards_, fluid_downwards_), 1e-36))),
		fluid_normal_);
}

// The normal for a texel of a normal map whose green is up. `strength` is 0 for none and 1 for all of it.
vec3 fluid_normal_map(mat3 fluid_tbn_, vec2 fluid_texel_, float fluid_strength_) {
	// 127 and 128 are both exactly level. Blue is left out, as Godot compresses normal maps without it.
	vec2 fluid_steps_ = 255.0 * fluid_texel_;
	vec2 fluid_tilt_ = (fluid_steps_ - clamp(fluid_steps_, 127.0, 128.0)) / 127.0;
	return normalize(mix(fluid_tbn_[2],
		fluid_tbn_ * vec3(fluid_tilt_, sqrt(max(1.0 - dot(fluid_tilt_, fluid_tilt_), 0.0))), fluid_strength_));
}

// A `source_color` in linear light. Compatibility gives fragment() its colours in sRGB, and the others linear.
vec3 fluid_linear_color(vec3 fluid_color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(pow((max(fluid_color_, 0.0) + 0.055) / 1.055, vec3(2.4)), fluid_color_ / 12.92,
		lessThan(fluid_color_, vec3(0.04045)));
#else
	return fluid_color_;
#endif
}

// A linear colour as ALBEDO and EMISSION take it.
vec3 fluid_source_color(vec3 fluid_color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(1.055 * pow(max(fluid_color_, 0.0), vec3(1.0 / 2.4)) - 0.055, fluid_color_ * 12.92,
		lessThan(fluid_color_, vec3(0.0031308)));
#else
	return fluid_color_;
#endif
}

// fluid_microfacets() as the renderer in use has it. Forward+ gives back the light that bounces more than once
// between the facets, without which rough metal is too dark.
FluidReflection fluid_pbr(FluidLight fluid_source_, vec3 fluid_normal_, vec3 fluid_view_, vec3 fluid_reflectance_, float fluid_roughness_) {
	FluidReflection fluid_reflection_ = fluid_microfacets(fluid_source_, fluid_normal_, fluid_view_,
		fluid_reflectance_, fluid_roughness_);
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
	// Godot keeps the share that leaves after one bounce in a table that no shader can read. This bicubic is a
	// least-squares fit of the same integral, within 1.2% up to 87 degrees from the normal.
	float fluid_a_ = fluid_roughness_ * fluid_roughness_;
	float fluid_t_ = fluid_a_ / (fluid_a_ + clamp(dot(fluid_normal_, fluid_view_), 0.02, 1.0));
	vec4 fluid_by_roughness_ = vec4(1.0, fluid_t_, fluid_t_ * fluid_t_, fluid_t_ * fluid_t_ * fluid_t_) * mat4(
		vec4(0.9995, -1.2457, 0.5839, 0.6079),
		vec4(1.5515, -5.0316, 9.7013, -6.7450),
		vec4(-1.9406, 1.2240, -2.2802, 3.2880),
		vec4(-1.0157, 7.4855, -10.6525, 4.1022));
	float fluid_first_bounce_ = dot(fluid_by_roughness_,
		vec4(1.0, fluid_a_, fluid_a_ * fluid_a_, fluid_a_ * fluid_a_ * fluid_a_));
	fluid_reflection_.specular *= 1.0 + fluid_reflectance_ * (1.0 / clamp(fluid_first_bounce_, 0.25, 1.0) - 1.0);
#endif
	return fluid_reflection_;
}

#endif
