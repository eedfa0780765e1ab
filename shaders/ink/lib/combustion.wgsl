// Fuel and the heat that it burns with, on the flow grid (after Feldman, O'Brien and Arikan 2003).
//
// Both are carried by a clamped cubic, as the edge of a flame is what the eye sees of it.

import package::ink::lib::jobs::flow_texel;
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{PLANE_FUEL, PLANE_SOURCE, at, cargo, grid};
import package::ink::lib::edges::fold;
import package::ink::lib::solids::{free_share, has_solids, is_solid};
import package::ink::lib::trace::{cubic_weights, presence, scrolled, trace, unblocked, unscrolled};

// Thinner fuel than this carries no flame and keeps nothing awake, and a tenth of it is gone.
const LEAN_FUEL: f32 = 0.02;
const MAX_FUEL: f32 = 1000.0;
const MAX_TEMPERATURE: f32 = 100.0;
// Per second. Fuel burns no faster than the flow can make room for it, or the fire would tear itself hollow.
const MAX_SWELLING: f32 = 18.0;
// The directions in which a cell looks for a flame.
const FLAME_TAPS: i32 = 8;

// A cell after a step.
struct Mixture {
    fuel: f32,
    temperature: f32,
    // The fuel that the step has used up.
    burnt: f32,
}

fn temperature_in(cell: vec2i) -> f32 {
    return textureLoad(cargo, flow_texel(fold(cell, now.cells)), 0).y;
}

// Fuel and temperature.
fn mixture_in(cell: vec2i) -> vec2f {
    return vec2f(grid[at(PLANE_FUEL, fold(cell, now.cells))], temperature_in(cell));
}

// `place` is in cells of the last step's area, with whole numbers at their centres.
fn mixture_at(place: vec2f) -> vec2f {
    let corner = vec2i(floor(place));
    let t = fract(place);
    let x = vec2i(1, 0);
    let near = mat4x2f(mixture_in(corner), mixture_in(corner + x), mixture_in(corner + x.yx), mixture_in(corner + 1));
    let low = min(min(near[0], near[1]), min(near[2], near[3]));
    let high = max(max(near[0], near[1]), max(near[2], near[3]));
    if all(low == high) {
        return low;
    }
    if has_solids() {
        // Beside a wall only the cells on this side count.
        let first = scrolled(corner, now.cell);
        let solid = vec4<bool>(is_solid(first), is_solid(first + x), is_solid(first + x.yx), is_solid(first + 1));
        if any(solid) {
            let weights = select(vec2f(1.0 - t.x, t.x).xyxy * vec2f(1.0 - t.y, t.y).xxyy + 1e-6, vec4f(0.0), solid);
            return near * weights / max(dot(weights, vec4f(1.0)), 1e-9);
        }
    }
    // Bilinear, plus the cubic's correction along each axis through the nearest row and column.
    let nearest = vec2i(round(t));
    let row = corner + vec2i(0, nearest.y);
    let column = corner + vec2i(nearest.x, 0);
    let across = mat4x2f(
        mixture_in(row - x),
        select(near[0], near[2], nearest.y == 1),
        select(near[1], near[3], nearest.y == 1),
        mixture_in(row + 2 * x),
    );
    let down = mat4x2f(
        mixture_in(column - x.yx),
        select(near[0], near[1], nearest.x == 1),
        select(near[2], near[3], nearest.x == 1),
        mixture_in(column + 2 * x.yx),
    );
    let value = mix(mix(near[0], near[1], t.x), mix(near[2], near[3], t.x), t.y)
        + across * (cubic_weights(t.x) - vec4f(0.0, 1.0 - t.x, t.x, 0.0))
        + down * (cubic_weights(t.y) - vec4f(0.0, 1.0 - t.y, t.y, 0.0));
    return clamp(value, low, high);
}

// The highest temperature within the flame's reach of `point`, whose fluid came from `origin`.
fn hottest_near(point: vec2f, origin: vec2f) -> f32 {
    var hottest = 0.0;
    for (var tap = 0; tap < FLAME_TAPS; tap++) {
        // The directions turn from step to step, so that a front stays round.
        let angle = 6.2831853 / f32(FLAME_TAPS) * (f32(tap) + 0.382 * f32(now.serial & 255u));
        let way = rules().flame_reach * vec2f(cos(angle), sin(angle));
        let there = temperature_in(vec2i(floor((origin + way) * now.per_cell)));
        if there > hottest && !(has_solids() && free_share(point, way) < 1.0) {
            hottest = there;
        }
    }
    return hottest;
}

fn burn(cell: vec2i, point: vec2f) -> Mixture {
    if has_solids() && is_solid(cell) {
        return Mixture();
    }
    let origin = unscrolled(point) - unblocked(point, trace(unscrolled(point)));
    let thinning = clamp(grid[at(PLANE_SOURCE, cell)] * now.dt, -1.0, 2.0);
    let kept = vec2f(rules().fuel_kept * exp(-thinning), rules().warmth_kept);
    let carried = mixture_at(origin * now.per_cell - 0.5) * kept * presence(origin);
    let fuel = select(min(carried.x, MAX_FUEL), 0.0, carried.x < 0.1 * LEAN_FUEL);
    var temperature = carried.y;
    let ignition = rules().ignition;
    if fuel > LEAN_FUEL && temperature <= ignition && rules().flame_reach > 0.0 {
        let hottest = hottest_near(point, origin);
        temperature = select(temperature, mix(ignition, hottest, 0.5), hottest > ignition);
    }
    let most = MAX_SWELLING * now.dt / max(rules().burn_expansion, 1e-6);
    let burnt = select(0.0, min(fuel * rules().burnt_share, most), temperature > ignition);
    return Mixture(fuel - burnt, min(temperature + rules().burn_heat * burnt, MAX_TEMPERATURE), burnt);
}
