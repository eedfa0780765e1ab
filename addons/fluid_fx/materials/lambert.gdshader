// A matte surface: chalk, paper, dry clay.
shader_type spatial;

#include "../shaders/lighting/lambert.gdshaderinc"
#include "maps.gdshaderinc"

void fragment() {
	APPLY_MAPS;
	FLUID_LAMBERT(MAPPED_COLOR);
}
