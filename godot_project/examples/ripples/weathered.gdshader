// Stone, wood or needles, which get wet or snowy in the weather.
shader_type spatial;

#include "res://addons/fluid_fx/shaders/fluid_weather.gdshaderinc"

uniform vec3 color : source_color = vec3(0.5);
// Boards to the metre, or 0 for none.
uniform float boards = 0.0;

varying vec3 own;
varying float level;

void vertex() {
	own = VERTEX * length(MODEL_MATRIX[0].xyz);
	level = abs(NORMAL.y);
}

void fragment() {
	float board = boards * (level > 0.5 ? own.x : own.y) + 0.5;
	float gap = smoothstep(0.0, 0.05 + fwidth(board), 0.5 - abs(fract(board) - 0.5));
	float stain = fluid_patches(3.0 * own.xz + 2.0 * own.y) + fluid_dice(vec2(floor(board))).x;
	ALBEDO = color * (0.7 + 0.3 * stain) * (0.45 + 0.55 * gap);
	ROUGHNESS = 0.9;
	FLUID_WEATHER;
}
