// The three Blinn-Phong materials.

#include "../../shaders/lighting/blinn_phong.gdshaderinc"
#include "../maps.gdshaderinc"

group_uniforms highlight;
/** The highlight's colour at its peak, under a white light of energy 1. */
uniform vec3 specular_color : source_color = vec3(0.8);
/** Multiplies the highlight's colour. */
uniform sampler2D specular_texture : source_color, filter_linear_mipmap_anisotropic;
/** Higher values narrow the highlight: 8 is a broad sheen, and 256 a sharp glint. */
uniform float shininess : hint_range(1.0, 512.0) = 48.0;

#define APPLY_MODEL \
	APPLY_MAPS; \
	FLUID_BLINN_PHONG(MAPPED_COLOR, specular_color * texture(specular_texture, UV).rgb, shininess)
