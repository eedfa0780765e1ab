// Bricks, whose straight joints show the haze.
shader_type canvas_item;

varying vec2 place;

void vertex() {
	place = VERTEX;
}

void fragment() {
	vec2 grid = place / vec2(64.0, 28.0);
	grid.x += 0.5 * floor(grid.y);
	vec2 inset = (0.5 - abs(fract(grid) - 0.5)) * vec2(64.0, 28.0);
	float tone = fract(sin(dot(floor(grid), vec2(41.3, 17.9))) * 913.7);
	vec3 brick = mix(vec3(0.34, 0.22, 0.2), vec3(0.46, 0.3, 0.24), tone);
	vec3 wall = mix(vec3(0.1, 0.08, 0.09), brick, smoothstep(1.0, 2.5, min(inset.x, inset.y)));
	COLOR = vec4(wall * (1.15 - length(UV - vec2(0.5, 0.65))), 1.0);
}
