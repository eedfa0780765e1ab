
void fragment() {
	COLOR = FLUID_INK(UV) * vec4(tint.rgb * tint.a, tint.a);
#ifdef FLUID_LIGHT_INK
	FLUID_LIGHT_INK(UV);
#endif
}

#ifndef FLUID_LIGHT_INK
// Godot's own lighting, but for a shadow's colour, which would fill the whole area as the ink is premultiplied.
void light() {
	LIGHT = vec4(COLOR.rgb * LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY), LIGHT_COLOR.a);
	SHADOW_MODULATE = vec4(COLOR.a);
}
#endif
