// Gives a spatial shader a matte surface, without highlights or reflections. Call it in fragment():
//
//   FLUID_LAMBERT(color);

#include "base.gdshaderinc"

#define FLUID_LAMBERT(FLUID_BASE_COLOR_) \
	ALBEDO = FLUID_BASE_COLOR_; \
	SPECULAR = 0.0

void light() {
	FLUID_REFLECT(fluid_lambert(FLUID_LIGHT, NORMAL));
}
