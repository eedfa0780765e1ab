// The waves and the foam of a FluidSurface3D, for a spatial shader. Put the material in the surface's `material` or
// `field_materials`. Each function takes a position in the world:
//
//   varying vec3 world;
//   void vertex() {
//       world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
//       VERTEX.y += fluid_water_height(world);
//   }
//   void fragment() {
//       NORMAL = mat3(VIEW_MATRIX) * fluid_water_normal(world);
//       vec4 foam = fluid_water_foam(world);
//       ALBEDO = mix(vec3(0.0, 0.1, 0.2), foam.rgb, foam.a);
//   }

#ifndef FLUID_WATER_INCLUDED
#define FLUID_WATER_INCLUDED

group_uniforms set_by_fluid_surface_3d;
// The height, its slopes along the map's two axes, and its curvature.
uniform sampler2D fluid_water_waves : hint_default_transparent, filter_linear, repeat_disable;
// An sRGB colour times its density, and that density.
uniform sampler2D fluid_water_ink : hint_default_transparent, filter_linear, repeat_disable;
// From the world to the maps' UV in x and z, and to the metres above the plane in y.
uniform mat4 fluid_water_to_map = mat4(1.0);
// How far from their middle the maps have faded out, and how sharply.
uniform vec4 fluid_water_edge;
group_uniforms;

// The UV of a position, and how much the maps count there.
vec3 fluid_water_place(vec3 fluid_position_) {
	vec2 fluid_uv_ = (fluid_water_to_map * vec4(fluid_position_, 1.0)).xz;
	vec2 fluid_share_ = smoothstep(0.0, 1.0, (fluid_water_edge.xy - abs(fluid_uv_ - 0.5)) * fluid_water_edge.zw);
	return vec3(fluid_uv_, fluid_share_.x * fluid_share_.y);
}

vec4 fluid_water_wave(vec3 fluid_position_) {
	vec3 fluid_place_ = fluid_water_place(fluid_position_);
	return textureLod(fluid_water_waves, fluid_place_.xy, 0.0) * fluid_place_.z;
}

// In metres above still water.
float fluid_water_height(vec3 fluid_position_) {
	return fluid_water_wave(fluid_position_).x;
}

// In the world, for water that has further slopes along the plane's X and Z, such as your own small waves.
vec3 fluid_water_tilted(vec3 fluid_position_, vec2 fluid_slopes_) {
	mat3 fluid_axes_ = transpose(mat3(fluid_water_to_map));
	vec2 fluid_sum_ = fluid_water_wave(fluid_position_).yz + fluid_slopes_;
	return normalize(fluid_axes_[1] - fluid_sum_.x * normalize(fluid_axes_[0]) - fluid_sum_.y * normalize(fluid_axes_[2]));
}

// In the world.
vec3 fluid_water_normal(vec3 fluid_position_) {
	return fluid_water_tilted(fluid_position_, vec2(0.0));
}

// The colour of the foam or ink as ALBEDO takes it, and how much of the water that covers.
vec4 fluid_water_foam(vec3 fluid_position_) {
	vec3 fluid_place_ = fluid_water_place(fluid_position_);
	vec4 fluid_ink_ = textureLod(fluid_water_ink, fluid_place_.xy, 0.0);
	vec3 fluid_color_ = pow(max(fluid_ink_.rgb, 0.0) / max(fluid_ink_.a, 1e-4), vec3(2.2));
	return vec4(fluid_color_, (1.0 - exp(-2.0 * max(fluid_ink_.a, 0.0))) * fluid_place_.z);
}

#endif
