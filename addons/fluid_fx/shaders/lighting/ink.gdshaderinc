// Shades ink under Light2D, with its density as a height. fluid_ink.gdshaderinc includes it if FLUID_LIT is defined.

// The controller's lighting model; its relief and smoothing in shorter sides of the area; its volume.
FLUID_UNIFORM vec4 fluid_light_form = vec4(0.0);
// Ambient light; metallic; roughness; shininess.
FLUID_UNIFORM vec4 fluid_light_surface = vec4(1.0, 0.0, 1.0, 1.0);
// The specular colour, in the viewport's colour space.
FLUID_UNIFORM vec4 fluid_light_specular = vec4(0.0);

// The controller's constants.
const int FLUID_LIGHTING_OFF = 0;
const int FLUID_LIGHTING_LAMBERT = 1;
const int FLUID_LIGHTING_BLINN_PHONG = 2;
const int FLUID_LIGHTING_METALLIC_ROUGHNESS = 3;

// A slope is fitted to heights on two rings of six, as four taps show every edge twice.
const int FLUID_SLOPE_TAPS = 12;
// The sum of their squared distances along either axis.
const float FLUID_SLOPE_SPREAD = 3.75;
const int FLUID_SHADOW_TAPS = 6;
// Smoke shades what lies this many times its relief behind it, and a full layer has this optical depth.
const float FLUID_SHADOW_REACH = 3.0;
const float FLUID_SHADOW_DEPTH = 2.6;

// Only the add-on's own shader for a FluidStyle defines these.
#ifndef FLUID_SMOOTH_UV_
#define FLUID_SMOOTH_UV_ fluid_at
#define FLUID_LIGHT_UV_ UV
#define FLUID_FINISH_LIGHT_(FLUID_LIT_) FLUID_LIT_
#endif

// The premultiplied colour that takes light, without the glow.
varying vec3 fluid_pigment;
varying vec3 fluid_normal;
// From a direction on screen to the UV at which the ink's shadow ends: two columns.
varying vec4 fluid_shadow_basis;

// From 0 without ink towards 1, so that thick paint levels off.
float fluid_height(float fluid_density_, vec2 fluid_uv_) {
	return (1.0 - exp(-fluid_density_ * fluid_tone.y)) * fluid_clearance(fluid_uv_);
}

vec2 fluid_slope_tap(int fluid_index_) {
	float fluid_angle_ = float(fluid_index_) * (TAU / float(FLUID_SLOPE_TAPS));
	return vec2(cos(fluid_angle_), sin(fluid_angle_)) * (fluid_index_ % 2 == 0 ? 1.0 : 0.5);
}

// The size of the area's shorter side in UV, along each axis.
vec2 fluid_unit() {
	return min(fluid_frame.x, fluid_frame.y) / fluid_frame.xy;
}

// The part of a premultiplied colour that is not the ink's own light.
vec3 fluid_without_glow(vec4 fluid_color_) {
	return min(fluid_color_.rgb * (1.0 - fluid_glow.x / max(fluid_glow.x + fluid_tone.w, 1e-6)), fluid_color_.a);
}

// The last line of fragment(): lights what COLOR holds. The slope is taken to the screen's axes, where the lights
// are, so that any rotation, scale, skew or flip of the node and the camera is accounted for.
// It is not wrapped in `do { } while (false)`, of which Godot 4.6 makes invalid SPIR-V.
#define FLUID_LIGHT_INK(FLUID_AT_) \
	vec2 fluid_at = FLUID_AT_; \
	mat2 fluid_to_uv = mat2(dFdx(FLUID_SMOOTH_UV_) / dFdx(LIGHT_VERTEX.x), \
		dFdy(FLUID_SMOOTH_UV_) / dFdy(LIGHT_VERTEX.y)); \
	float fluid_ambient = 1.0; \
	fluid_pigment = COLOR.rgb; \
	fluid_normal = vec3(0.0, 0.0, 1.0); \
	fluid_shadow_basis = vec4(0.0); \
	if (int(fluid_light_form.x) != FLUID_LIGHTING_OFF && COLOR.a > 0.0) { \
		vec2 fluid_side = fluid_unit(); \
		vec2 fluid_reach = max(fluid_light_form.z * fluid_side, FLUID_TEXEL_SIZE_); \
		vec2 fluid_rise = vec2(0.0); \
		for (int fluid_index = 0; fluid_index < FLUID_SLOPE_TAPS; fluid_index++) { \
			vec2 fluid_tap = fluid_slope_tap(fluid_index); \
			vec2 fluid_there = fluid_at + fluid_tap * fluid_reach; \
			fluid_rise += fluid_tap * fluid_height(textureLod(TEXTURE, FLUID_INK_UV_(fluid_there), 0.0).a, fluid_there); \
		} \
		float fluid_pixel_area = abs(fluid_to_uv[0].x * fluid_to_uv[1].y - fluid_to_uv[0].y * fluid_to_uv[1].x); \
		fluid_to_uv *= fluid_light_form.y * sqrt(fluid_side.x * fluid_side.y / max(fluid_pixel_area, 1e-30)); \
		fluid_normal = normalize(vec3(-(fluid_rise / (FLUID_SLOPE_SPREAD * fluid_reach)) * fluid_to_uv, 1.0)); \
		fluid_shadow_basis = FLUID_SHADOW_REACH * vec4(fluid_to_uv[0], fluid_to_uv[1]); \
		fluid_pigment = fluid_without_glow(COLOR); \
		fluid_ambient = fluid_light_surface.x; \
	} \
	COLOR.rgb += fluid_pigment * (fluid_ambient - 1.0)

