// A matte surface: chalk, paper, dry clay.
// It is cut away where its alpha is low, as leaves and fences are.
shader_type spatial;

#define CUTOUT
#include "parts/lambert.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
