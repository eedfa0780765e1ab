// Grass, leaves and cloth that lean with the flow, for the vertex() of a canvas_item shader.

#include "fluid_fields.gdshaderinc"

// The furthest that a tip leans, in radians.
const float FLUID_FULL_LEAN = 1.3;

// Where the flow bends a vertex to. `vertex`, the plant's `root` and its `height` are in the node's own pixels,
// and `model` is MODEL_MATRIX. A flow of `stiffness` pixels per second bends the tip half way.
vec2 fluid_bend(mat4 model, vec2 vertex, vec2 root, float height, float stiffness) {
	vec2 middle = (model * vec4(root.x, root.y - 0.5 * height, 0.0, 1.0)).xy;
	vec2 tip = (model * vec4(root.x, root.y - height, 0.0, 1.0)).xy;
	vec2 flow = 0.5 * (fluid_velocity(fluid_uv(middle)) + fluid_velocity(fluid_uv(tip)));
	float push = dot(flow, model[0].xy) / max(length(model[0].xy), 1e-6);
	float rise = max(root.y - vertex.y, 0.0);
	float lean = FLUID_FULL_LEAN * push / (abs(push) + max(stiffness, 1e-3)) * rise / max(height, 1e-3);
	// The stalk becomes an arc of its own length, whose chord leans half as far as its end.
	float chord = rise * (1.0 - lean * lean / 24.0);
	return vertex + vec2(0.0, rise) + chord * vec2(sin(0.5 * lean), -cos(0.5 * lean));
}
