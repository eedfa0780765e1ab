// Grass, leaves and cloth that lean with the flow, for the vertex() of a canvas_item shader.

#include "fluid_fields.gdshaderinc"

// The furthest that a tip leans, in radians.
const float FLUID_FULL_LEAN = 1.3;

// Where the flow bends a vertex to. `vertex`, the plant's `root` and its `height` are in the node's own pixels,
// and `model` is MODEL_MATRIX. A flow of `stiffness` pixels per second bends the tip half way.
vec2 fluid_bend(mat4 fluid_model_, vec2 fluid_vertex_, vec2 fluid_root_, float fluid_height_, float fluid_stiffness_) {
	vec2 fluid_middle_ = (fluid_model_ * vec4(fluid_root_.x, fluid_root_.y - 0.5 * fluid_height_, 0.0, 1.0)).xy;
	vec2 fluid_tip_ = (fluid_model_ * vec4(fluid_root_.x, fluid_root_.y - fluid_height_, 0.0, 1.0)).xy;
	vec2 fluid_flow_ = 0.5 * (fluid_velocity(fluid_uv(fluid_middle_)) + fluid_velocity(fluid_uv(fluid_tip_)));
	float fluid_push_ = dot(fluid_flow_, fluid_model_[0].xy) / max(length(fluid_model_[0].xy), 1e-6);
	float fluid_rise_ = max(fluid_root_.y - fluid_vertex_.y, 0.0);
	float fluid_lean_ = FLUID_FULL_LEAN * fluid_push_ / (abs(fluid_push_) + max(fluid_stiffness_, 1e-3))
		* fluid_rise_ / max(fluid_height_, 1e-3);
	// The stalk becomes an arc of its own length, whose chord leans half as far as its end.
	float fluid_chord_ = fluid_rise_ * (1.0 - fluid_lean_ * fluid_lean_ / 24.0);
	return fluid_vertex_ + vec2(0.0, fluid_rise_)
		+ fluid_chord_ * vec2(sin(0.5 * fluid_lean_), -cos(0.5 * fluid_lean_));
}
