// Lets any shader read a FluidSimulationController's ink, flow and heat. Add the material to the
// controller's Field Materials, which keeps these uniforms current.
//
//   #include "res://addons/fluid_fx/shaders/fluid_fields.gdshaderinc"
//
//   vec2 wind = fluid_velocity(fluid_uv(global_position));
//
// Everything is 0 outside the area and while the controller sleeps, and fades towards an open edge.

#ifndef FLUID_FIELDS_INCLUDED
#define FLUID_FIELDS_INCLUDED

group_uniforms set_by_the_controller;

#ifndef FLUID_UNIFORM
#define FLUID_UNIFORM uniform
#endif
#include "fluid_ink.gdshaderinc"

uniform sampler2D fluid_ink_field : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D fluid_flow_field : hint_default_transparent, filter_linear, repeat_disable;
// From global pixels to the area's UV: two columns, and an offset.
uniform vec4 fluid_uv_basis = vec4(0.0);
uniform vec2 fluid_uv_origin = vec2(0.0);
// From the flow field's pixels to global ones.
uniform vec4 fluid_flow_basis = vec4(1.0, 0.0, 0.0, 1.0);

group_uniforms;

// Where a position in global pixels lies in the area, from (0, 0) at its top left to (1, 1).
vec2 fluid_uv(vec2 fluid_global_position_) {
	return fluid_uv_basis.xy * fluid_global_position_.x + fluid_uv_basis.zw * fluid_global_position_.y
		+ fluid_uv_origin;
}

// The ink's density: 1 is opaque.
float fluid_density(vec2 fluid_uv_) {
	return textureLod(fluid_ink_field, fluid_uv_, 0.0).a * fluid_clearance(fluid_uv_);
}

// The flow's velocity in global pixels per second.
vec2 fluid_velocity(vec2 fluid_uv_) {
	vec2 fluid_flow_ = textureLod(fluid_flow_field, fluid_uv_, 0.0).xy * fluid_clearance(fluid_uv_);
	return fluid_flow_basis.xy * fluid_flow_.x + fluid_flow_basis.zw * fluid_flow_.y;
}

// The temperature: 1 is a flame, and less than 0 is cold.
float fluid_temperature(vec2 fluid_uv_) {
	return textureLod(fluid_flow_field, fluid_uv_, 0.0).a * fluid_clearance(fluid_uv_);
}

// The premultiplied sRGB colour that the controller shows, with all its display settings.
vec4 fluid_color(vec2 fluid_uv_) {
	return fluid_ink(textureLod(fluid_ink_field, fluid_uv_, 0.0), textureLod(fluid_flow_field, fluid_uv_, 0.0),
		fluid_uv_);
}

#endif
