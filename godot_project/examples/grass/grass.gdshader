// A blade whose root is its node's origin.
shader_type canvas_item;

#include "res://addons/fluid_fx/shaders/fluid_bend.gdshaderinc"

/** The blade's height in its own pixels. */
uniform float height = 100.0;
/** The flow, in pixels per second, that bends it half way. */
uniform float stiffness = 45.0;

void vertex() {
	COLOR.rgb *= 0.35 - 0.65 * VERTEX.y / height;
	VERTEX = fluid_bend(MODEL_MATRIX, VERTEX, vec2(0.0), height, stiffness);
}
