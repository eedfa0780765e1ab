// A stain's texels, and the mask that limits them.
//
// `coat` holds premultiplied colours as half floats. It is a buffer, as no portable texture can be both read and
// written; `coat_out` is its copy, which is drawn.

@group(0) @binding(0) var<storage, read_write> coat: array<vec2u>;
@group(0) @binding(1) var coat_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var mask: texture_2d<f32>;

const STAIN_GROUP_SIDE: u32 = 16;

fn coat_at(index: u32) -> vec4f {
    return vec4f(unpack2x16float(coat[index].x), unpack2x16float(coat[index].y));
}

// The part `region` of a texture, as its corner and size in texels, read at `uv` within that part.
fn read_region(picture: texture_2d<f32>, region: vec4f, uv: vec2f) -> vec4f {
    let place = region.xy + clamp(uv * region.zw, vec2f(0.5), max(region.zw - 0.5, vec2f(0.5)));
    return textureSampleLevel(picture, bilinear, place / vec2f(textureDimensions(picture)), 0.0);
}

// How much of a stain can hold at `uv`. The mask's `region` fills the part `frame` of the stain.
fn mask_at(region: vec4f, frame: vec4f, uv: vec2f) -> f32 {
    let within = (uv - frame.xy) / frame.zw;
    let alpha = read_region(mask, region, within).a;
    return select(0.0, min(alpha, 1.0), alpha > 0.0 && all(within == saturate(within)));
}
