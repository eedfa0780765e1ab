// Draws ink in a FluidStyle.

// Without alpha steps, the outline runs where the ink is this opaque.
const float STYLE_SOFT_EDGE = 0.15;

// A style has no light without alpha, so a glow counts as opacity.
float style_opacity(float density, vec2 uv, float tinted) {
	return tinted * fluid_cover(density, uv) * min(fluid_tone.w + fluid_glow.x, 1.0);
}

// The ink's straight colour in its band, and its opacity. `widths` are those of its density's and heat's steps.
vec4 style_shade(vec4 ink, vec4 flow, vec2 uv, float threshold, vec2 widths) {
	float bands = style_steps.y;
	flow.a = style_step(clamp(flow.a, 0.0, 1.0), bands, threshold, widths.y);
	vec4 shown = fluid_ink(ink, flow, uv);
	float opacity = max(shown.a, style_opacity(ink.a, uv, 1.0));
	vec3 color = shown.rgb / max(opacity, 1e-6);
	if (bands > 1.0) {
		float band = style_step(min(ink.a, 1.0), bands - 1.0, threshold, widths.x);
		color *= 1.0 - style_steps.z * (1.0 - band) * (1.0 - fluid_heat_color(flow.a).a);
	}
	return vec4(color, opacity);
}

void fragment() {
	float pixel = style_sizes.x;
	float steps = style_steps.x;
	mat2 to_uv = mat2(style_basis.xy, style_basis.zw);
	// A sample that falls on a line of the grid belongs to the same side everywhere.
	vec2 cell = floor(style_world / (pixel > 0.0 ? pixel : 1.0) + 1e-3);
	vec2 centre = pixel > 0.0 ? (cell + 0.5) * pixel : style_world;
	vec2 uv = to_uv * (centre - style_origin);
	float threshold = mix(0.5, style_pattern(cell), style_steps.w);
	float smoothing = pixel > 0.0 || style_sizes.z > 0.0 ? 0.0 : 1.0;

	vec4 ink = textureLod(TEXTURE, FLUID_INK_UV_(uv), 0.0);
	vec4 flow = fluid_shows_flow() ? textureLod(SPECULAR_SHININESS_TEXTURE, FLUID_FLOW_UV_(uv), 0.0) : vec4(0.0);
	vec4 shade = style_shade(ink, flow, uv, threshold, smoothing * fwidth(vec2(ink.a, flow.a)));
	float opacity = shade.a * tint.a;
	float width = smoothing * fwidth(opacity);
	float alpha = opacity > 0.0 ? style_step(opacity, steps, threshold, width) : 0.0;
	vec3 color = style_to_target(shade.rgb) * tint.rgb;

	float line = 0.0;
	if (style_sizes.y > 0.0) {
		// A line of one pixel has no corners, as pixel artists draw it.
		int taps = style_sizes.y == pixel ? 4 : 12;
		float near = opacity;
		for (int tap = 0; tap < taps; tap++) {
			float angle = TAU * float(tap) / float(taps);
			vec2 there = uv + to_uv * (style_sizes.y * vec2(cos(angle), sin(angle)));
			near = max(near, style_opacity(textureLod(TEXTURE, FLUID_INK_UV_(there), 0.0).a, there, tint.a));
		}
		float edge = steps > 0.0 ? 0.5 / steps : STYLE_SOFT_EDGE;
		vec2 within = clamp((vec2(opacity, near) - edge) / max(vec2(width, smoothing * fwidth(near)), 1e-9), 0.0, 1.0);
		line = max(within.y - within.x, 0.0);
		alpha = steps > 0.0 ? max(alpha, 1.0 / steps) * within.x : alpha * (1.0 - line);
	}
	COLOR = vec4(color * alpha + style_to_target(style_outline.rgb) * line, alpha + line);

#ifdef FLUID_LIGHT_INK
	FLUID_LIGHT_INK(uv);
#endif
	float palette_threshold = line > 0.0 ? 0.5 : threshold;
	style_uv = uv;
	style_threshold = palette_threshold;
	style_unsnapped = COLOR.rgb;
	COLOR.rgb = style_snap(COLOR.rgb, COLOR.a, palette_threshold);
	style_snapped = COLOR.rgb;

	// Lights and shadows are read at the middle of the drawn pixel.
	mat2 to_world = mat2(dFdx(style_world) / dFdx(VERTEX.x), dFdy(style_world) / dFdy(VERTEX.y));
	VERTEX += inverse(to_world) * (centre - style_world);
	LIGHT_VERTEX.xy = VERTEX;
	SHADOW_VERTEX = VERTEX;
}

#ifndef FLUID_LIGHT_INK
void light() {
	vec3 arriving = LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY);
	LIGHT = FLUID_FINISH_LIGHT_(vec4(COLOR.rgb * arriving, LIGHT_COLOR.a));
	SHADOW_MODULATE = vec4(COLOR.a);
}
#endif
