// A physically based surface whose diffuse and mirrored colours are chosen apart.
// It is cut away where its alpha is low, as leaves and fences are.
shader_type spatial;

#define CUTOUT
#include "parts/specular_glossiness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
