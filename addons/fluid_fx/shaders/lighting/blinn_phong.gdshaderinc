// Gives a spatial shader a matte surface with a highlight of a chosen colour and size. Call it in fragment():
//
//   FLUID_BLINN_PHONG(color, highlight_color, shininess);
//
// A shininess of 8 is a broad sheen, and 256 a sharp glint.

#include "base.gdshaderinc"

// The highlight's linear colour, and the shininess.
varying vec4 fluid_highlight;

#define FLUID_BLINN_PHONG(FLUID_BASE_COLOR_, FLUID_HIGHLIGHT_COLOR_, FLUID_SHININESS_) \
	ALBEDO = FLUID_BASE_COLOR_; \
	SPECULAR = 0.0; \
	fluid_highlight = vec4(fluid_linear_color(FLUID_HIGHLIGHT_COLOR_), FLUID_SHININESS_)

void light() {
	FLUID_REFLECT(fluid_blinn_phong(FLUID_LIGHT, NORMAL, VIEW, fluid_highlight.rgb, fluid_highlight.a));
}
