// Writes the equations of the pressure and of the density correction, with faces that are partly open (Batty and
// others 2007), and their residuals at the last step's pressure. It clears the sums for the next step.
//
// `job.kind` is the plane of the solution. For VECTOR_STATIC the liquid and the solids count as still.

import package::liquid::lib::rules::{
    THREADS, axes, cell_of, index_of, job, live, rules, side_of, thread_cell, within_box,
};
import package::liquid::lib::planes::PLANE_STATE;
import package::liquid::lib::fields::{
    MAX_TRAVEL, density_in, face_of, faces, fields, is_liquid, opening, place_of, solid_between, state_in, sum_of,
    sums, surface_depth,
};
import package::liquid::lib::multigrid::{VECTOR_RESIDUAL, VECTOR_SOLUTION, matrix, vector_of, vectors};

// The most that a cell's density counts as off by.
const MOST_EXCESS: f32 = 0.5;
// The pressure that is kept is at most that of so many times the grid's longest side of liquid at the top speed.
const MOST_PRESSURE: f32 = 4.0;

// Of the surface, from the derivatives of the fill blurred over five cells. Less blur pins a surface to the grid.
fn curvature(cell: vec3i) -> f32 {
    let block = 1 + 4 * vec3i(live());
    var slope = vec3f(0.0);
    // The second derivatives along each axis, and across the other two.
    var bend = vec3f(0.0);
    var twist = vec3f(0.0);
    for (var n = 0; n < block.x * block.y * block.z; n++) {
        let way = vec3f(cell_of(n, block)) - 2.0 * live();
        let far = abs(way);
        // The binomial weights, and their first and second differences.
        let blur = mix(vec3f(1.0), (6.0 - 1.5 * far - 0.5 * far * far) / 16.0, live());
        let rise = way * (3.5 - 1.5 * far) / 8.0;
        let turn = (2.5 * far - 0.5 * far * far - 2.0) / 4.0 * live();
        let fill = min(state_in(within_box(cell + vec3i(way))).x, 1.0);
        slope += fill * rise * blur.yzx * blur.zxy;
        bend += fill * turn * blur.yzx * blur.zxy;
        twist += fill * blur * rise.yzx * rise.zxy;
    }
    let steepness = length(slope) + 0.02;
    let normal = slope / steepness;
    return clamp((dot(bend, normal * normal - 1.0) + 2.0 * dot(twist, normal.yzx * normal.zxy)) / steepness, -1.0, 1.0);
}

fn last_pressure(cell: vec3i) -> f32 {
    let most = MOST_PRESSURE * f32(max(rules.cells.x, max(rules.cells.y, rules.cells.z))) * MAX_TRAVEL
        / (rules.dt * rules.dt);
    return clamp(vectors[vector_of(i32(job.kind), index_of(cell))].x, -most, most);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    let index = index_of(cell);
    let moves = i32(job.kind) == VECTOR_SOLUTION;
    let state = state_in(cell);
    let density = density_in(cell);
    if moves {
        for (var word = 0; word <= 2 * axes(); word++) {
            atomicStore(&sums[sum_of(cell, word)], 0);
        }
    }
    if !is_liquid(state) {
        matrix[index] = vec4f(0.0);
        vectors[vector_of(VECTOR_RESIDUAL, index)] = vec2f(0.0);
        vectors[vector_of(i32(job.kind), index)] = vec2f(0.0);
        return;
    }
    let pressure = last_pressure(cell);
    var row = vec4f(0.0);
    var residual = 0.0;
    var to_air = 0.0;
    for (var side = 0; side < 2 * axes(); side++) {
        let way = side_of(side);
        let other = state_in(cell + way);
        // A gap that liquid is about to fill is no surface to the static pressure.
        let open = select(opening(state, other), 0.0, !moves && !is_liquid(other) && other.z < 0.8);
        residual -= open * dot(rules.gravity, vec3f(way));
        if moves {
            var outflow = open * faces[face_of(cell + max(way, vec3i(0)), side >> 1u)].x * f32(2 * (side & 1) - 1);
            if open < 1.0 {
                outflow += (1.0 - open) * dot(solid_between(cell, cell + way).xyz, vec3f(way));
            }
            residual -= outflow / rules.dt;
        }
        if is_liquid(other) {
            row += open * vec4f(vec3f(max(-way, vec3i(0))), 1.0);
            residual -= open * (pressure - last_pressure(cell + way));
        } else {
            to_air += open / surface_depth(state, other);
        }
    }
    var tension = 0.0;
    if moves {
        if to_air > 0.0 && rules.tension > 0.0 {
            tension = rules.tension * curvature(cell);
        }
        fields[place_of(PLANE_STATE, cell)].w = tension;
    }
    // At the surface, a low density is no fault.
    let excess = clamp(density - state.z, select(-MOST_EXCESS, 0.0, to_air > 0.0), MOST_EXCESS) * state.y;
    matrix[index] = row + vec4f(0.0, 0.0, 0.0, to_air + rules.give);
    vectors[vector_of(VECTOR_RESIDUAL, index)] =
        vec2f(residual + to_air * (tension - pressure), f32(moves) * rules.stiffness * excess);
    // Its neighbours clamp the pressure alike, whether they read it before this or after.
    vectors[vector_of(i32(job.kind), index)] = vec2f(pressure, 0.0);
}
