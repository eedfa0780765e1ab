// Covers the picture of the camera that looks along the rain, and writes its depth as `fluid_weather.gdshaderinc` reads it.
shader_type spatial;
render_mode unshaded, fog_disabled, depth_test_disabled, depth_draw_never, cull_disabled;

uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
// Of that camera. Any other that shows this layer sees nothing.
uniform vec3 eye;

void vertex() {
	POSITION = vec4(2.0 * VERTEX.xy * float(distance(CAMERA_POSITION_WORLD, eye) < 0.01), 0.5, 1.0);
}

void fragment() {
	float steps = round(32767.0 * (1.0 - texture(scene_depth, SCREEN_UV).r));
	// The upper half of each channel comes through every renderer's colour buffer within a step.
	vec3 code = (128.0 + 4.0 * mod(floor(steps / vec3(1024.0, 32.0, 1.0)), 32.0)) / 255.0;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ALBEDO = code;
#else
	ALBEDO = pow((code + 0.055) / 1.055, vec3(2.4));
#endif
	ALPHA = 1.0;
}
