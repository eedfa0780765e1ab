// Gives a FluidSimulationController's own material the controller's display settings:
//
//   shader_type canvas_item;
//   render_mode blend_premul_alpha;
//   #include "res://addons/fluid_fx/shaders/fluid_ink.gdshaderinc"
//
//   void fragment() {
//       COLOR = FLUID_INK(UV);
//   }
//
// For the controller's Lighting settings too, put `#define FLUID_LIT` before the include, and end fragment() with
// `FLUID_LIGHT_INK(UV);`.
//
// TEXTURE is the ink: premultiplied sRGB colour, with the density in alpha.
// SPECULAR_SHININESS_TEXTURE is the flow: red and green in pixels per second, the curl per second in
// blue, and the temperature in alpha.
//
// Godot confuses an argument or a local with a user's uniform of the same name. So in every include they are written
// `fluid_name_`, which comments and the manual shorten to `name`.

#ifndef FLUID_INK_INCLUDED
#define FLUID_INK_INCLUDED

// Instance uniforms, so that controllers can share a material.
#ifndef FLUID_UNIFORM
#define FLUID_UNIFORM instance uniform
#endif

// From the area's UV to the textures', and a texel in the area's UV. Only the add-on's own shader ever gets a part
// of an atlas, and defines these for that.
#ifndef FLUID_TEXEL_SIZE_
#define FLUID_INK_UV_(FLUID_IN_) FLUID_IN_
#define FLUID_FLOW_UV_(FLUID_IN_) FLUID_IN_
#define FLUID_TEXEL_SIZE_ TEXTURE_PIXEL_SIZE
#endif

// Brightness, alpha gain, alpha cutoff, base opacity.
FLUID_UNIFORM vec4 fluid_tone = vec4(1.0, 1.0, 0.04, 1.0);
// Glow; opacity per pixel per second in the Dye mode, or -1; swing and phase of the hue in radians.
FLUID_UNIFORM vec4 fluid_glow = vec4(0.0, -1.0, 0.0, 0.0);
// The area's size in widths of the edge fade; 1 with HDR 2D, or 2 if the viewport is transparent too; the heat
// gradient's row from 1, or 0.
FLUID_UNIFORM vec4 fluid_frame = vec4(1e6, 1e6, 0.0, 0.0);
// Every controller's heat gradient, one a row. The controller sets it.
uniform sampler2D fluid_heat_ramps : hint_default_transparent, filter_linear, repeat_disable;

// Overlapping inks add up towards white until this density. Beyond it they keep their colour.
const float FLUID_BRIGHTEST = 3.0;

vec3 fluid_turn_hue(vec3 fluid_color_, float fluid_angle_) {
	const vec3 fluid_grey_ = vec3(0.57735);
	return max(mix(fluid_grey_ * dot(fluid_grey_, fluid_color_), fluid_color_, cos(fluid_angle_))
		+ cross(fluid_grey_, fluid_color_) * sin(fluid_angle_), 0.0);
}

// Above white it goes on in a straight line, so that a strong glow stays in a useful range.
vec4 fluid_to_linear(vec4 fluid_color_) {
	vec4 fluid_low_ = min(fluid_color_, 1.0);
	vec4 fluid_curved_ = mix(pow((fluid_low_ + 0.055) / 1.055, vec4(2.4)), fluid_low_ / 12.92,
		lessThan(fluid_low_, vec4(0.04045)));
	return fluid_curved_ + 2.3 * (fluid_color_ - fluid_low_);
}

// HDR 2D blends in linear light. This colour and alpha give the same result there as they would
// have in sRGB, over black and over white.
vec4 fluid_for_hdr(vec4 fluid_color_) {
	float fluid_lightest_ = min(max(fluid_color_.r, max(fluid_color_.g, fluid_color_.b)), fluid_color_.a);
	vec4 fluid_over_white_ = fluid_to_linear(vec4(fluid_lightest_, fluid_lightest_ + 1.0 - fluid_color_.a, 0.0, 0.0));
	return vec4(fluid_to_linear(fluid_color_).rgb, 1.0 + fluid_over_white_.x - fluid_over_white_.y);
}

