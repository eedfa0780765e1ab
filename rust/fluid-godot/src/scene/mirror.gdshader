// Shows the whole sky as a panorama: at each place, a perfect mirror that is turned to reflect that place's direction.
shader_type spatial;
render_mode fog_disabled, shadows_disabled;

void fragment() {
	vec2 angles = UV * vec2(TAU, PI);
	vec3 direction = vec3(-sin(angles.x) * sin(angles.y), cos(angles.y), -cos(angles.x) * sin(angles.y));
	NORMAL = normalize(VIEW + mat3(VIEW_MATRIX) * direction);
	ALBEDO = vec3(1.0);
	METALLIC = 1.0;
	ROUGHNESS = 0.0;
}

// The liquid draws the sun's highlight itself.
void light() {
	SPECULAR_LIGHT = vec3(0.0);
}
