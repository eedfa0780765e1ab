// A matte surface: chalk, paper, dry clay.
// It blends with what is behind it.
shader_type spatial;

#define TRANSPARENT
#include "parts/lambert.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
