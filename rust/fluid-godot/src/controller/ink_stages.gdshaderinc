
varying flat vec4 tint;

void vertex() {
	tint = COLOR;
}

void fragment() {
	COLOR = fluid_ink(TEXTURE, SPECULAR_SHININESS_TEXTURE, UV) * vec4(tint.rgb * tint.a, tint.a);
}
