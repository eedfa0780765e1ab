// Gives a spatial shader the physically based surface of glTF's KHR_materials_pbrSpecularGlossiness. Call it in
// fragment():
//
//   FLUID_SPECULAR_GLOSSINESS(diffuse_color, specular_color, glossiness);
//
// `specular_color` is what it mirrors head-on: dark grey for most things, and a metal's own colour for metal.
// `glossiness` is 1 minus the roughness.

#include "base.gdshaderinc"

varying vec3 fluid_mirrored;
// Turns the diffuse colour that Godot derives from ALBEDO and METALLIC into the one that was asked for.
varying vec3 fluid_diffuse_scale;

// A surface in the terms that Godot's ambient light and reflections take.
struct FluidMetallic {
	vec3 albedo;
	float metallic;
	float specular;
};

// The surface with the same brightness of both colours, and the same sum. It is exact where an equal one exists.
FluidMetallic fluid_nearest_metallic(vec3 fluid_diffuse_, vec3 fluid_mirrored_) {
	float fluid_d_ = dot(fluid_diffuse_, vec3(1.0 / 3.0));
	float fluid_m_ = dot(fluid_mirrored_, vec3(1.0 / 3.0));
	float fluid_dielectric_ = clamp(fluid_m_, 0.0, FLUID_DIELECTRIC);
	// The share that is not metal solves m = dielectric * share + d * (1 - share) / share.
	float fluid_root_ = sqrt(max((fluid_d_ + fluid_m_) * (fluid_d_ + fluid_m_) - 4.0 * fluid_dielectric_ * fluid_d_,
		0.0));
	float fluid_share_ = fluid_m_ > FLUID_DIELECTRIC ? 2.0 * fluid_d_ / (fluid_d_ + fluid_m_ + fluid_root_) : 1.0;
	vec3 fluid_albedo_ = fluid_diffuse_ + max(fluid_mirrored_ - fluid_dielectric_ * fluid_share_, 0.0);
	return FluidMetallic(fluid_albedo_, 1.0 - fluid_share_, 0.5 * sqrt(fluid_dielectric_ / FLUID_DIELECTRIC));
}

#define FLUID_SPECULAR_GLOSSINESS(FLUID_BASE_COLOR_, FLUID_MIRROR_COLOR_, FLUID_GLOSS_AMOUNT_) \
	fluid_mirrored = clamp(fluid_linear_color(FLUID_MIRROR_COLOR_), 0.0, 1.0); \
	vec3 fluid_diffuse = max(fluid_linear_color(FLUID_BASE_COLOR_), 0.0) * fluid_unmirrored(fluid_mirrored); \
	FluidMetallic fluid_nearest = fluid_nearest_metallic(fluid_diffuse, fluid_mirrored); \
	fluid_diffuse_scale = fluid_diffuse / max(fluid_nearest.albedo * (1.0 - fluid_nearest.metallic), 1e-5); \
	ALBEDO = fluid_source_color(fluid_nearest.albedo); \
	METALLIC = fluid_nearest.metallic; \
	SPECULAR = fluid_nearest.specular; \
	ROUGHNESS = 1.0 - clamp(FLUID_GLOSS_AMOUNT_, 0.0, 1.0)

void light() {
	FluidReflection fluid_reflection_ = fluid_pbr(FLUID_LIGHT, NORMAL, VIEW, fluid_mirrored, ROUGHNESS);
	fluid_reflection_.diffuse *= fluid_diffuse_scale;
	FLUID_REFLECT(fluid_reflection_);
}