// The controller's model, for a surface of this colour seen from straight above. The diffuse part is scaled by
// what the model leaves of that colour.
FluidReflection fluid_ink_reflection(FluidLight fluid_source_, vec3 fluid_normal_, vec3 fluid_color_) {
	const vec3 fluid_view_ = vec3(0.0, 0.0, 1.0);
	int fluid_model_ = int(fluid_light_form.x);
	vec3 fluid_specular_ = fluid_light_specular.rgb;
	if (fluid_model_ == FLUID_LIGHTING_LAMBERT) {
		return fluid_lambert(fluid_source_, fluid_normal_);
	}
	if (fluid_model_ == FLUID_LIGHTING_BLINN_PHONG) {
		return fluid_blinn_phong(fluid_source_, fluid_normal_, fluid_view_, fluid_specular_, fluid_light_surface.w);
	}
	float fluid_matte_ = fluid_unmirrored(fluid_specular_);
	if (fluid_model_ == FLUID_LIGHTING_METALLIC_ROUGHNESS) {
		fluid_specular_ = fluid_reflectance(fluid_color_, fluid_light_surface.y, 0.5);
		fluid_matte_ = 1.0 - fluid_light_surface.y;
	}
	FluidReflection fluid_reflection_ = fluid_microfacets(fluid_source_, fluid_normal_, fluid_view_, fluid_specular_,
		fluid_light_surface.z);
	fluid_reflection_.diffuse *= fluid_matte_;
	return fluid_reflection_;
}

void light() {
	// A directional light has its energy in its alpha already.
	vec3 fluid_arriving_ = LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY);
	vec3 fluid_shown_ = fluid_pigment * fluid_arriving_;
	if (int(fluid_light_form.x) != FLUID_LIGHTING_OFF && COLOR.a > 0.0) {
		// A light of no height has no direction at its very centre.
		vec3 fluid_towards_ = dot(LIGHT_DIRECTION, LIGHT_DIRECTION) > 0.5 ? LIGHT_DIRECTION : vec3(0.0, 0.0, 1.0);
		FluidLight fluid_source_ = FluidLight(fluid_towards_, fluid_arriving_, 1.0, LIGHT_IS_DIRECTIONAL);
		FluidReflection fluid_reflection_ = fluid_ink_reflection(fluid_source_, fluid_normal, fluid_pigment / COLOR.a);
		float fluid_volume_ = fluid_light_form.w;
		if (fluid_volume_ > 0.0) {
			// Light goes round a billow, and is absorbed by the ink that it has come through.
			vec2 fluid_path_ = fluid_shadow_basis.xy * fluid_towards_.x + fluid_shadow_basis.zw * fluid_towards_.y;
			float fluid_crossed_ = 0.0;
			for (int fluid_tap_ = 1; fluid_tap_ <= FLUID_SHADOW_TAPS; fluid_tap_++) {
				float fluid_along_ = float(fluid_tap_) / float(FLUID_SHADOW_TAPS);
				vec2 fluid_there_ = FLUID_LIGHT_UV_ + fluid_path_ * (fluid_along_ * fluid_along_);
				fluid_crossed_ += fluid_height(textureLod(TEXTURE, FLUID_INK_UV_(fluid_there_), 0.0).a, fluid_there_);
			}
			float fluid_passed_ = exp(-FLUID_SHADOW_DEPTH * length(fluid_towards_.xy) * fluid_crossed_
				/ float(FLUID_SHADOW_TAPS));
			vec3 fluid_scattered_ = fluid_arriving_ * (fluid_passed_ * (0.5 + 0.5 * dot(fluid_normal, fluid_towards_)));
			fluid_reflection_.diffuse = mix(fluid_reflection_.diffuse, fluid_scattered_, fluid_volume_);
			fluid_reflection_.specular *= 1.0 - fluid_volume_;
		}
		fluid_shown_ = fluid_pigment * fluid_reflection_.diffuse + COLOR.a * fluid_reflection_.specular;
	}
	LIGHT = FLUID_FINISH_LIGHT_(vec4(fluid_shown_, LIGHT_COLOR.a));
	// The colour is premultiplied, so a shadow's colour would fill the whole area.
	SHADOW_MODULATE = vec4(COLOR.a);
}
