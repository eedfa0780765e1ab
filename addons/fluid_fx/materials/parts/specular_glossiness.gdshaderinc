// The three specular-glossiness materials.

#include "../../shaders/lighting/specular_glossiness.gdshaderinc"
#include "../maps.gdshaderinc"

group_uniforms surface;
/** What it mirrors head-on: this dark grey for most things. For metal, its colour, with a black albedo. */
uniform vec3 specular_color : source_color = vec3(0.221);
/** 1 is polished, and 0 is dull. */
uniform float glossiness : hint_range(0.0, 1.0) = 0.5;
/** Its colour multiplies the specular colour and its alpha the glossiness, as in glTF. */
uniform sampler2D specular_glossiness_texture : source_color, filter_linear_mipmap_anisotropic;

#define APPLY_MODEL \
	APPLY_MAPS; \
	vec4 texel = texture(specular_glossiness_texture, UV); \
	FLUID_SPECULAR_GLOSSINESS(MAPPED_COLOR, specular_color * texel.rgb, glossiness * texel.a)