// The heat gradient's colour at a temperature. Without a gradient it is transparent.
vec4 fluid_heat_color(float fluid_temperature_) {
	if (fluid_frame.w < 0.5) {
		return vec4(0.0);
	}
	vec2 fluid_size_ = vec2(textureSize(fluid_heat_ramps, 0));
	vec2 fluid_texel_ = vec2(0.5 + clamp(fluid_temperature_, 0.0, 1.0) * (fluid_size_.x - 1.0), fluid_frame.w - 0.5);
	return textureLod(fluid_heat_ramps, fluid_texel_ / fluid_size_, 0.0);
}

// From 1 inside the area to 0 at an edge that fades.
float fluid_clearance(vec2 fluid_uv_) {
	vec2 fluid_clearance_ = smoothstep(0.0, 1.0, min(fluid_uv_, 1.0 - fluid_uv_) * fluid_frame.xy);
	return fluid_clearance_.x * fluid_clearance_.y;
}

bool fluid_shows_flow() {
	return fluid_frame.w > 0.5 || (fluid_glow.y >= 0.0 && fluid_tone.w < 1.0);
}

// How much of a pixel at `uv` ink of this density fills, from 0 to 1.
float fluid_cover(float fluid_density_, vec2 fluid_uv_) {
	float fluid_gained_ = fluid_density_ * fluid_tone.y;
	// A short ramp above the cutoff leaves no outline.
	float fluid_ramp_ = clamp((fluid_gained_ - fluid_tone.z) / clamp(2.0 * fluid_tone.z, 1e-4, 0.08), 0.0, 1.0);
	return min(fluid_gained_, 1.0) * fluid_clearance(fluid_uv_) * fluid_ramp_;
}

// The premultiplied colour that the controller shows for this ink and flow at `uv`.
vec4 fluid_ink(vec4 fluid_ink_, vec4 fluid_flow_, vec2 fluid_uv_) {
	if (fluid_ink_.a * fluid_tone.y <= fluid_tone.z) {
		return vec4(0.0);
	}
	float fluid_cover_ = fluid_cover(fluid_ink_.a, fluid_uv_);
	vec3 fluid_color_ = fluid_ink_.rgb * (fluid_tone.x * clamp(fluid_ink_.a, 1.0, FLUID_BRIGHTEST) / fluid_ink_.a);
	vec4 fluid_heat_ = fluid_heat_color(fluid_flow_.a);
	fluid_color_ = mix(fluid_color_, fluid_heat_.rgb * fluid_tone.x, fluid_heat_.a);
	if (fluid_glow.z > 0.0) {
		fluid_color_ = fluid_turn_hue(fluid_color_, fluid_glow.z * sin(fluid_glow.w + 1.5 * min(fluid_ink_.a, 1.0)));
	}
	float fluid_opacity_ = fluid_tone.w;
	vec3 fluid_light_ = fluid_color_;
	if (fluid_glow.y < 0.0) {
		fluid_light_ = mix(fluid_color_, vec3(max(fluid_color_.r, max(fluid_color_.g, fluid_color_.b))),
			0.45 * fluid_cover_ * fluid_cover_);
	} else if (fluid_opacity_ < 1.0) {
		fluid_opacity_ = mix(fluid_opacity_, 1.0, min(length(fluid_flow_.xy) * fluid_glow.y, 1.0));
	}
	vec4 fluid_shown_ = vec4(fluid_color_ * fluid_opacity_ + fluid_light_ * fluid_glow.x, fluid_opacity_)
		* fluid_cover_;
	if (fluid_frame.z > 1.5) {
		// This viewport is blended by its alpha later, so it gets what a sprite would leave.
		float fluid_share_ = max(fluid_cover_ * min(fluid_opacity_ + fluid_glow.x, 1.0), 1e-6);
		return vec4(fluid_to_linear(fluid_shown_ / fluid_share_).rgb * fluid_share_, fluid_shown_.a);
	}
	return fluid_frame.z > 0.0 ? fluid_for_hdr(fluid_shown_) : fluid_shown_;
}

// The same, read from the textures in fragment(). It is a macro, as a headless Godot cannot pass TEXTURE to a function.
#define FLUID_INK(FLUID_AT_) \
	fluid_ink(texture(TEXTURE, FLUID_INK_UV_(FLUID_AT_)), \
		fluid_shows_flow() ? texture(SPECULAR_SHININESS_TEXTURE, FLUID_FLOW_UV_(FLUID_AT_)) : vec4(0.0), FLUID_AT_)

#ifdef FLUID_LIT
#include "lighting/models.gdshaderinc"
#include "lighting/ink.gdshaderinc"
#endif

#endif
