// A matte surface with a highlight of a chosen colour and size.
shader_type spatial;

#include "parts/blinn_phong.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
