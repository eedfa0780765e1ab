// A matte surface with a highlight of a chosen colour and size.
// It blends with what is behind it.
shader_type spatial;

#define TRANSPARENT
#include "parts/blinn_phong.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
