// Cuts a canvas group to its owner's shape. Godot's own clip would fill that shape on a transparent background.
shader_type canvas_item;
render_mode blend_premul_alpha, unshaded;

uniform sampler2D children : hint_screen_texture, repeat_disable, filter_nearest;

void fragment() {
	COLOR = textureLod(children, SCREEN_UV, 0.0) * COLOR.a;
}
