// Carries the flow and its traits one step, and applies every force.
//
// Reads the state, the pressure, the velocity texture, the traits and the ink's density. Writes the
// moved velocity, the applied pressure, the divergence asked for, the motion, the fuel and the next traits.
//
// Advection is semi-Lagrangian (Stam 1999) with cubic interpolation. Half of the last pressure impulse
// acts before it and half after, which keeps the energy that advecting and then projecting loses
// (Zehnder, Narain and Thomaszewski 2018). Vorticity confinement follows Fedkiw, Stam and Jensen 2001.

import package::ink::lib::jobs::{begin, end_of, flow_texel, is_spare};
import package::ink::lib::input::{bilinear, forces, now, rules, segments, words};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_APPLIED, PLANE_BURNT, PLANE_FUEL, PLANE_MOVED, PLANE_NEXT_FUEL, PLANE_NEXT_HEAT, PLANE_PRESSURE,
    PLANE_SOURCE, PLANE_STATE, at, cargo, fade, grid, ink, motion_out, next_cargo_out, next_fade_out, set_face_velocity,
    velocity,
};
import package::ink::lib::bins::bin;
import package::ink::lib::edges::{flow_uv, fold, ink_uv, gather, hold, inside, wraps};
import package::ink::lib::force::apply_force;
import package::common::numbers::{hash, round_nearest, round_randomly};
import package::ink::lib::parcel::Parcel;
import package::ink::lib::solids::{has_solids, hold_solid, is_solid};
import package::ink::lib::push::apply_segment;
import package::ink::lib::smoke::{BURNT_SCALE, charred_share};
import package::ink::lib::trace::{cubic_weights, flow_at, presence, trace, unblocked, unscrolled};
import package::ink::lib::traits::{Traits, unweighted, weight_of};

// A workgroup's first row and column only serve their neighbours.
const FLOW_TILE: u32 = 15;
// Confinement looks for a vortex's centre this far around, in area units, and at least a cell and a half.
const CONFINEMENT_REACH: f32 = 0.006;
// Per second. A vortex that spins faster is fed less, or it would shrink to a few cells and never die.
const SATED_CURL: f32 = 40.0;
// So is one that spins slower than this, or rounding noise would grow into eddies in a smooth wind.
const FAINT_CURL: f32 = 1.0;
// Denser ink weighs no more, so that a pile from suction does not fall like a stone.
const HEAVIEST: f32 = 2.0;
// The weight of the traits around a cell, through which they reach where ink is about to diffuse.
const TRAIT_SEEPAGE: f32 = 0.004;

// What a cell's centre hands to its faces: velocity becomes velocity * keep + push.
struct Change {
    travel: vec2f,
    push: vec2f,
    keep: f32,
}

var<workgroup> changes: array<Change, 256>;

fn carried_traits(origin: vec2f) -> Traits {
    let uv = flow_uv(origin);
    let own = textureSampleLevel(fade, bilinear, uv, 0.0);
    // One diagonal on even steps, the other on odd ones.
    let reach = now.cell * vec2f(0.7, select(0.7, -0.7, (now.serial & 1u) == 0u));
    let around = textureSampleLevel(fade, bilinear, flow_uv(origin + reach), 0.0)
        + textureSampleLevel(fade, bilinear, flow_uv(origin - reach), 0.0);
    let carried = unweighted(own, textureSampleLevel(cargo, bilinear, uv, 0.0));
    return Traits(unweighted(own + TRAIT_SEEPAGE * around, vec4f(0.0)).fade, carried.cargo);
}

fn curl_size(point: vec2f) -> f32 {
    return abs(textureSampleLevel(velocity, bilinear, flow_uv(point), 0.0).z);
}

fn confinement(origin: vec2f, curl: f32) -> vec2f {
    let x = vec2f(max(CONFINEMENT_REACH, 1.5 * now.cell.x), 0.0);
    let slope = vec2f(
        curl_size(origin + x) - curl_size(origin - x),
        curl_size(origin + x.yx) - curl_size(origin - x.yx),
    );
    // Where the curl is level there is no centre to turn around, only rounding noise.
    let towards = slope / (length(slope) + 0.1 * abs(curl) + 1e-6);
    let fed = curl * saturate(abs(curl) / FAINT_CURL) / (1.0 + curl * curl / (SATED_CURL * SATED_CURL));
    return rules().confinement * now.dt * fed * vec2f(towards.y, -towards.x);
}

