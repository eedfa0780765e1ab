// Places each quad as a streak of rain or a flake of snow, from its number alone. Lengths are in heights of the view,
// from its middle. Nearly all the work is per vertex: a pixel costs a few multiplications, and only where a drop is.
shader_type canvas_item;
render_mode unshaded;

uniform bool is_snow;
uniform uint seed;
// The drops that show. The last of them are faint, so that none pops in.
uniform float count;
uniform float aspect;
uniform float size;
uniform float speed;
uniform vec2 direction;
uniform vec4 color : source_color;
// How much faint alpha is lowered, to make up for blending in linear light.
uniform float easing;
// Steps travelled. Times a drop's whole-numbered rate, the low 24 bits are its place across the view and the rest
// count its passes. Overflow is exact, so the motion is as smooth after a day as at the start.
uniform uint drift;
uniform uint fall;
uniform uint sway;

// The offset of a flake's second lobe, the edge's steepness, and the opacity.
varying flat vec4 form;

const int BATCH = 64;
// How much wider the rain is spread at the bottom of the view than at the top.
const float PERSPECTIVE = 0.14;

uint scramble(uint bits) {
	bits = (bits ^ (bits >> 16u)) * 2246822519u;
	bits = (bits ^ (bits >> 13u)) * 3266489917u;
	return bits ^ (bits >> 16u);
}

// Four numbers between 0 and 1.
vec4 dice(uint bits) {
	return (vec4(uvec4(bits, bits >> 8u, bits >> 16u, bits >> 24u) & uvec4(255u)) + 0.5) / 256.0;
}

float share(uint steps) {
	return float(steps & 16777215u) / 16777216.0;
}

void vertex() {
	int number = INSTANCE_ID * BATCH + int(VERTEX.x + 0.5);
	uint drop = scramble(uint(number) + scramble(seed + 1u));
	vec4 own = dice(scramble(drop));
	// There is more room far away, so most drops are there.
	float near = 1.0 / (1.0 + 9.0 * sqrt(own.x * (0.2 + 0.8 * own.y)));
	near = clamp((near - 0.1) * 1.9, 0.0, 1.0);
	uint rate = uint(256.0 * mix(is_snow ? 0.16 : 0.3, 1.0, near) * (0.8 + 0.4 * own.z));
	uint down = fall * rate + drop;
	// Each pass is somewhere else, with other looks.
	uint pass = scramble(drop + (down >> 24u) + 1u);
	vec4 luck = dice(scramble(pass));
	vec2 place = vec2(share(drift * rate + pass), share(down)) - 0.5;
	vec2 view = vec2(aspect, 1.0);

	vec2 radii;
	vec2 along;
	vec3 shape;
	float alpha;
	if (is_snow) {
		float radius = size * mix(0.0012, 0.02, near * (0.3 + 0.7 * near * near)) * (0.6 + 0.7 * luck.x);
		float slow = TAU * share(sway * (28u + (pass >> 26u)) + pass);
		float quick = TAU * share(sway * (90u + (drop >> 25u)) + drop);
		float reach = mix(0.005, 0.035, near);
		place *= view + 2.0 * (radius + 1.3 * reach + 0.01);
		place += reach * vec2(sin(slow) + 0.25 * sin(quick), 0.2 * cos(2.0 * slow));
		// A flake is a clump that tumbles. The nearest are out of focus: round, soft and thin.
		float blur = smoothstep(0.4, 0.95, near);
		along = vec2(sin(quick), cos(quick));
		radii = radius * vec2(1.0 - 0.25 * (1.0 - blur) * luck.y * (1.0 + sin(slow)), 1.0);
		shape = vec3((luck.zw - 0.5) * (1.0 - blur), mix(1.2, 0.85, blur));
		alpha = mix(0.5, 1.2, smoothstep(0.0, 0.3, near)) * mix(1.0, 0.42, blur) * (0.55 + 0.45 * luck.y);
	} else {
		float stretch = clamp(sqrt(speed), 0.2, 2.0) * (0.6 + 0.8 * luck.x);
		radii = size * vec2(mix(0.0007, 0.0030, near * (0.5 + 0.5 * near)), mix(0.016, 0.115, near) * stretch);
		vec2 field = view + 2.0 * radii.y + 0.02;
		place *= field;
		vec2 velocity = direction * field / view;
		float spread = 1.0 + PERSPECTIVE * max(place.y + 0.5, 0.0);
		along = normalize(vec2(velocity.x * spread + PERSPECTIVE * place.x * velocity.y, velocity.y));
		place.x *= spread;
		// The lobe makes it brightest near its head.
		shape = vec3(0.0, 0.3, 1.0);
		alpha = mix(0.42, 0.62, smoothstep(0.0, 0.4, near)) * (0.3 + 0.9 * luck.y * luck.y);
	}

	// What is thinner than a pixel is drawn wider and fainter, so that it does not flicker and covers as much.
	float pixel = 1.0 / length((CANVAS_MATRIX * MODEL_MATRIX)[1].xy);
	vec2 drawn = max(radii, 1.3 * pixel);
	alpha *= radii.x * radii.y / (drawn.x * drawn.y);
	float presence = clamp((count - float(number)) / (0.1 * count + 1.0), 0.0, 1.0);
	form = vec4(shape, min(alpha * presence * color.a, 1.0));
	VERTEX = place + UV.x * drawn.x * vec2(along.y, -along.x) + UV.y * drawn.y * along;
}

void fragment() {
	vec2 lobe = UV - form.xy;
	float inside = clamp((1.0 - max(dot(UV, UV), 0.5 * (dot(UV, UV) + 1.5 * dot(lobe, lobe)))) * form.z, 0.0, 1.0);
	float alpha = inside * inside * (3.0 - 2.0 * inside) * form.w;
	COLOR = vec4(color.rgb, alpha * (1.0 - easing + easing * alpha));
}
