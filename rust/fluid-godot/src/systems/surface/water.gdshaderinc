// Water that refracts and absorbs what lies in it. Godot adds the reflections and the highlights.

render_mode depth_draw_always, cull_disabled;

uniform float clarity;
uniform float choppiness;
uniform sampler2D scene_color : hint_screen_texture, filter_linear, repeat_disable;

varying vec3 world;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	VERTEX.y += fluid_water_height(world);
}

// The slopes of trains of small waves that cross. Those that are finer than `pixel` are left out.
vec2 breeze(vec2 place, float pixel) {
	vec2 slopes = vec2(0.0);
	vec2 way = vec2(0.94, 0.34);
	float number = 1.9;
	place += 0.9 * vec2(noise(0.5 * place).x, noise(0.5 * place.yx + 9.0).x);
	for (int train = 0; train < 7; train++) {
		float phase = number * dot(way, place + 0.03 * slopes) - 1.1 * sqrt(number) * time;
		slopes += way * cos(phase) * clamp(1.5 - number * pixel, 0.0, 1.0);
		way = mat2(vec2(-0.737, 0.675), vec2(-0.675, -0.737)) * way;
		number *= 1.52;
	}
	return 0.075 * slopes;
}

void fragment() {
	vec2 place = (to_plane * vec4(world, 1.0)).xz - drift;
	float pixel = length(fwidth(place));
	vec2 slopes = choppiness * breeze(place, pixel);
	if (fluid_rain > 0.0 && pixel < 0.06) {
		slopes += fluid_rain_rings(world.xz) * fluid_open_sky(world, vec3(0.0)) * (1.0 - smoothstep(0.02, 0.06, pixel));
	}
	vec3 up = NORMAL;
	NORMAL = mat3(VIEW_MATRIX) * fluid_water_tilted(world, slopes) * (FRONT_FACING ? 1.0 : -1.0);
	// A facet that faces away would mirror the ground.
	NORMAL = normalize(NORMAL + VIEW * max(0.06 - dot(NORMAL, VIEW), 0.0));

	float straight = distance(behind(SCREEN_UV, texture(scene_depth, SCREEN_UV).r, INV_PROJECTION_MATRIX), VERTEX);
	vec4 bent = PROJECTION_MATRIX * vec4(VERTEX + 0.45 * min(straight, 1.0) * (up - NORMAL), 1.0);
	vec2 uv = 0.5 + 0.5 * bent.xy / bent.w;
	vec3 bed = behind(uv, texture(scene_depth, uv).r, INV_PROJECTION_MATRIX);
	// What stands in front of the water is not refracted.
	bool is_under = bed.z < VERTEX.z;
	float way = FRONT_FACING ? (is_under ? distance(bed, VERTEX) : straight) : 0.3 * clarity;
	vec3 hue = color / max(max(color.r, max(color.g, color.b)), 1e-4);
	vec3 passed = exp(-way / clarity * (2.2 - 1.4 * hue));
	// A crest gathers the light on the bed under it, and a hollow spreads it.
	float focus = clamp(-0.25 * min(way, 1.0) * fluid_water_wave((INV_VIEW_MATRIX * vec4(bed, 1.0)).xyz).w, -0.35, 0.9);
	vec3 seen = texture(scene_color, is_under ? uv : SCREEN_UV).rgb * passed * (1.0 + focus);

	vec4 ink = fluid_water_foam(world);
	float whiteness = smoothstep(0.5, 0.85, min(ink.r, min(ink.g, ink.b)));
	if (ink.a * whiteness > 0.0) {
		// Foam that thins out tears into a net of bubbles.
		float net = 1.3 * abs(noise(9.0 * place + 2.0 * slopes).x - 0.5) + 0.4 * noise(41.0 * place).x;
		float lace = smoothstep(-0.05, 0.6, ink.a - net) * (0.5 + 0.4 * ink.a) + 0.2 * ink.a;
		ink.a = mix(ink.a, min(lace, 1.0), whiteness * (1.0 - smoothstep(0.04, 0.12, pixel)));
	}
	float shore = smoothstep(0.0, 0.04, straight);
	float mirrored = shore * (0.02 + 0.98 * pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 5.0));
	ink.a *= shore;
	ALBEDO = mix(color * (1.0 - exp(-way / clarity)) * (1.0 - mirrored), ink.rgb, ink.a);
	EMISSION = seen * (1.0 - mirrored) * (1.0 - ink.a);
	ROUGHNESS = mix(0.05 + 0.2 * choppiness * smoothstep(0.0, 0.6, pixel), 0.8, ink.a * whiteness);
	SPECULAR = 0.5 * shore;
}
