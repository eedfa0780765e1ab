// A controller's ink on a card that turns to the camera.
shader_type spatial;
render_mode unshaded, depth_draw_never;

#include "res://addons/fluid_fx/shaders/fluid_surface.gdshaderinc"

void vertex() {
	vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), INV_VIEW_MATRIX[2].xyz));
	VERTEX = right * VERTEX.x + vec3(0.0, VERTEX.y, 0.0);
}

void fragment() {
	vec3 albedo = vec3(0.0);
	vec3 glow = vec3(0.0);
	float cover = fluid_surface(UV, albedo, glow);
	ALBEDO = albedo / max(cover, 0.001);
	ALPHA = cover;
}