fn arrive(point: vec2f) -> Parcel {
    let before = unscrolled(point);
    let travel = unblocked(point, trace(before));
    let origin = before - travel;
    let flow = flow_at(origin);
    let texel = origin / now.texel;

    var parcel: Parcel;
    parcel.point = point;
    parcel.travel = travel;
    parcel.velocity = flow.xy;
    parcel.push = confinement(origin, flow.z);
    parcel.density = textureSampleLevel(ink, bilinear, ink_uv(texel), 0.0).a;
    parcel.traits = carried_traits(origin);
    parcel.traits.cargo.x = min(parcel.traits.cargo.x + length(travel), 100.0);
    parcel.traits.cargo.y *= rules().warmth_kept * presence(origin);
    if rules().burns != 0u {
        parcel.traits.cargo.y = grid[at(PLANE_NEXT_HEAT, vec2i(point * now.per_cell))];
    }
    return parcel;
}

fn change_of(parcel: Parcel) -> Change {
    var keep = exp(-(max(parcel.traits.cargo.z, rules().least_drag) + rules().idle_drag) * now.dt);
    let floating = rules().lift * parcel.traits.cargo.y + rules().weight * min(parcel.density, HEAVIEST);
    var push = parcel.push + floating * now.dt;
    // The flow decays towards the wind, and stops when it is near enough.
    let driven = parcel.brushed || parcel.forced || length(floating) > rules().still_below;
    if !driven && length(parcel.velocity + rules().gust - rules().wind) < rules().still_below {
        keep = 0.0;
        push = vec2f(0.0);
    }
    push += mix(rules().wind, rules().gust, keep);
    let limit = min(rules().max_speed / max(length(parcel.velocity * keep + push), 1e-9), 1.0);
    return Change(parcel.travel, push * limit + parcel.impulse, keep * limit);
}

// The traits of the ink once the step's smoke and fog have joined it.
fn diluted(parcel: Parcel, burnt: f32) -> vec3f {
    let smoke = rules().smoke.a * burnt;
    let fog = rules().ambient_share * rules().ambient.a;
    let old = parcel.density + 1e-6;
    let charred = charred_share(burnt) * old;
    let of_smoke = vec3f(rules().smoke_traits.x, 0.0, rules().smoke_traits.y);
    return (parcel.traits.fade * (old - charred) + of_smoke * (smoke + charred)) / (old + smoke + fog);
}

fn store_centre(cell: vec2i, parcel: Parcel) {
    let solid = has_solids() && is_solid(cell);
    var burnt = 0.0;
    var source = parcel.source;
    if rules().burns != 0u {
        burnt = grid[at(PLANE_BURNT, cell)];
        source += rules().burn_expansion * burnt / now.dt;
        grid[at(PLANE_FUEL, cell)] = select(max(grid[at(PLANE_NEXT_FUEL, cell)], parcel.fuel), 0.0, solid);
    }
    var fading = parcel.traits.fade;
    if burnt + rules().ambient_share > 0.0 {
        fading = diluted(parcel, burnt);
    }
    let acts = select(f32(parcel.forced), 1.0 + BURNT_SCALE * burnt, burnt > 0.0);
    let thinning = grid[at(PLANE_SOURCE, cell)] * now.dt;
    let moved = vec4f(parcel.travel / now.texel, thinning, select(acts, -1.0, solid));
    textureStore(motion_out, flow_texel(cell), round_nearest(moved));
    grid[at(PLANE_SOURCE, cell)] = select(source, 0.0, solid);

    let weight = weight_of(parcel.density);
    let random = hash(cell, now.serial);
    let carried = parcel.traits.cargo * vec4f(1.0, f32(!solid), 1.0, 1.0);
    textureStore(next_fade_out, flow_texel(cell), round_randomly(vec4f(fading, 1.0) * weight, random));
    textureStore(next_cargo_out, flow_texel(cell),
        round_randomly(vec4f(carried.x * weight, carried.yz, parcel.content), random));
}

// The cubic through a patch, kept within the range of the patch so that it cannot grow.
fn cubic(values: mat4x4f, t: vec2f) -> f32 {
    let low = min(min(values[0], values[1]), min(values[2], values[3]));
    let high = max(max(values[0], values[1]), max(values[2], values[3]));
    let value = dot(values * cubic_weights(t.y), cubic_weights(t.x));
    return clamp(value, min(min(low.x, low.y), min(low.z, low.w)), max(max(high.x, high.y), max(high.z, high.w)));
}

