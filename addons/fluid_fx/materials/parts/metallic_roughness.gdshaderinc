// The three metallic-roughness materials.

#include "../../shaders/lighting/metallic_roughness.gdshaderinc"
#include "../maps.gdshaderinc"

group_uniforms surface;
/** 1 is bare metal, which mirrors in its own colour, and 0 is anything else. */
uniform float metallic : hint_range(0.0, 1.0) = 0.0;
/** 0 is polished, and 1 is dull. */
uniform float roughness : hint_range(0.0, 1.0) = 0.5;
/** How much a surface that is not metal mirrors. 0.5 suits most, and 0.35 is water. */
uniform float specular : hint_range(0.0, 1.0) = 0.5;
/** Green multiplies the roughness and blue the metallic, as in glTF. */
uniform sampler2D metallic_roughness_texture : filter_linear_mipmap_anisotropic;

#define APPLY_MODEL \
	APPLY_MAPS; \
	vec4 texel = texture(metallic_roughness_texture, UV); \
	FLUID_METALLIC_ROUGHNESS(MAPPED_COLOR, metallic * texel.b, roughness * texel.g, specular)
