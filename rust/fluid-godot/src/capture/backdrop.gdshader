// Copies a viewport's picture as it is.
shader_type canvas_item;
render_mode blend_disabled, unshaded;
