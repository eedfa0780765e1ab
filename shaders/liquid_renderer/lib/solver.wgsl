// What the renderer reads of the solver's grid: the emitters' colours, and the way out for a camera under water.

import package::liquid_renderer::lib::view::{along, heading, view};

import package::liquid::lib::particles::{RANGES_HEADER, RANGE_COLOR, RANGE_LENGTH};
import package::liquid::lib::planes::{PLANE_FLOW, PLANE_STATE};

// The most samples of a ray under water.
const DIVE_STEPS: f32 = 96.0;

@group(0) @binding(13) var<storage> fields: array<vec4f>;
@group(0) @binding(14) var<storage> ranges: array<u32>;

// Where a ray leaves the liquid: its depth, and the surface's normal, which is 0 at a solid.
struct Exit {
    depth: f32,
    normal: vec3f,
}

fn on_grid(point: vec3f) -> vec3f {
    return (view.to_grid * vec4f(point, 1.0)).xyz;
}

fn place_in(plane: i32, cell: vec3i) -> i32 {
    let at = clamp(cell, vec3i(0), view.cells - 1);
    return ((plane * view.cells.z + at.z) * view.cells.y + at.y) * view.cells.x + at.x;
}

// One of the eight cells around a place, and its weight.
fn corner_at(place: vec3f, number: i32) -> vec4f {
    let corner = vec3f(vec3i(number & 1, (number >> 1u) & 1, number >> 2u));
    let parts = mix(1.0 - fract(place - 0.5), fract(place - 0.5), corner);
    return vec4f(floor(place - 0.5) + corner, parts.x * parts.y * parts.z);
}

// Premultiplied by how far it replaces the liquid's own colour.
fn dye_at(point: vec3f) -> vec4f {
    var sum = vec4f(0.0);
    var weights = 1e-9;
    for (var n = 0; n < 8; n++) {
        let corner = corner_at(on_grid(point), n);
        let weight = (corner.w + 1e-4) * f32(ranges[RANGES_HEADER + place_in(RANGE_LENGTH, vec3i(corner.xyz))]);
        sum += weight * unpack4x8unorm(ranges[RANGES_HEADER + place_in(RANGE_COLOR, vec3i(corner.xyz))]);
        weights += weight;
    }
    return sum / weights;
}

fn fill_at(place: vec3f) -> f32 {
    if any(place < vec3f(1.0)) || any(place > vec3f(view.cells - 1)) {
        return 0.0;
    }
    var sum = 0.0;
    for (var n = 0; n < 8; n++) {
        let corner = corner_at(place, n);
        sum += corner.w * fields[place_in(PLANE_FLOW, clamp(vec3i(corner.xyz), vec3i(1), view.cells - 2))].w;
    }
    return sum;
}

// For a ray that starts in liquid, and ends at the depth `end`.
fn exit_of(ray: vec4f, end: f32) -> Exit {
    let cell = 1.0 / length((view.to_grid * vec4f(heading(ray), 0.0)).xyz);
    let stride = cell * max(length(vec3f(view.cells)) / DIVE_STEPS, 1.0);
    var depth = view.near;
    var last = 1.0;
    for (var n = 0.0; n < DIVE_STEPS && depth < end; n += 1.0) {
        let fill = fill_at(on_grid(along(ray, depth + stride)));
        if fill < 0.5 {
            depth += stride * saturate((last - 0.5) / (last - fill));
            break;
        }
        depth += stride;
        last = min(fill, 1.0);
    }
    let place = on_grid(along(ray, depth));
    if depth >= end || fields[place_in(PLANE_STATE, vec3i(place))].z < 0.99 {
        return Exit(min(depth, end), vec3f(0.0));
    }
    let way = vec2f(1.0, 0.0);
    let slope = vec3f(
        fill_at(place + way.xyy) - fill_at(place - way.xyy),
        fill_at(place + way.yxy) - fill_at(place - way.yxy),
        fill_at(place + way.yyx) - fill_at(place - way.yyx),
    );
    return Exit(depth, normalize((vec4f(slope, 0.0) * view.to_grid).xyz - 1e-4 * heading(ray)));
}
