
varying flat vec4 tint;

void vertex() {
	tint = COLOR;
}

void fragment() {
	COLOR = FLUID_INK(UV) * vec4(tint.rgb * tint.a, tint.a);
#ifdef FLUID_LIGHT_INK
	FLUID_LIGHT_INK(UV);
#endif
}
