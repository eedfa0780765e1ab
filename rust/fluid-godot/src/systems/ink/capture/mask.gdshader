// MaskLayer: the captured picture's outline, in premultiplied white.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

void fragment() {
	COLOR = vec4(COLOR.a);
}
