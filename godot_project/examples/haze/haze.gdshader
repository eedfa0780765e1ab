// Redraws what is behind it, shifted where the air is warm.
shader_type canvas_item;

#include "res://addons/fluid_fx/shaders/fluid_haze.gdshaderinc"

uniform sampler2D screen : hint_screen_texture, filter_linear;
/** The largest shift, in screen pixels. */
uniform float strength : hint_range(0.0, 30.0) = 7.0;

varying vec2 global_position;

void vertex() {
	global_position = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
}

void fragment() {
	vec2 shift = strength * fluid_haze(global_position, 7.0, TIME);
	COLOR = vec4(texture(screen, SCREEN_UV + shift * SCREEN_PIXEL_SIZE).rgb, 1.0);
}
