// Reads the textures that users give to brushes and forces.

import package::ink::lib::input::{PICTURE_LINEAR, PICTURE_NEAREST, PICTURE_PREMULTIPLIED, Picture, bilinear, has};

// Separate bindings: indexing an array of textures is not portable. With the simulation's own four,
// they make the sixteen that Vulkan guarantees.
@group(2) @binding(0) var picture_0: texture_2d<f32>;
@group(2) @binding(1) var picture_1: texture_2d<f32>;
@group(2) @binding(2) var picture_2: texture_2d<f32>;
@group(2) @binding(3) var picture_3: texture_2d<f32>;
@group(2) @binding(4) var picture_4: texture_2d<f32>;
@group(2) @binding(5) var picture_5: texture_2d<f32>;
@group(2) @binding(6) var picture_6: texture_2d<f32>;
@group(2) @binding(7) var picture_7: texture_2d<f32>;
@group(2) @binding(8) var picture_8: texture_2d<f32>;
@group(2) @binding(9) var picture_9: texture_2d<f32>;
@group(2) @binding(10) var picture_10: texture_2d<f32>;
@group(2) @binding(11) var picture_11: texture_2d<f32>;

fn read_slot(picture: Picture, uv: vec2f) -> vec4f {
    switch picture.slot {
        case 0u: { return textureSampleLevel(picture_0, bilinear, uv, picture.lod); }
        case 1u: { return textureSampleLevel(picture_1, bilinear, uv, picture.lod); }
        case 2u: { return textureSampleLevel(picture_2, bilinear, uv, picture.lod); }
        case 3u: { return textureSampleLevel(picture_3, bilinear, uv, picture.lod); }
        case 4u: { return textureSampleLevel(picture_4, bilinear, uv, picture.lod); }
        case 5u: { return textureSampleLevel(picture_5, bilinear, uv, picture.lod); }
        case 6u: { return textureSampleLevel(picture_6, bilinear, uv, picture.lod); }
        case 7u: { return textureSampleLevel(picture_7, bilinear, uv, picture.lod); }
        case 8u: { return textureSampleLevel(picture_8, bilinear, uv, picture.lod); }
        case 9u: { return textureSampleLevel(picture_9, bilinear, uv, picture.lod); }
        case 10u: { return textureSampleLevel(picture_10, bilinear, uv, picture.lod); }
        default: { return textureSampleLevel(picture_11, bilinear, uv, picture.lod); }
    }
}

// The straight sRGB colour at `spot`, which runs from -1 to 1 across the picture.
fn read_picture(picture: Picture, spot: vec2f) -> vec4f {
    var uv = mix(picture.region.xy, picture.region.zw, 0.5 + 0.5 * spot);
    if has(picture.flags, PICTURE_NEAREST) {
        uv = (floor(uv * picture.size) + 0.5) / picture.size;
    }
    let raw = read_slot(picture, clamp(uv, picture.inset.xy, picture.inset.zw));
    // A float texture may hold anything. Comparing bits catches NaN where arithmetic may not.
    let finite = (bitcast<vec4u>(raw) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u);
    let texel = clamp(select(vec4f(0.0), raw, finite), vec4f(0.0), vec4f(64.0));
    var color = texel.rgb;
    if has(picture.flags, PICTURE_PREMULTIPLIED) {
        color /= max(texel.a, 1e-3);
    }
    if has(picture.flags, PICTURE_LINEAR) {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
    }
    return vec4f(color, min(texel.a, 1.0));
}
