// Gives each face gravity, the pressure's push, and its shift from the density correction.

import package::liquid::lib::rules::{THREADS, axes, index_of, rules, thread_cell, unit};
import package::liquid::lib::fields::{
    FACE_SOLVED, MAX_TRAVEL, face_of, faces, is_liquid, opening, state_in, surface_depth,
};
import package::liquid::lib::multigrid::{VECTOR_SOLUTION, vector_of, vectors};

// In cells a step. A larger one could jump a wall.
const MOST_SHIFT: f32 = 0.4;
// Liquid with the pressure of this depth, in cells, rests on something.
const SUPPORTED: f32 = 0.3;

fn solution_in(cell: vec3i) -> vec2f {
    return vectors[vector_of(VECTOR_SOLUTION, index_of(cell))];
}

// From a cell of liquid to its neighbour.
fn rise(cell: vec3i, state: vec4f, near: vec3i, other: vec4f) -> vec2f {
    if is_liquid(other) {
        return solution_in(near) - solution_in(cell);
    }
    return (vec2f(state.w, 0.0) - solution_in(cell)) / surface_depth(state, other);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    let high = state_in(cell);
    for (var axis = 0; axis < axes(); axis++) {
        let before = cell - unit(axis);
        let low = state_in(before);
        var face = faces[face_of(cell, axis)];
        var slope = vec2f(0.0);
        if opening(low, high) > 0.0 && (is_liquid(low) || is_liquid(high)) {
            if is_liquid(low) {
                slope = rise(before, low, cell, high);
            } else {
                slope = -rise(cell, high, before, low);
            }
            let pressure = max(abs(solution_in(cell).x), abs(solution_in(before).x));
            face.w = FACE_SOLVED + saturate(pressure / max(SUPPORTED * length(rules.gravity), 1e-3));
        }
        if face.w > 0.0 {
            let velocity = face.x + (dot(rules.gravity, vec3f(unit(axis))) - slope.x) * rules.dt;
            let most = MAX_TRAVEL / rules.dt;
            faces[face_of(cell, axis)] =
                vec4f(clamp(velocity, -most, most), face.y, clamp(-slope.y, -MOST_SHIFT, MOST_SHIFT), face.w);
        }
    }
}
