// Following the flow backwards: the one backtrace that flow, ink and traits share.

import package::fluid::lib::input::{bilinear, now};
import package::fluid::lib::fields::velocity;
import package::fluid::lib::edges::{flow_uv, wraps};

// Where a point of this step's area lay in the last step's.
fn unscrolled(point: vec2f) -> vec2f {
    return point * now.scroll_scale + now.scroll_shift * now.extent / vec2f(now.texels);
}

// Velocity in area units per second, curl and divergence.
fn flow_at(point: vec2f) -> vec4f {
    let stored = textureSampleLevel(velocity, bilinear, flow_uv(point), 0.0);
    // The texture ends half a cell short of an edge. From there the velocity tends to the edge's.
    let low = point < 0.5 * now.extent;
    let free = max(select(now.open.yw, now.open.xz, low), vec2f(now.wrap));
    let clearance = saturate(2.0 * min(point, now.extent - point) / now.cell);
    let edge = select(now.edge_normal.yw, now.edge_normal.xz, low);
    return vec4f(mix(edge, stored.xy / now.pixels_per_unit, max(clearance, free)), stored.zw);
}

struct Trace {
    // From where the fluid was a step ago to where it is.
    travel: vec2f,
    // The flow halfway.
    flow: vec4f,
}

// Ralston's third-order rule. The midpoint rule spirals out of a tight vortex at these step sizes.
fn trace(point: vec2f) -> Trace {
    let first = flow_at(point).xy;
    let middle = flow_at(point - 0.5 * now.dt * first);
    let last = flow_at(point - 0.75 * now.dt * middle.xy).xy;
    let origin = point - now.dt * (2.0 * first + 3.0 * middle.xy + 4.0 * last) / 9.0;
    // It stops at a closed edge.
    let closed = select(now.open.yw, now.open.xz, origin < 0.5 * now.extent) == vec2f(0.0);
    let stopped = clamp(origin, min(point, vec2f(0.0)), max(point, now.extent));
    return Trace(point - select(origin, stopped, closed & !wraps()), middle);
}

// Weights of the cubic through four values at -1, 0, 1 and 2, at `t` between the middle two.
fn cubic_weights(t: f32) -> vec4f {
    let inner = t * (t - 1.0) / 6.0;
    let outer = (t + 1.0) * (t - 2.0) / 2.0;
    return vec4f(inner * (2.0 - t), outer * (t - 1.0), -outer * t, inner * (t + 1.0));
}