fn advected(cell: vec2i, travel_x: vec2f, travel_y: vec2f) -> vec2f {
    let origin_x = unscrolled((vec2f(cell) + vec2f(0.0, 0.5)) * now.cell) - travel_x;
    let origin_y = unscrolled((vec2f(cell) + vec2f(0.5, 0.0)) * now.cell) - travel_y;
    let x = origin_x * now.per_cell - vec2f(0.0, 0.5);
    let y = origin_y * now.per_cell - vec2f(0.5, 0.0);
    let found = vec2f(
        cubic(gather(PLANE_STATE, 0u, vec2i(floor(x)) - 1, 1), fract(x)),
        cubic(gather(PLANE_STATE, 1u, vec2i(floor(y)) - 1, 1), fract(y)),
    );
    return mix(rules().wind - rules().gust, rules().flow_scale * found, vec2f(presence(origin_x), presence(origin_y)));
}

// The last step's pressure where a cell and its left and top neighbours were then. Beyond the old area it is level.
fn old_pressures(cell: vec2i) -> vec3f {
    let old = vec2i(floor(unscrolled((vec2f(cell) + 0.5) * now.cell) * now.per_cell));
    if inside(old - 1, now.cells - 1) {
        let index = at(PLANE_PRESSURE, old);
        return vec3f(grid[index], grid[index - 1], grid[index - now.cells.x - 1]);
    }
    if any(((old < vec2i(0)) | (old > now.cells)) & !wraps()) {
        return vec3f(0.0);
    }
    return vec3f(mirrored_pressure(old), mirrored_pressure(old - vec2i(1, 0)), mirrored_pressure(old - vec2i(0, 1)));
}

// It is zero on an open edge, so its mirror image is negative. A closed edge has it level.
fn mirrored_pressure(cell: vec2i) -> f32 {
    let beyond = vec4f(vec2f(cell < vec2i(0)), vec2f(cell >= now.cells)).xzyw;
    return grid[at(PLANE_PRESSURE, fold(cell, now.cells))] * select(1.0, -1.0, dot(beyond, now.open) > 0.0);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(FLOW_TILE));
    if is_spare(first) {
        return;
    }
    let cell = first + vec2i(local.xy) - 1;
    let point = (vec2f(fold(cell, now.cells)) + 0.5) * now.cell;
    // Asked for first, so that they arrive while the backtrace waits for its own reads.
    let near_segments = bin(now.segment_bins, point);
    let force_bins = rules().force_bins;
    var parcel = arrive(point);
    for (var n = near_segments.x; n < near_segments.y; n++) {
        apply_segment(&parcel, segments[words[n]]);
    }
    let near_forces = bin(force_bins, point);
    for (var n = near_forces.x; n < near_forces.y; n++) {
        apply_force(&parcel, forces[words[n]]);
    }
    let own = change_of(parcel);
    changes[thread] = own;
    workgroupBarrier();
    if any(local.xy == vec2u(0u)) || any(cell >= end_of(now.cells + 1)) {
        return;
    }

    // The parcel is stored first, which frees its registers for the stencils. Otherwise they spill,
    // and an H100 then takes three times as long.
    let pressure = old_pressures(cell);
    if all(cell < now.cells) {
        store_centre(cell, parcel);
        grid[at(PLANE_APPLIED, cell)] = rules().pressure_carry * pressure.x;
    }
    let left = changes[thread - 1u];
    let top = changes[thread - GROUP_SIDE];
    let keep = 0.5 * (own.keep + vec2f(left.keep, top.keep));
    let push = 0.5 * (own.push + vec2f(left.push.x, top.push.y));
    let moved = advected(cell, 0.5 * (own.travel + left.travel), 0.5 * (own.travel + top.travel));
    let gradient = (pressure.x - pressure.yz) * now.per_cell * rules().flow_scale;
    // The limit in `keep` comes from the velocity texture, which cannot tell how far over it a face is.
    let limited = clamp(moved + 0.5 * gradient, vec2f(-rules().max_speed), vec2f(rules().max_speed));
    let pushed = keep * limited + push - rules().pressure_carry * gradient;
    set_face_velocity(PLANE_MOVED, cell, hold(cell, hold_solid(cell, pushed)));
}
