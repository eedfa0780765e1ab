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
FluidMetallic fluid_nearest_metallic(vec3 diffuse_, vec3 mirrored_) {
	float d_ = dot(diffuse_, vec3(1.0 / 3.0));
	float m_ = dot(mirrored_, vec3(1.0 / 3.0));
	float dielectric_ = clamp(m_, 0.0, FLUID_DIELECTRIC);
	// The share that is not metal solves m = dielectric * share + d * (1 - share) / share.
	float root_ = sqrt(max((d_ + m_) * (d_ + m_) - 4.0 * dielectric_ * d_, 0.0));
	float share_ = m_ > FLUID_DIELECTRIC ? 2.0 * d_ / (d_ + m_ + root_) : 1.0;
	vec3 albedo_ = diffuse_ + max(mirrored_ - dielectric_ * share_, 0.0);
	return FluidMetallic(albedo_, 1.0 - share_, 0.5 * sqrt(dielectric_ / FLUID_DIELECTRIC));
}

#define FLUID_SPECULAR_GLOSSINESS(BASE_COLOR, MIRROR_COLOR, GLOSS_AMOUNT) \
	fluid_mirrored = clamp(fluid_linear_color(MIRROR_COLOR), 0.0, 1.0); \
	vec3 fluid_diffuse = max(fluid_linear_color(BASE_COLOR), 0.0) * fluid_unmirrored(fluid_mirrored); \
	FluidMetallic fluid_nearest = fluid_nearest_metallic(fluid_diffuse, fluid_mirrored); \
	fluid_diffuse_scale = fluid_diffuse / max(fluid_nearest.albedo * (1.0 - fluid_nearest.metallic), 1e-5); \
	ALBEDO = fluid_source_color(fluid_nearest.albedo); \
	METALLIC = fluid_nearest.metallic; \
	SPECULAR = fluid_nearest.specular; \
	ROUGHNESS = 1.0 - clamp(GLOSS_AMOUNT, 0.0, 1.0)

void light() {
	FluidReflection reflection_ = fluid_pbr(FLUID_LIGHT, NORMAL, VIEW, fluid_mirrored, ROUGHNESS);
	reflection_.diffuse *= fluid_diffuse_scale;
	FLUID_REFLECT(reflection_);
}
