// A matte surface with a highlight of a chosen colour and size.
// It is cut away where its alpha is low, as leaves and fences are.
shader_type spatial;

#define CUTOUT
#include "parts/blinn_phong.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
