// Wet and snowy ground under the open sky, for a spatial shader. Put the material in the `ground_materials` of a
// VfxWeather whose `space` is World, and end fragment() with the macro:
//
//   void fragment() {
//       ALBEDO = vec3(0.4, 0.3, 0.2);
//       ROUGHNESS = 0.9;
//       FLUID_WEATHER;
//   }

#ifndef FLUID_WEATHER_INCLUDED
#define FLUID_WEATHER_INCLUDED

group_uniforms set_by_vfx_weather;
// How far the rain falls before it lands, from 0 to 1 in 15 bits. Each channel has five, in steps of 4 from 128 up.
uniform sampler2D fluid_roof_map : hint_default_white, filter_nearest, repeat_disable;
// From the world to that map's UV and its measure of the way.
uniform mat4 fluid_roof_to_map;
uniform float fluid_wetness = 0.0;
uniform float fluid_snow = 0.0;
// How hard it rains, and its seconds.
uniform float fluid_rain = 0.0;
uniform float fluid_rain_time = 0.0;
group_uniforms;

// Four numbers from 0 to 1 for a pair of whole ones.
vec4 fluid_dice(vec2 fluid_cell_) {
	uvec2 fluid_whole_ = uvec2(ivec2(fluid_cell_));
	uint fluid_bits_ = fluid_whole_.x * 2654435761u ^ fluid_whole_.y * 2246822519u;
	fluid_bits_ = (fluid_bits_ ^ (fluid_bits_ >> 15u)) * 739982445u;
	fluid_bits_ = (fluid_bits_ ^ (fluid_bits_ >> 13u)) * 695872825u;
	fluid_bits_ ^= fluid_bits_ >> 16u;
	return (vec4(uvec4(fluid_bits_, fluid_bits_ >> 8u, fluid_bits_ >> 16u, fluid_bits_ >> 24u) & uvec4(255u)) + 0.5) / 256.0;
}

float fluid_roof_at(vec2 fluid_uv_) {
	vec3 fluid_texel_ = textureLod(fluid_roof_map, fluid_uv_, 0.0).rgb;
	return dot(round((255.0 * fluid_texel_ - 128.0) / 4.0), vec3(1024.0, 32.0, 1.0)) / 32767.0;
}

// Those of the four texels around a UV.
vec4 fluid_roofs_around(vec2 fluid_uv_) {
	vec3 fluid_half_ = vec3(-0.5, 0.5, 0.0) / float(textureSize(fluid_roof_map, 0).x);
	return vec4(fluid_roof_at(fluid_uv_ + fluid_half_.xx), fluid_roof_at(fluid_uv_ + fluid_half_.yx),
		fluid_roof_at(fluid_uv_ + fluid_half_.xy), fluid_roof_at(fluid_uv_ + fluid_half_.yy));
}

// 1 where rain reaches a surface, and 0 under a roof. The position and the normal are in the world.
float fluid_open_sky(vec3 fluid_position_, vec3 fluid_normal_) {
	vec3 fluid_place_ = (fluid_roof_to_map * vec4(fluid_position_ + 0.2 * fluid_normal_, 1.0)).xyz;
	vec2 fluid_along_ = fract(fluid_place_.xy * float(textureSize(fluid_roof_map, 0).x) - 0.5);
	vec4 fluid_open_ = smoothstep(-0.002, -0.0005, fluid_roofs_around(fluid_place_.xy) - min(fluid_place_.z, 1.0));
	vec2 fluid_rows_ = mix(fluid_open_.xz, fluid_open_.yw, fluid_along_.x);
	vec2 fluid_beyond_ = smoothstep(0.45, 0.5, abs(fluid_place_.xy - 0.5));
	return max(mix(fluid_rows_.x, fluid_rows_.y, fluid_along_.y), max(fluid_beyond_.x, fluid_beyond_.y));
}

