// A physically based surface whose diffuse and mirrored colours are chosen apart.
shader_type spatial;

#include "parts/specular_glossiness.gdshaderinc"

void fragment() {
	APPLY_MODEL;
}
