// Shows a slot of an atlas as one area, with UVs from 0 to 1 and edges that clamp.
//
// Effects share a material, so a slot's place comes with its rectangle. That is a quarter of a texel smaller all round
// than the slot, by which a vertex knows which corner it is.

// The slot's texels of ink, and its cells of flow. Zero where the textures hold one area.
uniform vec4 slot_size;
// Its corner in texels, and one over the atlas's size.
varying flat vec4 slot;
varying flat vec4 tint;

vec2 slot_uv(vec4 place, vec2 uv, vec2 size, float texels_each) {
	return size.x > 0.0 ? (place.xy + texels_each * clamp(uv * size, vec2(0.5), size - 0.5)) * place.zw : uv;
}

#define FLUID_INK_UV_(IN_AREA) slot_uv(slot, IN_AREA, slot_size.xy, 1.0)
#define FLUID_FLOW_UV_(IN_AREA) slot_uv(slot, IN_AREA, slot_size.zw, 2.0)
#define FLUID_TEXEL_SIZE_ (slot_size.x > 0.0 ? 1.0 / slot_size.xy : TEXTURE_PIXEL_SIZE)

void vertex() {
	tint = COLOR;
	vec2 texel = UV / TEXTURE_PIXEL_SIZE;
	vec2 far_side = step(0.5, fract(texel));
	slot = vec4(floor(texel) - far_side * (slot_size.xy - 1.0), TEXTURE_PIXEL_SIZE);
	UV = slot_size.x > 0.0 ? far_side : UV;
#ifdef STYLED
	mat2 to_world = mat2(MODEL_MATRIX[0].xy * style_frame.x, MODEL_MATRIX[1].xy * style_frame.y);
	mat2 to_uv = inverse(to_world);
	style_world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	style_basis = vec4(to_uv[0], to_uv[1]);
	style_origin = style_world - to_world * UV;
#endif
}

