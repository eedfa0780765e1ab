// Sums each cell up at the end of a frame, from its sorted particles: the plane of the flow, its colour, and how many
// particles are not calm.

import package::liquid::lib::rules::{THREADS, axes, index_of, is_padding, rules, thread_cell, unit};
import package::liquid::lib::planes::{PLANE_FLOW, PLANE_PUSH, REPORT_COUNT, REPORT_RESTLESS};
import package::liquid::lib::fields::{face_of, faces, fields, place_of, report, state_in};
import package::liquid::lib::particles::{RANGE_COLOR, particle_count, particles, particles_in, range_of, ranges};
import package::liquid::lib::multigrid::{VECTOR_SOLUTION, vector_of, vectors};

// Per second: how fast the depth that is drawn follows the pressure, which flickers.
const DEPTH_RATE: f32 = 5.0;

var<workgroup> restless: atomic<i32>;

fn survey(cell: vec3i) {
    let range = particles_in(cell);
    var color = vec4u(0u);
    for (var n = range.x; n < range.y; n++) {
        color += (vec4u(particles[n].color) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    }
    var velocity = vec3f(0.0);
    for (var axis = 0; axis < axes(); axis++) {
        let ends = mat2x4f(faces[face_of(cell, axis)], faces[face_of(cell + unit(axis), axis)]);
        let wet = min(vec2f(ends[0].w, ends[1].w), vec2f(1.0));
        velocity += vec3f(unit(axis)) * dot(wet, vec2f(ends[0].x, ends[1].x)) / max(wet.x + wet.y, 1.0);
    }
    // Liquid that has just let go of a ceiling counts as air for one step, which is not to be seen.
    let fill = state_in(cell).x;
    fields[place_of(PLANE_FLOW, cell)] = vec4f(velocity, select(fill, 1.0, fill == 0.5 && !is_padding(cell)));
    if axes() == 2 {
        let pressure = max(vectors[vector_of(VECTOR_SOLUTION, index_of(cell))].x, 0.0);
        let last = fields[place_of(PLANE_PUSH, cell)].z;
        // A blow deepens it by no more than a metre at once.
        let depth = min(pressure / max(length(rules.gravity), 0.1 * rules.metre),
            select(1e9, last + rules.metre, rules.delta > 0.0));
        fields[place_of(PLANE_PUSH, cell)].z =
            mix(depth, last, exp(-DEPTH_RATE * rules.delta) * f32(rules.delta > 0.0));
    }
    if range.x < range.y {
        atomicStore(&ranges[range_of(RANGE_COLOR, cell)],
            pack4x8unorm(vec4f(color) / (255.0 * f32(range.y - range.x))));
        // A thin film is given gravity in each step, and loses it again to the floor.
        if length(velocity) > rules.calm_below + select(length(rules.gravity) * rules.dt, 0.0, fill > 0.5) {
            atomicAdd(&restless, i32(range.y - range.x));
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&restless, 0);
    }
    workgroupBarrier();
    if all(thread_cell(group, thread) < rules.cells) {
        survey(thread_cell(group, thread));
    }
    workgroupBarrier();
    if thread == 0u && atomicLoad(&restless) > 0 {
        atomicAdd(&report[REPORT_RESTLESS], atomicLoad(&restless));
    }
    if thread == 0u && all(group == vec3u(0u)) {
        atomicStore(&report[REPORT_COUNT], i32(particle_count()));
    }
}
