// Carries the ink along the flow.
//
// Reads the ink and the motion texture; writes the moved ink. The interpolation is
// cubic, clamped to the four nearest texels (Bermejo and Staniforth 1992), so that filaments stay
// sharp without ringing. Ink thickens where the flow converges and thins where it spreads.

import package::ink::lib::jobs::{begin, end_of, ink_texel, is_spare};
import package::ink::lib::input::{bilinear, now, rules};
import package::ink::lib::ambient::ambient_at;
import package::ink::lib::fields::{GROUP_SIDE, INK_ROWS, ink, moved_ink_out};
import package::ink::lib::edges::{fold, ink_uv, overhang};
import package::common::numbers::{hash, round_randomly};
import package::ink::lib::solids::{has_solids, is_solid_texel};
import package::ink::lib::trace::{cubic_weights, motion_at, scrolled, unblocked};

// `place` is in texels, with whole numbers at their centres.
fn ink_between(place: vec2f) -> vec4f {
    return textureSampleLevel(ink, bilinear, ink_uv(place + 0.5), 0.0);
}

// Bilinear, plus the cubic's correction along each axis: eight reads instead of sixteen.
// The result is the mean over a square of `area` texels.
fn sharp_ink(corner: vec2i, t: vec2f, area: f32) -> vec4f {
    let near = ink_texel(fold(corner, now.texels));
    let far = ink_texel(fold(corner + 1, now.texels));
    let a = textureLoad(ink, near, 0);
    let b = textureLoad(ink, vec2i(far.x, near.y), 0);
    let c = textureLoad(ink, vec2i(near.x, far.y), 0);
    let d = textureLoad(ink, far, 0);
    if has_solids() {
        // Beside a wall only the texels on this side count. The cubic's outer taps may reach through
        // one, but its result stays within these four.
        let first = scrolled(corner, now.texel);
        let solid = vec4<bool>(
            is_solid_texel(first), is_solid_texel(first + vec2i(1, 0)),
            is_solid_texel(first + vec2i(0, 1)), is_solid_texel(first + 1),
        );
        if any(solid) {
            let weights = select(vec2f(1.0 - t.x, t.x).xyxy * vec2f(1.0 - t.y, t.y).xxyy + 1e-6, vec4f(0.0), solid);
            return mat4x4f(a, b, c, d) * weights / max(dot(weights, vec4f(1.0)), 1e-9);
        }
    }
    let low = min(min(a, b), min(c, d));
    let high = max(max(a, b), max(c, d));
    if all(low == high) {
        return low;
    }
    let p = vec2f(corner);
    let top = mix(a, b, t.x);
    let bottom = mix(c, d, t.x);
    let row = mat4x4f(
        ink_between(p + vec2f(-1.0, t.y)), mix(a, c, t.y), mix(b, d, t.y), ink_between(p + vec2f(2.0, t.y)),
    );
    let column = mat4x4f(ink_between(p + vec2f(t.x, -1.0)), top, bottom, ink_between(p + vec2f(t.x, 2.0)));
    let widening = (area - 1.0) / 48.0 * vec4f(1.0, -1.0, -1.0, 1.0);
    let cubics = row * (cubic_weights(t.x) + widening) + column * (cubic_weights(t.y) + widening);
    return clamp(cubics - mix(top, bottom, t.y), low, high);
}

// How much the step thickens the ink at `point`. Where suction packs it, the same ink is scaled step
// after step, so this must be exactly the area of the patch that a texel is taken from.
fn thickening(point: vec2f, thinning: f32) -> f32 {
    if now.squeeze_radius == 0.0 || abs(thinning) < 0.1 * now.dt {
        return exp(clamp(-thinning, -2.0, 1.0));
    }
    let half = 0.5 * now.texel;
    let across = vec2f(1.0, 0.0) + motion_at(point - vec2f(half.x, 0.0)).xy - motion_at(point + vec2f(half.x, 0.0)).xy;
    let down = vec2f(0.0, 1.0) + motion_at(point - vec2f(0.0, half.y)).xy - motion_at(point + vec2f(0.0, half.y)).xy;
    // A tight vortex upsets this measure, so it may only correct the plain one.
    let leeway = 0.5 * abs(thinning);
    let measured = log(max(across.x * down.y - across.y * down.x, 0.1));
    return exp(clamp(clamp(measured, -thinning - leeway, leeway - thinning), -2.0, 1.0));
}

fn advect(texel: vec2i) {
    if any(texel >= end_of(now.texels)) {
        return;
    }
    // Whole texels and fractions are kept apart, so that a scroll in still fluid copies exactly.
    let centre = vec2f(texel) + 0.5;
    let before = centre * now.scroll_scale + now.scroll_shift;
    if has_solids() && is_solid_texel(texel) {
        textureStore(moved_ink_out, ink_texel(texel), vec4f(0.0));
        return;
    }
    var path = motion_at(centre * now.texel);
    if has_solids() {
        path = vec4f(unblocked(centre * now.texel, path.xy * now.texel) / now.texel, path.zw);
    }
    let start = floor(before);
    let offset = (before - start - 0.5) - path.xy;
    let outside = overhang((before - path.xy) * now.texel) / now.texel;

    let area = thickening(centre * now.texel, path.z);
    let moved = sharp_ink(vec2i(start + floor(offset)), fract(offset), area);
    let present = saturate(1.0 - 2.0 * max(outside.x, outside.y));
    var arrived = moved * (area * present);
    if rules().ambient.a + rules().ambient_share > 0.0 {
        // Fog that is pushed together escapes upwards, instead of piling up into a bright wall.
        let room = max(rules().ambient.a * (1.0 + 0.5 * rules().ambient_variation) / max(moved.a, 1e-6), 1.0);
        arrived = moved * (select(area, min(area, room), rules().ambient.a > 0.0) * present);
        // Fog comes in from beyond the area, and grows back everywhere.
        let kept = 1.0 - rules().ambient_share;
        arrived = arrived * kept + (1.0 - present * kept) * ambient_at(centre * now.texel);
    }
    textureStore(moved_ink_out, ink_texel(texel), round_randomly(arrived, hash(texel, ~now.serial)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = begin(group, GROUP_SIDE * vec2u(1u, INK_ROWS));
    if is_spare(first) {
        return;
    }
    for (var n = 0u; n < INK_ROWS; n++) {
        advect(first + vec2i(local.xy + vec2u(0u, n * GROUP_SIDE)));
    }
}
