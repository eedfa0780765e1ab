// Gives a spatial shader the physically based surface of StandardMaterial3D. Call it in fragment():
//
//   FLUID_METALLIC_ROUGHNESS(color, metallic, roughness, specular);
//
// The three numbers go from 0 to 1. `specular` is how much a surface that is not metal mirrors: 0.5 suits most.

#include "base.gdshaderinc"

// light() cannot read SPECULAR.
varying float fluid_specular;

#define FLUID_METALLIC_ROUGHNESS(FLUID_BASE_COLOR_, FLUID_METAL_AMOUNT_, FLUID_ROUGH_AMOUNT_, FLUID_MIRROR_AMOUNT_) \
	ALBEDO = FLUID_BASE_COLOR_; \
	METALLIC = clamp(FLUID_METAL_AMOUNT_, 0.0, 1.0); \
	ROUGHNESS = clamp(FLUID_ROUGH_AMOUNT_, 0.0, 1.0); \
	SPECULAR = clamp(FLUID_MIRROR_AMOUNT_, 0.0, 1.0); \
	fluid_specular = SPECULAR

void light() {
	vec3 fluid_reflectance_ = fluid_reflectance(ALBEDO, METALLIC, fluid_specular);
	FLUID_REFLECT(fluid_pbr(FLUID_LIGHT, NORMAL, VIEW, fluid_reflectance_, ROUGHNESS));
}