// The slopes along X and Z of the rings that drops draw on still water.
vec2 fluid_rain_rings(vec2 fluid_ground_) {
	vec2 fluid_slopes_ = vec2(0.0);
	for (int fluid_layer_ = 0; fluid_layer_ < 3; fluid_layer_++) {
		vec2 fluid_place_ = fluid_ground_ * (2.3 + 0.6 * float(fluid_layer_)) + 17.37 * float(fluid_layer_);
		float fluid_clock_ = 1.5 * fluid_rain_time + fluid_dice(floor(fluid_place_)).x;
		vec4 fluid_drop_ = fluid_dice(floor(fluid_place_) + 131.0 * floor(fluid_clock_));
		vec2 fluid_offset_ = fract(fluid_place_) - 0.35 - 0.3 * fluid_drop_.xy;
		float fluid_age_ = fract(fluid_clock_);
		float fluid_front_ = 14.0 * (length(fluid_offset_) - 0.28 * fluid_age_);
		float fluid_wave_ = sin(4.5 * fluid_front_) * max(1.0 - fluid_front_ * fluid_front_, 0.0) * (1.0 - fluid_age_);
		fluid_slopes_ += fluid_offset_ / (length(fluid_offset_) + 0.01) * fluid_wave_ * step(fluid_drop_.z, fluid_rain);
	}
	return 0.4 * fluid_slopes_;
}

// Smooth noise from 0 to 1.
float fluid_patches(vec2 fluid_ground_) {
	vec2 fluid_cell_ = floor(fluid_ground_);
	vec2 fluid_along_ = smoothstep(0.0, 1.0, fluid_ground_ - fluid_cell_);
	return mix(mix(fluid_dice(fluid_cell_).x, fluid_dice(fluid_cell_ + vec2(1.0, 0.0)).x, fluid_along_.x),
		mix(fluid_dice(fluid_cell_ + vec2(0.0, 1.0)).x, fluid_dice(fluid_cell_ + 1.0).x, fluid_along_.x), fluid_along_.y);
}

// Darkens a surface, gives it puddles where it is level, and lays snow on it. Both vectors are in the world.
void fluid_weather(vec3 fluid_position_, inout vec3 fluid_normal_, inout vec3 fluid_albedo_, inout float fluid_roughness_) {
	if (fluid_wetness + fluid_snow > 0.0) {
		float fluid_open_ = fluid_open_sky(fluid_position_, fluid_normal_);
		float fluid_low_ = 0.65 * fluid_patches(0.7 * fluid_position_.xz) + 0.35 * fluid_patches(2.9 * fluid_position_.zx);
		float fluid_wet_ = fluid_wetness * fluid_open_ * smoothstep(-0.6, 0.3, fluid_normal_.y);
		float fluid_puddle_ = smoothstep(1.0, 1.08, fluid_low_ + 0.5 * fluid_wet_) * smoothstep(0.98, 0.995, fluid_normal_.y);
		fluid_albedo_ *= 1.0 - 0.45 * fluid_wet_ - 0.15 * fluid_puddle_;
		fluid_roughness_ = mix(fluid_roughness_ * (1.0 - 0.5 * fluid_wet_), 0.04, fluid_puddle_);
		if (fluid_puddle_ * fluid_rain > 0.0) {
			fluid_normal_.xz -= fluid_puddle_ * fluid_rain_rings(fluid_position_.xz);
			fluid_normal_ = normalize(fluid_normal_);
		}
		float fluid_depth_ = fluid_snow * fluid_open_ * smoothstep(0.15, 0.65, fluid_normal_.y);
		float fluid_cover_ = smoothstep(0.0, 0.25, 1.25 * fluid_depth_ - fluid_low_);
		fluid_albedo_ = mix(fluid_albedo_, vec3(0.88, 0.9, 0.94), fluid_cover_);
		fluid_roughness_ = mix(fluid_roughness_, 0.75, fluid_cover_);
	}
}

// In fragment(), after ALBEDO, ROUGHNESS and NORMAL have their dry values.
#define FLUID_WEATHER { \
	vec3 fluid_facing_ = mat3(INV_VIEW_MATRIX) * NORMAL; \
	fluid_weather((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, fluid_facing_, ALBEDO, ROUGHNESS); \
	NORMAL = mat3(VIEW_MATRIX) * fluid_facing_; }

#endif
