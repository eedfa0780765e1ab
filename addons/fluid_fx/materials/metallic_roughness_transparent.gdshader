// A physically based surface, with the inputs of StandardMaterial3D.
// It blends with what is behind it.
shader_type spatial;

#define TRANSPARENT
#include "parts/metallic_roughness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
