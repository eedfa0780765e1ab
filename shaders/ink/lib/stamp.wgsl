// The shape and colour of a brush at a spot of its stamp, which fills -1 to 1.

import package::ink::lib::input::{
    BRUSH_GRADIENT, BRUSH_LINEAR_GRADIENT, BRUSH_MASK_INVERTED, BRUSH_TEXTURED, BRUSH_TEXTURE_COLOR, BRUSH_UNIFORM,
    Brush, MASK_COLOR_RANGE, MASK_LUMINANCE, MASK_SATURATION, has, looks,
};
import package::common::numbers::luminance;
import package::ink::lib::pictures::read_picture;

// The hardness at which a texture keeps its own edge.
const NEUTRAL_HARDNESS: f32 = 1.25;
// Uniform paint reaches full strength within this much coverage, which leaves a smooth outline.
const UNIFORM_RAMP: f32 = 0.08;

fn round_coverage(brush: Brush, spot: vec2f) -> f32 {
    let depth = max(1.0 - dot(spot, spot), 0.0);
    if has(brush.flags, BRUSH_UNIFORM) {
        return smoothstep(0.0, UNIFORM_RAMP, depth);
    }
    let coverage = smoothstep(0.0, 1.0, depth * max(brush.hardness, 1.0));
    if brush.hardness < 1.0 && coverage > 0.0 {
        return pow(coverage, 1.0 / brush.hardness);
    }
    return coverage;
}

fn mask(brush: Brush, texel: vec4f) -> f32 {
    let look = looks[brush.look];
    var value = texel.a;
    var opacity = texel.a;
    if look.mask_source == MASK_LUMINANCE {
        value = luminance(texel.rgb);
    } else if look.mask_source == MASK_COLOR_RANGE {
        let tolerance = look.mask_color.w;
        let miss = distance(texel.rgb, look.mask_color.rgb);
        value = 1.0 - smoothstep(tolerance * (1.0 - look.mask_softness), tolerance + 0.004, miss);
    } else if look.mask_source == MASK_SATURATION {
        let brightest = max(texel.r, max(texel.g, texel.b));
        value = (brightest - min(texel.r, min(texel.g, texel.b))) / max(brightest, 1e-3);
    } else {
        opacity = 1.0;
    }
    value = opacity * saturate(select(value, 1.0 - value, has(brush.flags, BRUSH_MASK_INVERTED)));
    // The ramp ends at 1 at the latest, so that a solid part of the mask stays solid.
    let ramp = max(look.mask_softness * (1.0 - look.mask_threshold), 1e-4);
    return value * smoothstep(0.0, ramp, value - look.mask_threshold + 1e-4);
}

// The texture's colour, and the coverage in alpha.
fn textured_stamp(brush: Brush, spot: vec2f) -> vec4f {
    if any(abs(spot) > vec2f(1.0)) {
        return vec4f(0.0);
    }
    let texel = read_picture(looks[brush.look].stamp, spot);
    let value = mask(brush, texel);
    if has(brush.flags, BRUSH_UNIFORM) {
        return vec4f(vec3f(1.0), smoothstep(0.0, UNIFORM_RAMP, value));
    }
    return vec4f(texel.rgb, saturate(1.0 - pow(max(1.0 - value, 1e-30), brush.hardness / NEUTRAL_HARDNESS)));
}

fn stamp(brush: Brush, spot: vec2f) -> vec4f {
    @if(textured)
    if has(brush.flags, BRUSH_TEXTURED) {
        return textured_stamp(brush, spot);
    }
    return vec4f(vec3f(1.0), round_coverage(brush, spot));
}

// The premultiplied ink that full coverage lays at `spot`, where the stamp's own colour is `own`.
fn ink_color(brush: Brush, spot: vec2f, own: vec3f) -> vec4f {
    var color = brush.color;
    @if(textured)
    if has(brush.flags, BRUSH_GRADIENT) {
        let look = looks[brush.look];
        let linear = has(brush.flags, BRUSH_LINEAR_GRADIENT);
        let along = select(2.0 * length(spot) - 1.0, dot(spot, look.gradient_axis), linear);
        color *= read_picture(look.gradient, vec2f(along, 0.0));
    }
    if has(brush.flags, BRUSH_TEXTURE_COLOR) {
        color *= vec4f(own, 1.0);
    }
    return vec4f(color.rgb * color.a, color.a);
}
