// Places each quad as a drop, a flake or a splash in the world, from its number alone. They fill three boxes of growing
// size, which wrap around whichever camera draws them.

render_mode unshaded, skip_vertex_transform, depth_draw_never, cull_disabled;

uniform bool is_snow;
uniform int seed;
// The quads that show. The last of them are faint, so that none pops in.
uniform float count;
uniform float size;
uniform vec4 color : source_color;
uniform vec3 velocity;
// The metres fallen, which wrap with every box at every pace, and the clock of the flakes' sway.
uniform vec3 travel;
uniform float sway;
uniform mat4 from_map;
// In linear light. `sky` multiplies the panorama.
uniform vec3 ambient;
uniform vec3 sky;
uniform sampler2D panorama : hint_default_black, filter_linear;
uniform vec3 sun;
uniform vec3 to_sun;
// Four for each: its position and range, its colour and decay, its direction and the cosine of its angle, and its rim.
uniform vec4 lamps[32];
uniform int lamp_count;

// The opacity, and for a splash its age and a random number.
varying flat vec3 form;
varying flat vec3 shine;

const int BATCH = 64;
// In metres.
const vec3 BOXES = vec3(6.0, 18.0, 36.0);
const float SPLASH_BOX = 18.0;
// The seconds of its way that a streak is long.
const float SHUTTER = 0.028;

// The point of a lattice of copies that lies nearest to `middle`, from that, in boxes.
vec3 wrapped(vec3 copy, vec3 middle, float box) {
	return fract(copy - middle / box + 0.5) - 0.5;
}

// The Compatibility renderer has its colours in sRGB.
vec3 decoded(vec3 value, float power) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(max(value, 0.0), vec3(power));
#else
	return value;
#endif
}

// A drop sends light on in all directions, and most of all along the line of `sight`.
float scattered(vec3 to_light, vec3 sight) {
	return 0.5 + 1.5 * pow(max(dot(to_light, sight), 0.0), 4.0);
}

// Each drop mirrors one place of the sky.
vec3 light_at(vec3 world, vec3 sight, vec2 luck) {
	vec3 mirrored = min(decoded(textureLod(panorama, luck * vec2(1.0, 0.5), 0.0).rgb, 2.2), 2.0);
	vec3 sum = ambient + sky * mirrored + sun * scattered(to_sun, sight);
	for (int at = 0; at < 4 * lamp_count; at += 4) {
		float far = max(distance(lamps[at].xyz, world), 0.1);
		vec3 to_lamp = (lamps[at].xyz - world) / far;
		float reach = pow(max(1.0 - pow(far / lamps[at].w, 4.0), 0.0), 2.0) * pow(far, -lamps[at + 1].w);
		if (lamps[at + 2].w > -1.0) {
			float aside = (1.0 + dot(to_lamp, lamps[at + 2].xyz)) / (1.0 - lamps[at + 2].w);
			reach *= 1.0 - pow(clamp(aside, 1e-4, 1.0), lamps[at + 3].x);
		}
		sum += lamps[at + 1].rgb * reach * scattered(to_lamp, sight);
	}
	return max(sum, 0.0);
}

