// Following the flow backwards: the one backtrace that flow, ink and traits share. It is taken at
// cell centres, and the ink reads the result from the motion texture.

import package::ink::lib::input::{bilinear, now, rules};
import package::ink::lib::fields::{motion, velocity};
import package::ink::lib::edges::{flow_uv, overhang, wraps};
import package::ink::lib::solids::{free_share, has_solids};

// Where a point of this step's area lay in the last step's.
fn unscrolled(point: vec2f) -> vec2f {
    return point * now.scroll_scale + now.scroll_shift * now.texel;
}

// The other way, for a texel or a cell of this `size`.
fn scrolled(index: vec2i, size: vec2f) -> vec2i {
    return vec2i(floor((vec2f(index) + 0.5 - now.scroll_shift * now.texel / size) / now.scroll_scale));
}

// A texture of the flow ends half a cell short of an edge. This is the share of its velocity that
// holds at `point`; the rest is the edge's.
fn clearance(point: vec2f) -> vec2f {
    let free = max(select(now.open.yw, now.open.xz, point < 0.5 * now.extent), vec2f(now.wrap));
    return max(saturate(2.0 * min(point, now.extent - point) * now.per_cell), free);
}

fn near_edge(point: vec2f) -> bool {
    return any(abs(2.0 * point - now.extent) > now.extent - now.cell);
}

fn edge_velocity(point: vec2f) -> vec2f {
    return select(rules().edge_normal.yw, rules().edge_normal.xz, point < 0.5 * now.extent);
}

// Velocity in area units per second, curl and temperature.
fn flow_at(point: vec2f) -> vec4f {
    let stored = textureSampleLevel(velocity, bilinear, flow_uv(point), 0.0);
    var speed = stored.xy / now.pixels_per_unit;
    if near_edge(point) {
        speed = mix(edge_velocity(point), speed, clearance(point));
    }
    return vec4f(speed, stored.zw);
}

// The motion texture at a point: travel in texels, thinning, and whether a force acts.
fn motion_at(point: vec2f) -> vec4f {
    let stored = textureSampleLevel(motion, bilinear, flow_uv(point), 0.0);
    if near_edge(point) {
        return vec4f(mix(edge_velocity(point) * now.dt / now.texel, stored.xy, clearance(point)), stored.zw);
    }
    return stored;
}

// From where the fluid at `point` was a step ago to where it is.
//
// Ralston's third-order rule: the midpoint rule spirals out of a tight vortex at these step sizes.
fn trace(point: vec2f) -> vec2f {
    let first = flow_at(point).xy;
    let middle = flow_at(point - 0.5 * now.dt * first).xy;
    let last = flow_at(point - 0.75 * now.dt * middle).xy;
    let origin = point - now.dt * (2.0 * first + 3.0 * middle + 4.0 * last) / 9.0;
    // It stops at a closed edge.
    let closed = select(now.open.yw, now.open.xz, origin < 0.5 * now.extent) == vec2f(0.0);
    let stopped = clamp(origin, min(point, vec2f(0.0)), max(point, now.extent));
    return point - select(origin, stopped, closed & !wraps());
}

// Fluid that comes from beyond the area is cold, and moves with the wind.
fn presence(origin: vec2f) -> f32 {
    let cells = overhang(origin) * now.per_cell;
    return saturate(1.0 - max(cells.x, cells.y));
}

// The part of `travel` to `point` that does not come through a solid.
fn unblocked(point: vec2f, travel: vec2f) -> vec2f {
    if has_solids() {
        return travel * free_share(point, -travel);
    }
    return travel;
}

// Weights of the cubic through four values at -1, 0, 1 and 2, at `t` between the middle two.
fn cubic_weights(t: f32) -> vec4f {
    let inner = t * (t - 1.0) / 6.0;
    let outer = (t + 1.0) * (t - 2.0) / 2.0;
    return vec4f(inner * (2.0 - t), outer * (t - 1.0), -outer * t, inner * (t + 1.0));
}
