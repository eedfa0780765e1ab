// Sums what the liquid does to each rigid body, into its words of the report: the force and the torque of the static
// pressure, over gravity; the flow a little way off, with its count; the wet area; and the area of the waterline.
//
// The true pressure also answers the body's own acceleration. Read back frames later, that makes a light body shake.

import package::liquid::lib::rules::{THREADS, axes, centre_of, index_of, is_padding, rules, side_of, thread_cell};
import package::liquid::lib::planes::{BODY_WORDS, PLANE_FLOW, REPORT_BODIES, REPORT_SCALE};
import package::liquid::lib::fields::{body_of, fields, is_liquid, place_of, report, solid_in, state_in};
import package::liquid::lib::multigrid::{VECTOR_STATIC, vector_of, vectors};



fn add(body: u32, word: u32, values: vec3f) {
    let first = REPORT_BODIES + (body - 1u) * BODY_WORDS + word;
    let whole = vec3i(round(values * REPORT_SCALE));
    atomicAdd(&report[first], whole.x);
    atomicAdd(&report[first + 1u], whole.y);
    atomicAdd(&report[first + 2u], whole.z);
}

fn press(body: u32, point: vec3f, force: vec3f) {
    add(body, 0u, force);
    add(body, 3u, cross((point - rules.bodies[body - 1u].xyz) / rules.bodies[body - 1u].w, force));
}

fn depth_in(cell: vec3i) -> f32 {
    return vectors[vector_of(VECTOR_STATIC, index_of(cell))].x / max(length(rules.gravity), 1e-6);
}

fn is_other_solid(cell: vec3i, body: u32) -> bool {
    return state_in(cell).y < 0.5 && (body_of(solid_in(cell)) != body || is_padding(cell));
}

// The depth of the liquid beside a body at the height of one of its cells, or -1.
fn depth_beside(cell: vec3i, body: u32) -> f32 {
    for (var side = 0; side < 2 * axes(); side++) {
        let way = vec3f(side_of(side)) - rules.up * dot(vec3f(side_of(side)), rules.up);
        for (var far = 1.0; far < 2.0 * rules.bodies[body - 1u].w + 3.0 && length(way) > 0.6; far += 1.0) {
            let near = vec3i(centre_of(cell) + far * normalize(way));
            if is_liquid(state_in(near)) {
                return depth_in(near);
            }
            if is_other_solid(near, body) || state_in(near).z > 0.7 {
                break;
            }
        }
    }
    return -1.0;
}

// Real liquid seeps in where a body touches another solid. Without that, the depths would pin it to the floor.
fn seep(cell: vec3i, body: u32) {
    for (var side = 0; side < 2 * axes(); side++) {
        let way = side_of(side);
        let next = state_in(cell + way);
        if !is_liquid(next)
            && (is_other_solid(cell + way, body) || (next.y > 0.0 && is_other_solid(cell + 2 * way, body))) {
            let depth = depth_beside(cell, body) - 0.5 * dot(vec3f(way), rules.up);
            press(body, centre_of(cell) + 0.5 * vec3f(way), -vec3f(way) * max(depth, 0.0));
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    let state = state_in(cell);
    if is_padding(cell) || state.z > 0.9999 {
        return;
    }
    if state.y == 0.0 && body_of(solid_in(cell)) > 0u {
        seep(cell, body_of(solid_in(cell)));
    }
    if !is_liquid(state) {
        return;
    }
    let depth = depth_in(cell);
    if body_of(solid_in(cell)) > 0u {
        press(body_of(solid_in(cell)), centre_of(cell), (1.0 - state.y) * saturate(depth + 0.5) * rules.up);
    }
    for (var side = 0; side < 2 * axes(); side++) {
        let way = vec3f(side_of(side));
        let body = body_of(solid_in(cell + side_of(side)));
        if body > 0u && state_in(cell + side_of(side)).y == 0.0 && !is_padding(cell + side_of(side)) {
            press(body, centre_of(cell) + 0.5 * way, way * max(depth - 0.5 * dot(way, rules.up), 0.0));
            // Nearer than this, the flow is the one that the body itself makes.
            let clearance = i32(rules.bodies[body - 1u].w) + 2;
            let flow = fields[place_of(PLANE_FLOW, cell - clearance * side_of(side))];
            let counts = f32(flow.w > 0.5);
            add(body, 6u, flow.xyz * (counts / rules.metre));
            add(body, 9u, vec3f(counts, 1.0, dot(way, rules.up)));
        }
    }
}