void vertex() {
	int number = INSTANCE_ID * BATCH + int(VERTEX.x + 0.5);
	vec4 own = fluid_dice(vec2(float(number), float(seed)));
	vec4 fine = fluid_dice(vec2(float(number), float(seed + 1)));
	vec4 luck = fluid_dice(vec2(float(number), float(seed + 2)));
	vec3 start = own.xyz + (fine.xyz - 0.5) / 256.0;
	bool is_splash = !is_snow && number % 8 == 0;
	int layer = number % 8 < 3 ? 0 : (number % 8 < 6 ? 1 : 2);
	float box = is_splash ? SPLASH_BOX : (layer == 0 ? BOXES.x : (layer == 1 ? BOXES.y : BOXES.z));
	// Most of a box lies before the camera.
	vec3 middle = CAMERA_POSITION_WORLD - 0.3 * box * INV_VIEW_MATRIX[2].xyz;
	float pace = (13.0 + floor(4.0 * own.w)) / 16.0;
	float clock = 3.0 * fluid_rain_time + fine.w;
	vec4 turn = fluid_dice(vec2(float(number), floor(clock)));
	vec3 offset = wrapped(start + (is_splash ? turn.xyz : travel * pace / box), middle, box);
	offset.y *= float(!is_splash);
	vec3 world = middle + box * offset;
	if (is_snow) {
		float slow = TAU * fract(sway * (3.0 + floor(5.0 * luck.z)) / 32.0 + fine.w);
		world += 0.16 * vec3(sin(slow), 0.2 * sin(2.0 * slow), cos(slow + TAU * luck.w));
	}

	vec3 place = (fluid_roof_to_map * vec4(world, 1.0)).xyz;
	vec4 roofs = fluid_roofs_around(place.xy);
	float highest = min(min(roofs.x, roofs.y), min(roofs.z, roofs.w));
	// It is gone before its edge would show under a thin roof.
	float alpha = float(place.z + 0.04 * size / length(from_map[2].xyz) < highest);
	if (is_splash) {
		// None hangs in the air beside an edge.
		float lowest = max(max(roofs.x, roofs.y), max(roofs.z, roofs.w));
		alpha = float(lowest - highest < 0.0012 && lowest < 0.999);
		world = (from_map * vec4(place.xy, 0.5 * (lowest + highest), 1.0)).xyz;
	}
	vec3 edge = max(abs(offset), vec3(abs(place.xy - 0.5), 0.0));
	alpha *= 1.0 - smoothstep(0.38, 0.5, max(edge.x, max(edge.y, edge.z)));
	alpha *= clamp((count - float(number)) / (0.1 * count + 1.0), 0.0, 1.0) * color.a;

	vec3 centre = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	bool is_flat = PROJECTION_MATRIX[3][3] == 1.0;
	vec3 to_eye = is_flat ? vec3(0.0, 0.0, 1.0) : -normalize(centre);
	float pixel = 2.0 * (is_flat ? 1.0 : abs(centre.z)) / (abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y);
	// The few far ones stand for many, and are larger.
	float radius = size * (0.6 + 0.8 * luck.x) * sqrt(box / BOXES.x) * (is_snow ? 0.009 : 0.0021);
	vec3 streak = mat3(VIEW_MATRIX) * velocity * pace * (is_snow ? 0.004 : SHUTTER * (0.6 + 0.8 * luck.y) * sqrt(box / BOXES.x));
	alpha *= is_snow ? 0.7 + 0.5 * luck.y : 0.25 + 0.45 * luck.z * luck.z;
	if (is_splash) {
		radius = size * (0.045 + 0.04 * turn.w);
		streak = -VIEW_MATRIX[1].xyz * 1e-4;
		centre += VIEW_MATRIX[1].xyz * 1.1 * radius + 0.5 * radius * to_eye * step(0.0, dot(to_eye, VIEW_MATRIX[1].xyz));
		alpha *= 2.0;
	}
	// What is thinner than a pixel is drawn wider and fainter, so that it does not flicker and covers as much.
	float drawn = max(radius, 1.1 * pixel);
	alpha *= radius / drawn * (is_snow ? radius / drawn : 1.0) * smoothstep(0.15, 0.6, length(centre));
	vec3 side = normalize(cross(to_eye, streak) + vec3(1e-9, 0.0, 0.0));
	vec3 corner = drawn * (UV.x * side + UV.y * cross(to_eye, side)) - streak * (0.5 + 0.5 * UV.y);
	VERTEX = centre + corner * float(alpha > 0.003);
	shine = color.rgb * decoded(light_at(world, -to_eye * mat3(VIEW_MATRIX), luck.zw), 1.0 / 2.2);
	form = vec3(min(alpha, 1.0), is_splash ? fract(clock) : -1.0, turn.w);
}

// Droplets that fly up and out, over a ring.
float splash(vec2 point, float age, float luck) {
	float ring = length(vec2(point.x, 4.0 * (point.y + 0.75))) - 0.85 * sqrt(age);
	float cover = 0.5 * (1.0 - smoothstep(0.0, 0.12, abs(ring)));
	for (float droplet = -2.0; droplet <= 2.0; droplet++) {
		float lean = 0.36 * (droplet + luck - 0.5);
		float rise = 4.0 * age * (1.0 - age) * (0.6 + fract(7.3 * luck + 0.41 * droplet)) * (1.0 - 0.4 * abs(lean));
		cover = max(cover, 1.0 - smoothstep(0.03, 0.11, distance(point, vec2(lean * age, rise - 0.8))));
	}
	return cover * (1.0 - age);
}

void fragment() {
	ALBEDO = shine;
	ALPHA = form.x * (form.y < 0.0 ? smoothstep(0.0, 0.8, 1.0 - dot(UV, UV)) : splash(UV, form.y, form.z));
}
