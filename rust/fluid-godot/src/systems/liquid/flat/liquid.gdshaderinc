// Draws a 2D liquid. With STYLED it follows style.gdshaderinc, and with REFRACTS it shifts what lies behind.

// The fill, with the surface at a half; the share that is free of solids; the depth, from 0 to 1; and the foam.
uniform sampler2D surface : filter_linear, repeat_disable;
// The emitters' colours, premultiplied by how far they replace the liquid's own.
uniform sampler2D colors : filter_linear, repeat_disable;
#ifdef REFRACTS
uniform sampler2D screen : hint_screen_texture, filter_linear, repeat_disable;
#endif
// These colours are in sRGB.
uniform vec4 own_color;
uniform vec4 depth_color;
uniform vec4 rim_color;
uniform vec4 foam_color;
// The box, a cell and the rim, in its own pixels.
uniform vec4 sizes;
// The refraction in pixels; the glow; above 0 if the viewport blends in linear light.
uniform vec4 terms;

varying flat vec4 tint;
// From its own directions to global ones: two columns.
varying flat vec4 axes;
// Its own premultiplied colour, which lights fall on, and the slope of its rounded edge in global directions.
varying vec3 body;
varying vec2 bevel;

vec3 to_target(vec3 color) {
	vec3 curved = mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
	return terms.z > 0.0 ? curved : color;
}

// Of the fill, over so many pixels to each side, per pixel.
vec2 slope_at(vec2 uv, float reach) {
	vec2 way = reach / sizes.xy;
	return vec2(
		textureLod(surface, uv + vec2(way.x, 0.0), 0.0).r - textureLod(surface, uv - vec2(way.x, 0.0), 0.0).r,
		textureLod(surface, uv + vec2(0.0, way.y), 0.0).r - textureLod(surface, uv - vec2(0.0, way.y), 0.0).r
	) / (2.0 * reach);
}

vec4 over(vec4 top, vec4 under) {
	return vec4(top.rgb * top.a, top.a) + under * (1.0 - top.a);
}

void vertex() {
	tint = COLOR;
	axes = vec4(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy));
#ifdef STYLED
	mat2 to_uv = inverse(mat2(MODEL_MATRIX[0].xy * sizes.x, MODEL_MATRIX[1].xy * sizes.y));
	style_world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	style_basis = vec4(to_uv[0], to_uv[1]);
	style_origin = (MODEL_MATRIX * vec4(-0.5 * sizes.xy, 0.0, 1.0)).xy;
#endif
}

