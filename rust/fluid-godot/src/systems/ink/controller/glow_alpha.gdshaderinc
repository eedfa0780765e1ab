
// Leaves the colour as it is, and adds the alpha that an additive sprite of the glow would.
void fragment() {
	float sprite = tint.a * min(fluid_glow.x, 1.0) * fluid_cover(texture(TEXTURE, FLUID_INK_UV_(UV)).a, UV);
	// The ink has added some itself, and a float target would not stop at 1.
	COLOR = vec4(0.0, 0.0, 0.0, sprite * sqrt(max(1.0 - tint.a * FLUID_INK(UV).a, 0.0)));
}
