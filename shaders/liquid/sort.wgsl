// Sorts the particles by their cells into the other buffer, and leaves out those that are gone. Neighbours in the
// liquid are then neighbours in memory.

import package::liquid::lib::rules::{THREADS, job, rules, thread_cell};
import package::liquid::lib::particles::{
    NOWHERE, Particle, RANGE_LENGTH, RANGE_START, is_gone, particle_count, particles, range_of, ranges,
};
import package::common::scan::prefix_sums;

const JOB_CLEAR: u32 = 0;
const JOB_COUNT: u32 = 1;
const JOB_RESERVE: u32 = 2;
const JOB_PLACE: u32 = 3;

@group(0) @binding(12) var<storage, read_write> sorted: array<Particle>;

var<workgroup> first: u32;

fn count(index: u32) {
    if index < particle_count() && !is_gone(particles[index]) {
        atomicAdd(&ranges[range_of(RANGE_LENGTH, vec3i(particles[index].position))], 1u);
    }
}

// Each cell's start is first the end of its range, and counts down as its particles are placed.
fn reserve(cell: vec3i, thread: u32) {
    let exists = all(cell < rules.cells);
    let length = select(0u, atomicLoad(&ranges[range_of(RANGE_LENGTH, cell)]), exists);
    let sums = prefix_sums(vec4u(length), thread);
    if thread == 0u && sums.total.x > 0u {
        first = atomicAdd(&ranges[1u - job.odd], sums.total.x);
    }
    workgroupBarrier();
    if length > 0u {
        atomicStore(&ranges[range_of(RANGE_START, cell)], first + sums.before.x + length);
    }
}

fn place(index: u32) {
    if index < particle_count() && !is_gone(particles[index]) {
        let particle = particles[index];
        sorted[atomicSub(&ranges[range_of(RANGE_START, vec3i(particle.position))], 1u) - 1u] = particle;
    }
    if index >= atomicLoad(&ranges[1u - job.odd]) && index < rules.capacity {
        sorted[index].position = vec3f(NOWHERE);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * THREADS + thread;
    if job.kind == JOB_CLEAR {
        atomicStore(&ranges[range_of(RANGE_LENGTH, thread_cell(group, thread))], 0u);
        if thread == 0u && all(group == vec3u(0u)) {
            atomicStore(&ranges[1u - job.odd], 0u);
        }
    } else if job.kind == JOB_COUNT {
        count(index);
    } else if job.kind == JOB_RESERVE {
        reserve(thread_cell(group, thread), thread);
    } else if job.kind == JOB_PLACE {
        place(index);
    }
}
