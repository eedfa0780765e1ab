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

#ifndef FLUID_INK_INCLUDED
#define FLUID_INK_INCLUDED

// Instance uniforms, so that controllers can share a material.
#ifndef FLUID_UNIFORM
#define FLUID_UNIFORM instance uniform
#endif

// Brightness, alpha gain, alpha cutoff, base opacity.
FLUID_UNIFORM vec4 fluid_tone = vec4(1.0, 1.0, 0.04, 1.0);
// Glow; opacity per pixel per second in the Dye mode, or -1; swing and phase of the hue in radians.
FLUID_UNIFORM vec4 fluid_glow = vec4(0.0, -1.0, 0.0, 0.0);
// The area's size in widths of the edge fade; 1 with HDR 2D; the heat gradient's row from 1, or 0.
FLUID_UNIFORM vec4 fluid_frame = vec4(1e6, 1e6, 0.0, 0.0);
// Every controller's heat gradient, one a row. The controller sets it.
uniform sampler2D fluid_heat_ramps : hint_default_transparent, filter_linear, repeat_disable;

// Overlapping inks add up towards white until this density. Beyond it they keep their colour.
const float FLUID_BRIGHTEST = 3.0;

vec3 fluid_turn_hue(vec3 color, float angle) {
	const vec3 grey = vec3(0.57735);
	return max(mix(grey * dot(grey, color), color, cos(angle)) + cross(grey, color) * sin(angle), 0.0);
}

// Above white it goes on in a straight line, so that a strong glow stays in a useful range.
vec4 fluid_to_linear(vec4 color) {
	vec4 low = min(color, 1.0);
	vec4 curved = mix(pow((low + 0.055) / 1.055, vec4(2.4)), low / 12.92, lessThan(low, vec4(0.04045)));
	return curved + 2.3 * (color - low);
}

// HDR 2D blends in linear light. This colour and alpha give the same result there as they would
// have in sRGB, over black and over white.
vec4 fluid_for_hdr(vec4 color) {
	float lightest = min(max(color.r, max(color.g, color.b)), color.a);
	vec4 over_white = fluid_to_linear(vec4(lightest, lightest + 1.0 - color.a, 0.0, 0.0));
	return vec4(fluid_to_linear(color).rgb, 1.0 + over_white.x - over_white.y);
}

// The heat gradient's colour at a temperature. Without a gradient it is transparent.
vec4 fluid_heat_color(float temperature) {
	if (fluid_frame.w < 0.5) {
		return vec4(0.0);
	}
	vec2 size = vec2(textureSize(fluid_heat_ramps, 0));
	vec2 texel = vec2(0.5 + clamp(temperature, 0.0, 1.0) * (size.x - 1.0), fluid_frame.w - 0.5);
	return textureLod(fluid_heat_ramps, texel / size, 0.0);
}

// From 1 inside the area to 0 at an edge that fades.
float fluid_clearance(vec2 uv) {
	vec2 clearance = smoothstep(0.0, 1.0, min(uv, 1.0 - uv) * fluid_frame.xy);
	return clearance.x * clearance.y;
}

bool fluid_shows_flow() {
	return fluid_frame.w > 0.5 || (fluid_glow.y >= 0.0 && fluid_tone.w < 1.0);
}

// The premultiplied colour that the controller shows for this ink and flow at `uv`.
vec4 fluid_ink(vec4 ink, vec4 flow, vec2 uv) {
	float density = ink.a * fluid_tone.y;
	float cutoff = fluid_tone.z;
	if (density <= cutoff) {
		return vec4(0.0);
	}
	float cover = min(density, 1.0) * fluid_clearance(uv);
	// A short ramp above the cutoff leaves no outline.
	cover *= min((density - cutoff) / clamp(2.0 * cutoff, 1e-4, 0.08), 1.0);

	vec3 color = ink.rgb * (fluid_tone.x * clamp(ink.a, 1.0, FLUID_BRIGHTEST) / ink.a);
	vec4 heat = fluid_heat_color(flow.a);
	color = mix(color, heat.rgb * fluid_tone.x, heat.a);
	if (fluid_glow.z > 0.0) {
		color = fluid_turn_hue(color, fluid_glow.z * sin(fluid_glow.w + 1.5 * min(ink.a, 1.0)));
	}
	float opacity = fluid_tone.w;
	vec3 light = color;
	if (fluid_glow.y < 0.0) {
		light = mix(color, vec3(max(color.r, max(color.g, color.b))), 0.45 * cover * cover);
	} else if (opacity < 1.0) {
		opacity = mix(opacity, 1.0, min(length(flow.xy) * fluid_glow.y, 1.0));
	}
	vec4 shown = vec4(color * opacity + light * fluid_glow.x, opacity) * cover;
	return fluid_frame.z > 0.0 ? fluid_for_hdr(shown) : shown;
}

// The same, read from the textures in fragment(). It is a macro, as a headless Godot cannot pass TEXTURE to a function.
#define FLUID_INK(AT) \
	fluid_ink(texture(TEXTURE, AT), fluid_shows_flow() ? texture(SPECULAR_SHININESS_TEXTURE, AT) : vec4(0.0), AT)

#ifdef FLUID_LIT
#include "lighting/models.gdshaderinc"
#include "lighting/ink.gdshaderinc"
#endif

#endif
