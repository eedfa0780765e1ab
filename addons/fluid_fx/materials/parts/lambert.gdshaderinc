// The three Lambert materials.

#include "../../shaders/lighting/lambert.gdshaderinc"
#include "../maps.gdshaderinc"

void fragment() {
	APPLY_MAPS;
	FLUID_LAMBERT(MAPPED_COLOR);
}
