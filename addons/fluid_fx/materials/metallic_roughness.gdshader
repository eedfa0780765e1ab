// A physically based surface, with the inputs of StandardMaterial3D.
shader_type spatial;

#include "parts/metallic_roughness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
