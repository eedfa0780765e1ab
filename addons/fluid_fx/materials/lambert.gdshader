// A matte surface: chalk, paper, dry clay.
shader_type spatial;

#include "parts/lambert.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
