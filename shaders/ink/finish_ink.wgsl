// Diffuses and fades the moved ink, adds smoke and the step's strokes, and reports whether any ink is left.
//
// Reads the moved ink, the next traits and the motion texture; writes the ink.

import package::ink::lib::tiles::ink_mark;
import package::ink::lib::jobs::{begin, end_of, ink_texel, is_spare, tile_number};
import package::ink::lib::input::{BRUSH_INKS, bilinear, brushes, has, now, rules, segments, words};
import package::ink::lib::fields::{GROUP_SIDE, INK_ROWS, ink_out, moved_ink, next_cargo, next_fade, report};
import package::ink::lib::bins::bin;
import package::ink::lib::edges::{flow_uv, fold, ink_uv};
import package::common::numbers::{compass, hash, round_randomly};
import package::ink::lib::paint::{bleed, paint};
import package::ink::lib::smoke::{BURNT_SCALE, with_smoke};
import package::ink::lib::solids::{free_share, has_solids, is_solid_texel};
import package::ink::lib::touch::{crossing_of, nearest_spot, stamp_reach, touch_of};
import package::ink::lib::trace::motion_at;
import package::ink::lib::traits::{DIFFUSIVITY_UNIT, unweighted};

// The most that a texel takes from each of its four neighbours. Above 1/8 a checkerboard would flip.
const MAX_EXCHANGE: f32 = 0.125;
// The same for ink that suction has packed, which is smooth.
const MAX_TRADE: f32 = 0.2;
// From this diffusivity on, ink is meant to spread, and the threshold must not eat its front.
const STRONG_DIFFUSIVITY: f32 = 1.0;
// Fog blurs this much, or a stirred one would look like marbled paper.
const FOG_DIFFUSIVITY: f32 = 2.5;
// Thinner ink than this is gone: a half float cannot fade it any further.
const TRACE_DENSITY: f32 = 1e-4;
// Suction can pile ink up without end. This leaves room below the limit of a half float.
const MAX_DENSITY: f32 = 4096.0;

fn moved_at(place: vec2f) -> vec4f {
    return textureSampleLevel(moved_ink, bilinear, ink_uv(place), 0.0);
}

// The ink `way` texels from here, or `own` where a solid is in between, so that nothing is traded.
fn reachable(texel: vec2i, way: vec2i, own: vec4f) -> vec4f {
    if has_solids() && free_share((vec2f(texel) + 0.5) * now.texel, vec2f(way) * now.texel) < 1.0 {
        return own;
    }
    return textureLoad(moved_ink, ink_texel(fold(texel + way, now.texels)), 0);
}

// What diffusion adds. A strong one reaches further instead of taking more, along axes that turn
// from step to step so that no cross shows.
fn diffusion(texel: vec2i, own: vec4f, diffusivity: f32) -> vec4f {
    let per_unit = 1.0 / now.texel;
    let spread = diffusivity * DIFFUSIVITY_UNIT * now.dt;
    let amount = spread * per_unit * per_unit;
    if has_solids() {
        let stride = ceil(sqrt(amount / MAX_EXCHANGE) + 1e-6);
        var sum = vec4f(0.0);
        for (var side = 0; side < 4; side++) {
            let share = dot(abs(compass(side)), amount / (stride * stride));
            sum += share * (reachable(texel, vec2i(compass(side) * stride), own) - own);
        }
        return sum;
    }
    if max(amount.x, amount.y) <= MAX_EXCHANGE {
        // Two reads that each average four texels: one diagonal on even steps, the other on odd ones.
        let place = vec2f(texel) + 0.5;
        let corner = vec2f(0.5, select(0.5, -0.5, (now.serial & 1u) == 0u));
        return (amount.x + amount.y) * (moved_at(place + corner) + moved_at(place - corner) - 2.0 * own);
    }
    let angle = f32(now.serial & 255u) * 0.6;
    let way = sqrt(spread / MAX_EXCHANGE) * vec2f(cos(angle), sin(angle));
    let place = vec2f(texel) + 0.5;
    let a = way * per_unit;
    let b = vec2f(-way.y, way.x) * per_unit;
    let around = moved_at(place + a) + moved_at(place - a) + moved_at(place + b) + moved_at(place - b);
    return MAX_EXCHANGE * (around - 4.0 * own);
}

