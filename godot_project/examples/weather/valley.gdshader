// The scenery, in its vertices' colours. Snow settles on what faces up.
shader_type spatial;

const vec3 SNOW = vec3(0.85, 0.87, 0.9);

uniform float snow : hint_range(0.0, 1.0) = 0.0;

void vertex() {
	COLOR.rgb = mix(COLOR.rgb, SNOW, snow * smoothstep(0.3, 0.85, NORMAL.y));
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
#endif
}

void fragment() {
	ALBEDO = COLOR.rgb;
	EMISSION = COLOR.rgb * (1.0 - COLOR.a);
}
