// Adds particles. With the job FILL there is a thread for each cell, and an empty one gets those of its lattice that
// lie in a source. Otherwise row y pours for source y, in the step `job.number`.

import package::liquid::lib::rules::{
    SOURCE_MODE_FILL, SOURCE_MODE_POUR, Source, THREADS, axes, corner_of, corners, is_padding, is_within, job, live,
    rules, sources, thread_cell,
};
import package::liquid::lib::planes::REPORT_FULL;
import package::liquid::lib::fields::{report, state_in};
import package::liquid::lib::particles::{Particle, RANGE_LENGTH, particles, random_at, range_of, ranges};
import package::liquid::lib::collision::{free_at, moved};

const JOB_FILL: u32 = 1;
// A source that is drowned in denser liquid adds no more.
const DENSEST: f32 = 1.25;

fn add(position: vec3f, source: Source) {
    // Between the centres, a corner would count as solid.
    if is_padding(vec3i(floor(position))) || (state_in(vec3i(position)).y < 1.0 && free_at(position).x < 0.5) {
        return;
    }
    let index = atomicAdd(&ranges[job.odd], 1u);
    if index < rules.capacity {
        particles[index] = Particle(position, 1u, source.velocity, source.color);
    } else {
        atomicStore(&report[REPORT_FULL], 1);
    }
}

fn fill(cell: vec3i) {
    if is_padding(cell) || atomicLoad(&ranges[range_of(RANGE_LENGTH, cell)]) > 0u || state_in(cell).x > 0.5 {
        return;
    }
    for (var n = 0; n < corners(); n++) {
        let point = (vec3f(cell) + 0.25 + 0.5 * vec3f(corner_of(n))) * live();
        for (var number = 0u; number < rules.source_count; number++) {
            if sources[number].mode == SOURCE_MODE_FILL && is_within(sources[number], point) {
                // A perfect lattice would fall in stripes.
                add(point + 0.08 * (random_at(point).xyz - 0.5) * live(), sources[number]);
                break;
            }
        }
    }
}

fn pour(source: Source, thread: u32) {
    let begun = source.owed + source.per_step * f32(job.number);
    let number = u32(begun) + thread;
    if source.mode != SOURCE_MODE_POUR || number >= u32(begun + source.per_step) {
        return;
    }
    // Points that cover the opening evenly, by the golden ratio in 2D and by the plastic number in 3D.
    let steps = select(vec2u(0x9e3779b9u, 0u), vec2u(0xc13fa9a9u, 0x91e10da6u), axes() == 3);
    let spot = vec2f(((source.poured + number) * steps) >> vec2u(8u)) / 16777216.0;
    let ahead = normalize(source.velocity);
    let across = normalize(cross(ahead, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(ahead.z) > 0.7)));
    var offset = across * (2.0 * spot.x - 1.0);
    if axes() == 3 {
        offset = sqrt(spot.x) * (across * cos(6.2831853 * spot.y) + cross(ahead, across) * sin(6.2831853 * spot.y));
    }
    let when = saturate((f32(number + 1u) - begun) / source.per_step);
    let nozzle = mix(source.came_from, source.centre, (f32(job.number) + when) * rules.dt / rules.delta);
    let start = nozzle + source.radius * offset;
    if free_at(start).x >= 0.5 && state_in(vec3i(start)).x < DENSEST {
        add(moved(start, source.velocity, source.velocity * ((1.0 - when) * rules.dt), 0.0).position, source);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if job.kind == JOB_FILL {
        fill(thread_cell(group, thread));
    } else {
        pour(sources[group.y], group.x * THREADS + thread);
    }
}
