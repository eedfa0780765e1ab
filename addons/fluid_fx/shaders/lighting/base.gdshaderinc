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

void fluid_add(FluidReflection reflection_, inout vec3 diffuse_, inout vec3 specular_) {
	diffuse_ += reflection_.diffuse;
	specular_ += reflection_.specular;
}

// In light(): adds a FluidReflection to the surface.
#define FLUID_REFLECT(REFLECTION) fluid_add(REFLECTION, DIFFUSE_LIGHT, SPECULAR_LIGHT)

// In fragment() and light(): towards the camera's position.
#define FLUID_VIEW VIEW

// In fragment(): the matrix from tangent space, for a mesh with tangents.
#define FLUID_TBN mat3(TANGENT, BINORMAL, NORMAL)

// In fragment(): the same for any texture coordinates, on a mesh with or without tangents.
#define FLUID_TBN_OF(COORDINATES) fluid_tbn(NORMAL, dFdx(VERTEX), dFdy(VERTEX), dFdx(COORDINATES), dFdy(COORDINATES))

// Schüler's cotangent frame, from how the position and the texture coordinates change to the next pixels.
mat3 fluid_tbn(vec3 normal_, vec3 position_x_, vec3 position_y_, vec2 uv_x_, vec2 uv_y_) {
	vec3 along_x_ = cross(position_y_, normal_);
	vec3 along_y_ = cross(normal_, position_x_);
	// The screen's y runs down in some renderers and up in others.
	float side_ = sign(dot(position_x_, along_x_));
	vec3 tangent_ = along_x_ * uv_x_.x + along_y_ * uv_y_.x;
	vec3 downwards_ = along_x_ * uv_x_.y + along_y_ * uv_y_.y;
	return mat3(
		tangent_ * (side_ * inversesqrt(max(dot(tangent_, tangent_), 1e-36))),
		-downwards_ * (side_ * inversesqrt(max(dot(downwards_, downwards_), 1e-36))),
		normal_);
}

// The normal for a texel of a normal map whose green is up. `strength` is 0 for none and 1 for all of it.
vec3 fluid_normal_map(mat3 tbn_, vec2 texel_, float strength_) {
	// 127 and 128 are both exactly level. Blue is left out, as Godot compresses normal maps without it.
	vec2 steps_ = 255.0 * texel_;
	vec2 tilt_ = (steps_ - clamp(steps_, 127.0, 128.0)) / 127.0;
	return normalize(mix(tbn_[2], tbn_ * vec3(tilt_, sqrt(max(1.0 - dot(tilt_, tilt_), 0.0))), strength_));
}

// A `source_color` in linear light. Compatibility gives fragment() its colours in sRGB, and the others linear.
vec3 fluid_linear_color(vec3 color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(pow((max(color_, 0.0) + 0.055) / 1.055, vec3(2.4)), color_ / 12.92, lessThan(color_, vec3(0.04045)));
#else
	return color_;
#endif
}

// A linear colour as ALBEDO and EMISSION take it.
vec3 fluid_source_color(vec3 color_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(1.055 * pow(max(color_, 0.0), vec3(1.0 / 2.4)) - 0.055, color_ * 12.92, lessThan(color_, vec3(0.0031308)));
#else
	return color_;
#endif
}

// fluid_microfacets() as the renderer in use has it. Forward+ gives back the light that bounces more than once
// between the facets, without which rough metal is too dark.
FluidReflection fluid_pbr(FluidLight source_, vec3 normal_, vec3 view_, vec3 reflectance_, float roughness_) {
	FluidReflection reflection_ = fluid_microfacets(source_, normal_, view_, reflectance_, roughness_);
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
	// Godot keeps the share that leaves after one bounce in a table that no shader can read. This bicubic is a
	// least-squares fit of the same integral, within 1.2% up to 87 degrees from the normal.
	float a_ = roughness_ * roughness_;
	float t_ = a_ / (a_ + clamp(dot(normal_, view_), 0.02, 1.0));
	vec4 by_roughness_ = vec4(1.0, t_, t_ * t_, t_ * t_ * t_) * mat4(
		vec4(0.9995, -1.2457, 0.5839, 0.6079),
		vec4(1.5515, -5.0316, 9.7013, -6.7450),
		vec4(-1.9406, 1.2240, -2.2802, 3.2880),
		vec4(-1.0157, 7.4855, -10.6525, 4.1022));
	float first_bounce_ = dot(by_roughness_, vec4(1.0, a_, a_ * a_, a_ * a_ * a_));
	reflection_.specular *= 1.0 + reflectance_ * (1.0 / clamp(first_bounce_, 0.25, 1.0) - 1.0);
#endif
	return reflection_;
}

#endif
