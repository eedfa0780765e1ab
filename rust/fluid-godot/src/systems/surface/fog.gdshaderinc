// Marches through a layer of fog, from the back faces of its box. Godot lights it once, where it is thickest.

render_mode depth_draw_never, depth_test_disabled, cull_front, specular_disabled;

uniform vec3 size;
uniform float density;
uniform bool is_simulated;

const int SAMPLES = 10;

// The colour, and how much fog stands on a point of the plane. Beyond the simulation it only has patches.
vec4 column(vec3 world, vec2 place) {
	vec3 mapped = fluid_water_place(world);
	float share = is_simulated ? mapped.z : 0.0;
	vec4 ink = textureLod(fluid_water_ink, mapped.xy, 0.0);
	vec4 far = vec4(color, share < 1.0 ? 0.45 + 1.1 * noise(0.4 * place).x : 1.0);
	return mix(far, vec4(ink.a > 0.01 ? pow(max(ink.rgb, 0.0) / ink.a, vec3(2.2)) : color, ink.a), share);
}

void fragment() {
	vec3 eye = PROJECTION_MATRIX[3][3] == 1.0 ? vec3(VERTEX.xy, 0.0) : EYE_OFFSET;
	vec3 ray = normalize(VERTEX - eye);
	mat4 from_view = to_plane * INV_VIEW_MATRIX;
	vec3 start = (from_view * vec4(eye, 1.0)).xyz;
	vec3 way = mat3(from_view) * ray;
	vec3 per_metre = 1.0 / mix(way, vec3(1e-6), lessThan(abs(way), vec3(1e-6)));
	vec3 nears = min((size * vec3(-0.5, 0.0, -0.5) - start) * per_metre, (size * vec3(0.5, 1.0, 0.5) - start) * per_metre);
	float near = max(max(nears.x, nears.y), max(nears.z, 0.0));
	float far = min(distance(VERTEX, eye), distance(behind(SCREEN_UV, texture(scene_depth, SCREEN_UV).r, INV_PROJECTION_MATRIX), eye));
	if (far <= near) {
		discard;
	}

	// The samples grow further apart, so that a long, level ray still resolves what is near.
	float growth = clamp((far - near) / (4.0 * size.y), 1.0, 2.0);
	float jitter = fract(52.982918 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))));
	float passed = 1.0;
	vec4 sum = vec4(0.0);
	float before = near;
	for (int number = 1; number <= SAMPLES; number++) {
		float after = mix(near, far, pow(float(number) / float(SAMPLES), growth));
		float depth = mix(before, after, 0.25 + 0.5 * jitter);
		vec3 point = start + depth * way;
		vec4 fog = column((INV_VIEW_MATRIX * vec4(eye + depth * ray, 1.0)).xyz, point.xz - drift);
		float billow = noise((point.xz - drift) * 1.1 / size.y + vec2(0.11, 0.07) * time + 1.5 * point.y / size.y).x;
		vec2 inside = smoothstep(0.0, 1.0, (0.5 * size.xz - abs(point.xz)) / min(vec2(3.0 * size.y), 0.25 * size.xz));
		float amount = fog.a * inside.x * inside.y;
		float top = size.y * (1.0 - exp(-1.5 * amount)) * (0.55 + 0.45 * billow);
		float rise = point.y / max(top, 1e-4);
		float taken = passed * (1.0 - exp(-density * min(amount, 1.5) * (1.0 - smoothstep(0.25, 1.0, rise)) * (after - before)));
		// Less light gets down into it.
		sum += taken * vec4(fog.rgb * mix(0.55, 1.0, clamp(1.6 * point.y / size.y, 0.0, 1.0)), depth);
		passed -= taken;
		before = after;
	}
	ALPHA = 1.0 - passed;
	ALBEDO = sum.rgb / max(ALPHA, 1e-4);
	LIGHT_VERTEX = eye + ray * max(sum.a / max(ALPHA, 1e-4), near);
	NORMAL = vec3(from_view[0].y, from_view[1].y, from_view[2].y);
}

void light() {
	// It scatters sunlight into its shadows.
	float reach = LIGHT_IS_DIRECTIONAL ? mix(ATTENUATION, 1.0, 0.65) : ATTENUATION;
	DIFFUSE_LIGHT += LIGHT_COLOR * reach * (0.45 + 0.3 * dot(NORMAL, LIGHT) + 0.5 * pow(max(-dot(VIEW, LIGHT), 0.0), 3.0)) / PI;
}
