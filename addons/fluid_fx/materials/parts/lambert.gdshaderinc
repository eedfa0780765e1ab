// The three Lambert materials.

#include "../../shaders/lighting/lambert.gdshaderinc"
#include "../maps.gdshaderinc"

#define APPLY_MODEL \
	APPLY_MAPS; \
	FLUID_LAMBERT(MAPPED_COLOR)