// Spreads ink as fast as a converging flow squeezes it. Without this it would collapse into one
// texel, where no interpolation keeps its amount. Both texels of a pair agree on what they trade.
fn back_pressure(texel: vec2i, diffused: vec4f) -> vec4f {
    // Long and short strides in turn: ink that missed the long ones would still collapse.
    let share = select(0.25, 0.9, (now.serial & 1u) == 0u);
    let stride = max(vec2i(share * now.squeeze_radius / now.texel + 0.75), vec2i(1));
    var sum = diffused;
    for (var side = 0; side < 4; side++) {
        let way = vec2i(compass(side)) * stride;
        let between = (vec2f(texel) + 0.5 + 0.5 * vec2f(way)) * now.texel;
        let squeeze = max(-motion_at(between).z, 0.0);
        let distance = vec2f(way) * now.texel / now.squeeze_radius;
        let other = reachable(texel, way, diffused);
        sum += min(0.5 * squeeze / dot(distance, distance), MAX_TRADE) * (other - diffused);
    }
    return sum;
}

// The moved ink after diffusion and fading. `spreading` is set where a strong diffusion is filling it.
fn aged(texel: vec2i, point: vec2f, spreading: ptr<function, bool>) -> vec4f {
    let own = textureLoad(moved_ink, ink_texel(texel), 0);
    let fade = textureSampleLevel(next_fade, bilinear, flow_uv(point), 0.0);
    let traits = unweighted(fade, vec4f(0.0)).fade;
    var ink = own + diffusion(texel, own, traits.z + select(0.0, FOG_DIFFUSIVITY, rules().ambient.a > 0.0));
    if now.squeeze_radius > 0.0 {
        ink = back_pressure(texel, ink);
    }
    if ink.a < TRACE_DENSITY {
        return vec4f(0.0);
    }
    var rate = traits.x;
    if rules().distance_decay > 0.0 || rules().speed_decay > 0.0 {
        let travelled = unweighted(fade, textureSampleLevel(next_cargo, bilinear, flow_uv(point), 0.0)).cargo.x;
        let speed = length(motion_at(point).xy * now.texel) / now.dt;
        rate += rules().distance_decay * travelled + rules().speed_decay * speed;
    }
    let kept = max(exp(-rate * now.dt) - (traits.y + rules().evaporation) * now.dt / ink.a, 0.0);
    *spreading = traits.z > STRONG_DIFFUSIVITY && ink.a * kept > own.a;
    return max(ink, vec4f(0.0)) * kept;
}

fn finish(texel: vec2i) {
    if any(texel >= end_of(now.texels)) {
        return;
    }
    let point = (vec2f(texel) + 0.5) * now.texel;
    if has_solids() && is_solid_texel(texel) {
        textureStore(ink_out, ink_texel(texel), vec4f(0.0));
        return;
    }
    let near = bin(now.segment_bins, point);
    // Ink that is still growing is spared the threshold.
    var growing = false;
    var ink = aged(texel, point, &growing);
    if rules().burns != 0u {
        ink = with_smoke(ink, max(motion_at(point).w - 1.0, 0.0) / BURNT_SCALE);
    }

    if near.x < near.y {
        let travel = motion_at(point).xy * now.texel;
        for (var n = near.x; n < near.y; n++) {
            let segment = segments[words[n]];
            let line = crossing_of(segment, point, travel);
            let miss = length(nearest_spot(line));
            if miss > segment.reach {
                continue;
            }
            let brush = brushes[segment.brush];
            let inks = has(brush.flags, BRUSH_INKS);
            if inks && brush.bleed > 0.0 && ink.a > 0.0 {
                ink = bleed(ink, brush, segment, line);
            }
            if miss < stamp_reach(brush) {
                let touch = touch_of(brush, segment, line);
                growing = growing || touch.after.a > 0.0;
                if inks && touch.after.a > 0.0 {
                    ink = paint(ink, brush, segment, line, touch);
                }
            }
        }
    }
    if ink.a > 0.0 && ink.a < rules().clear_below && !growing && motion_at(point).w <= 0.0 {
        ink = vec4f(0.0);
    }
    if rules().visible_above >= 0.0 && ink.a > rules().visible_above {
        report[rules().report_start] = rules().report_serial;
    }
    if tile_number() != 0u && ink.a > 0.0 {
        report[ink_mark(tile_number() - 1u)] = 1u;
    }
    ink *= MAX_DENSITY / max(ink.a, MAX_DENSITY);
    textureStore(ink_out, ink_texel(texel), round_randomly(ink, hash(texel, now.serial)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = begin(group, GROUP_SIDE * vec2u(1u, INK_ROWS));
    if is_spare(first) {
        return;
    }
    for (var n = 0u; n < INK_ROWS; n++) {
        finish(first + vec2i(local.xy + vec2u(0u, n * GROUP_SIDE)));
    }
}
