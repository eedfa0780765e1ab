// A physically based surface, with the inputs of StandardMaterial3D.
// It is cut away where its alpha is low, as leaves and fences are.
shader_type spatial;

#define CUTOUT
#include "parts/metallic_roughness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
