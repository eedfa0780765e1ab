// A physically based surface whose diffuse and mirrored colours are chosen apart.
// It blends with what is behind it.
shader_type spatial;

#define TRANSPARENT
#include "parts/specular_glossiness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
