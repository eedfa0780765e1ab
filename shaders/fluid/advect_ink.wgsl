// Carries the ink along the flow.
//
// Reads the ink and the last step's velocity texture; writes the moved ink. The interpolation is
// cubic, clamped to the four nearest texels (Bermejo and Staniforth 1992), so that filaments stay
// sharp without ringing. Ink thickens where the flow converges and thins where it spreads.

import package::fluid::lib::input::{bilinear, load_step, now};
import package::fluid::lib::fields::{GROUP_SIDE, ink, moved_ink_out};
import package::fluid::lib::edges::{fold, fold_uv, overhang};
import package::fluid::lib::numbers::{hash, round_randomly};
import package::fluid::lib::trace::{cubic_weights, flow_at, trace};

// `place` is in texels, with whole numbers at their centres.
fn ink_between(place: vec2f) -> vec4f {
    return textureSampleLevel(ink, bilinear, fold_uv(place + 0.5, now.texels), 0.0);
}

// Bilinear, plus the cubic's correction along each axis: eight reads instead of sixteen.
fn sharp_ink(corner: vec2i, t: vec2f) -> vec4f {
    let near = fold(corner, now.texels);
    let far = fold(corner + 1, now.texels);
    let a = textureLoad(ink, near, 0);
    let b = textureLoad(ink, vec2i(far.x, near.y), 0);
    let c = textureLoad(ink, vec2i(near.x, far.y), 0);
    let d = textureLoad(ink, far, 0);
    let low = min(min(a, b), min(c, d));
    let high = max(max(a, b), max(c, d));
    if all(low == high) {
        return low;
    }
    let p = vec2f(corner);
    let top = mix(a, b, t.x);
    let bottom = mix(c, d, t.x);
    let row = mat4x4f(ink_between(p + vec2f(-1.0, t.y)), mix(a, c, t.y), mix(b, d, t.y), ink_between(p + vec2f(2.0, t.y)));
    let column = mat4x4f(ink_between(p + vec2f(t.x, -1.0)), top, bottom, ink_between(p + vec2f(t.x, 2.0)));
    return clamp(row * cubic_weights(t.x) + column * cubic_weights(t.y) - mix(top, bottom, t.y), low, high);
}

// The divergence that the ink meets at `point`. Where suction packs it, the same ink is scaled step
// after step, so this must be exactly that of the interpolated velocity, which is smoother than the grid's.
fn divergence_met(point: vec2f, stored: f32) -> f32 {
    if now.squeeze_radius == 0.0 || abs(stored) < 0.1 {
        return stored;
    }
    let half = 0.5 * now.extent / vec2f(now.texels);
    let x = vec2f(half.x, 0.0);
    let y = vec2f(0.0, half.y);
    return dot(vec2f(flow_at(point + x).x - flow_at(point - x).x, flow_at(point + y).y - flow_at(point - y).y), 0.5 / half);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    load_step();
    let texel = vec2i(id.xy);
    if any(texel >= now.texels) {
        return;
    }
    // Whole texels and fractions are kept apart, so that a scroll in still fluid copies exactly.
    let texel_size = now.extent / vec2f(now.texels);
    let before = (vec2f(texel) + 0.5) * now.scroll_scale + now.scroll_shift;
    let path = trace(before * texel_size);
    let start = floor(before);
    let offset = (before - start - 0.5) - path.travel / texel_size;
    let outside = overhang(before * texel_size - path.travel) / texel_size;

    let moved = sharp_ink(vec2i(start + floor(offset)), fract(offset));
    let divergence = divergence_met(before * texel_size - 0.5 * path.travel, path.flow.w);
    let scale = exp(clamp(-divergence * now.dt, -2.0, 1.0)) * saturate(1.0 - 2.0 * max(outside.x, outside.y));
    textureStore(moved_ink_out, texel, round_randomly(moved * scale, hash(texel, ~now.serial)));
}
