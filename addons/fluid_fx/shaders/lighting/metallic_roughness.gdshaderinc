// Gives a spatial shader the physically based surface of StandardMaterial3D. Call it in fragment():
//
//   FLUID_METALLIC_ROUGHNESS(color, metallic, roughness, specular);
//
// The three numbers go from 0 to 1. `specular` is how much a surface that is not metal mirrors: 0.5 suits most.

#include "base.gdshaderinc"

// light() cannot read SPECULAR.
varying float fluid_specular;

#define FLUID_METALLIC_ROUGHNESS(BASE_COLOR, METAL_AMOUNT, ROUGH_AMOUNT, MIRROR_AMOUNT) \
	ALBEDO = BASE_COLOR; \
	METALLIC = clamp(METAL_AMOUNT, 0.0, 1.0); \
	ROUGHNESS = clamp(ROUGH_AMOUNT, 0.0, 1.0); \
	SPECULAR = clamp(MIRROR_AMOUNT, 0.0, 1.0); \
	fluid_specular = SPECULAR

void light() {
	vec3 reflectance_ = fluid_reflectance(ALBEDO, METALLIC, fluid_specular);
	FLUID_REFLECT(fluid_pbr(FLUID_LIGHT, NORMAL, VIEW, reflectance_, ROUGHNESS));
}