void fragment() {
	vec2 uv = UV;
	// The width over which an edge is smoothed, in its own pixels.
	float blur = 0.7 * length(fwidth(UV * sizes.xy));
#ifdef STYLED
	float pixel = style_sizes.x;
	vec2 cell = floor(style_world / (pixel > 0.0 ? pixel : 1.0) + 1e-3);
	vec2 centre = pixel > 0.0 ? (cell + 0.5) * pixel : style_world;
	float threshold = mix(0.5, style_pattern(cell), style_steps.w);
	uv = mat2(style_basis.xy, style_basis.zw) * (centre - style_origin);
	blur = pixel > 0.0 || style_sizes.z > 0.0 ? 1e-3 : blur;
#endif
	vec4 here = textureLod(surface, uv, 0.0);
	vec2 slope = slope_at(uv, 0.3 * sizes.z);
	// Pixels under the surface.
	float under = (here.r - 0.5) / max(length(slope), 0.3 / sizes.z);
	float free = clamp((here.g - 0.3) * sizes.z / blur + 0.5, 0.0, 1.0);
	float cover = clamp(under / blur + 0.5, 0.0, 1.0) * free;
	float rim = sizes.w > 0.0 ? clamp((min(sizes.w, 1.2 * sizes.z) - under) / blur + 0.5, 0.0, 1.0) : 0.0;
	rim *= smoothstep(0.55, 0.95, here.g);
	float depth = here.b;
	float foam = smoothstep(0.1, 0.5, here.a) * (1.0 - 0.65 * exp(-0.3 * here.a));
#ifdef STYLED
	depth = style_step(depth, style_steps.y, threshold, 0.0);
	foam = style_steps.x + style_steps.y > 0.0 ? step(0.5, foam) : foam;
#endif

	vec4 dye = textureLod(colors, uv, 0.0);
	vec3 color = (dye.rgb + own_color.rgb * (1.0 - dye.a)) * mix(vec3(1.0), depth_color.rgb, depth);
	vec4 shown = vec4(color, 1.0) * mix(own_color.a, 1.0, depth_color.a * depth);
	shown = over(vec4(rim_color.rgb, rim_color.a * rim), shown) * cover;
	shown = over(vec4(foam_color.rgb, foam_color.a * foam * free), shown);
	float opacity = shown.a * tint.a;
	color = shown.rgb / max(shown.a, 1e-5);
#ifdef STYLED
	opacity = cover + foam * free > 0.0 ? style_step(opacity, style_steps.x, threshold, 0.0) : 0.0;
	if (style_sizes.y > 0.0) {
		float line = clamp((under + min(style_sizes.y, 1.2 * sizes.z)) / blur + 0.5, 0.0, 1.0) * free * (1.0 - cover);
		color = mix(color, style_outline.rgb, line / max(line + cover, 1e-5));
		opacity = min(opacity + line, 1.0);
	}
#endif
	body = to_target(color) * tint.rgb * opacity;
	vec2 wide = -1.5 * sizes.z * slope_at(uv, 1.1 * sizes.z);
	bevel = mat2(axes.xy, axes.zw) * wide * cover;
	COLOR = vec4(body * (1.0 + terms.y * (1.0 - foam)), opacity);

#ifdef REFRACTS
	vec2 place = uv * sizes.xy;
	vec2 ripple = 0.3 * sin(place.yx / vec2(17.0, 29.0) + 9.0 * here.b) * min(4.0 * here.b, 1.0);
	vec2 shift = terms.x * cover * (ripple - wide) / sizes.xy;
	shift = inverse(mat2(dFdx(UV), dFdy(UV))) * shift;
	vec3 behind = textureLod(screen, SCREEN_UV, 0.0).rgb;
	vec2 bent = SCREEN_UV + mat2(dFdx(SCREEN_UV), dFdy(SCREEN_UV)) * shift;
	vec3 wanted = COLOR.rgb + (1.0 - opacity) * textureLod(screen, bent, 0.0).rgb;
	// As much as can be of the background is left to blending, which a CanvasModulate does not darken twice.
	vec3 most = wanted / max(behind, 1e-4);
	float kept = min(1.0 - opacity, min(most.r, min(most.g, most.b)));
	COLOR = cover > 0.0 ? vec4(wanted - kept * behind, 1.0 - kept) : COLOR;
#endif
#ifdef STYLED
	style_uv = uv;
	style_threshold = threshold;
	style_unsnapped = COLOR.rgb;
	COLOR.rgb = style_snap(COLOR.rgb, COLOR.a, threshold);
	style_snapped = COLOR.rgb;
	// Lights and shadows are read at the middle of the drawn pixel.
	mat2 to_world = mat2(dFdx(style_world) / dFdx(VERTEX.x), dFdy(style_world) / dFdy(VERTEX.y));
	VERTEX += inverse(to_world) * (centre - style_world);
	LIGHT_VERTEX.xy = VERTEX;
	SHADOW_VERTEX = VERTEX;
#endif
}

void light() {
	vec3 arriving = LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY);
	// An edge that faces the light glints.
	float glint = pow(clamp(dot(bevel, LIGHT_DIRECTION.xy / max(length(LIGHT_DIRECTION.xy), 1e-4)) * 1.5, 0.0, 1.0), 4.0);
	LIGHT = vec4((body + 0.5 * glint * COLOR.a) * arriving, LIGHT_COLOR.a);
#ifdef STYLED
	LIGHT = FLUID_FINISH_LIGHT_(LIGHT);
#endif
	SHADOW_MODULATE = vec4(COLOR.a);
}
