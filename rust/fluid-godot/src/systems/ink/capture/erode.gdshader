// FinalLayer: the captured picture, tinted and eaten away by noise. Colours are premultiplied.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

uniform sampler2D noise : repeat_enable, filter_linear;
uniform bool has_noise;
uniform vec4 tint;
// The tiles of noise across the picture, and how far they have scrolled.
uniform vec4 tiling;
// The noise values between which the picture sets in.
uniform vec2 edge;

// Cells in a tile of the built-in noise. They are taller than wide, like tongues of flame.
const vec2 CELLS = vec2(24.0, 12.0);

vec2 slope_at(vec2 corner, vec2 cells) {
	uvec2 cell = uvec2(mod(corner + 0.5, cells));
	uint bits = cell.x * 0x9e3779b1u + cell.y * 0x85ebca77u + uint(cells.x);
	bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
	bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
	float angle = float(bits >> 16u) * (TAU / 65536.0);
	return vec2(cos(angle), sin(angle));
}

// Gradient noise about 0 that repeats with each tile.
float octave(vec2 tile, vec2 cells) {
	vec2 corner = floor(tile * cells);
	vec2 within = tile * cells - corner;
	vec2 blend = within * within * (3.0 - 2.0 * within);
	float sum = 0.0;
	for (int index = 0; index < 4; index++) {
		vec2 side = vec2(float(index & 1), float(index >> 1));
		vec2 weight = mix(1.0 - blend, blend, side);
		sum += weight.x * weight.y * dot(slope_at(corner + side, cells), within - side);
	}
	return sum;
}

void fragment() {
	vec2 tile = UV * tiling.xy - tiling.zw;
	float value = 0.0;
	if (has_noise) {
		value = dot(textureLod(noise, tile, 0.0).rgb, vec3(0.2126, 0.7152, 0.0722));
	} else if (COLOR.a > 0.0) {
		value = 0.5 + 0.75 * octave(tile, CELLS) + 0.35 * octave(tile + 0.37, 2.0 * CELLS);
	}
	COLOR *= vec4(tint.rgb, 1.0) * tint.a * smoothstep(edge.x, edge.y, clamp(value, 0.0, 1.0));
}
