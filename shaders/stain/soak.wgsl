// Changes a rectangle of a stain: ink soaks in or washes it, a circle is wiped, or all of it fades.

import package::stain::lib::coat::{STAIN_GROUP_SIDE, coat, coat_at, coat_out, mask_at, read_region};
import package::common::numbers::{hash, round_randomly};

struct Soaking {
    // From the stain's texels to the source's space, in which an area or the box around a circle fills 0 to 1.
    basis: vec4f,
    // The ink's corner and size in its texture.
    ink_region: vec4f,
    // See coat.wgsl.
    mask_region: vec4f,
    mask_frame: vec4f,
    shift: vec2f,
    // The area's size in widths of its edge fade.
    sharpness: vec2f,
    low: vec2u,
    high: vec2u,
    mode: u32,
    // For ink, its rate times the step. Otherwise the opacity that is lost.
    amount: f32,
    // Thinner ink does nothing.
    threshold: f32,
    serial: u32,
}

const SOAK_INK: u32 = 0;
const SOAK_WASHING_INK: u32 = 1;
const SOAK_WIPE: u32 = 2;
const SOAK_FADE: u32 = 3;

// The share of a wiped circle's radius over which its edge is soft.
const WIPE_SOFTNESS: f32 = 0.2;

var<immediate> soaking: Soaking;
@group(1) @binding(0) var ink: texture_2d<f32>;

fn thinned(old: vec4f, loss: f32) -> vec4f {
    return old * max(1.0 - loss / max(old.a, 1e-6), 0.0);
}

// The straight colour of the ink at `spot`, and how strongly it acts.
fn ink_at(spot: vec2f) -> vec4f {
    let found = read_region(ink, soaking.ink_region, spot);
    let clearance = smoothstep(vec2f(0.0), vec2f(1.0), min(spot, 1.0 - spot) * soaking.sharpness);
    let density = found.a * clearance.x * clearance.y;
    let ramp = saturate(2.0 * (density - soaking.threshold) / max(soaking.threshold, 1e-3));
    return vec4f(found.rgb / max(found.a, 1e-6), min(density, 1.0) * ramp);
}

@compute @workgroup_size(STAIN_GROUP_SIDE, STAIN_GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = soaking.low + id.xy;
    if any(texel >= soaking.high) {
        return;
    }
    let centre = vec2f(texel) + 0.5;
    let spot = soaking.basis.xy * centre.x + soaking.basis.zw * centre.y + soaking.shift;
    var source = vec4f(0.0);
    if soaking.mode == SOAK_FADE {
        source.a = 1.0;
    } else if soaking.mode == SOAK_WIPE {
        source.a = saturate((1.0 - length(2.0 * spot - 1.0)) / WIPE_SOFTNESS);
    } else if soaking.mode == SOAK_INK || soaking.mode == SOAK_WASHING_INK {
        source = ink_at(spot);
    }
    if source.a <= 0.0 {
        return;
    }
    let size = textureDimensions(coat_out);
    let index = texel.y * size.x + texel.x;
    var value = thinned(coat_at(index), soaking.amount * source.a);
    if soaking.mode == SOAK_INK {
        let held = mask_at(soaking.mask_region, soaking.mask_frame, centre / vec2f(size));
        value = mix(vec4f(source.rgb, 1.0) * held, coat_at(index), exp(-soaking.amount * source.a));
    }
    if soaking.amount > 0.0 {
        value = round_randomly(value, hash(vec2i(texel), soaking.serial));
    }
    coat[index] = vec2u(pack2x16float(value.xy), pack2x16float(value.zw));
    textureStore(coat_out, texel, value);
}
