// The particles of the liquid, and those of its foam.

import package::liquid::lib::rules::{index_of, job, rules};
import package::common::numbers::hash;

struct Particle {
    position: vec3f,
    // 1 until the grid has had its velocity.
    is_new: u32,
    velocity: vec3f,
    // Four bytes: red, green, blue and opacity.
    color: u32,
}

// Spray, foam or a bubble, by where it is. It does not act on the liquid.
struct Foam {
    position: vec3f,
    // In seconds.
    life: f32,
    velocity: vec3f,
    // From 0 to 1.
    size: f32,
}

// The position of a particle that is gone. The renderer skips it.
const NOWHERE: f32 = -1e30;

// `ranges` starts with the two counts of particles and the next place in `foams`. Planes of one word a cell follow:
// where its sorted particles start, how many it has, and their mean colour.
const NEXT_FOAM: i32 = 2;
const RANGES_HEADER: i32 = 4;
const RANGE_START: i32 = 0;
const RANGE_LENGTH: i32 = 1;
const RANGE_COLOR: i32 = 2;

@group(0) @binding(6) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(7) var<storage, read_write> ranges: array<atomic<u32>>;
@group(0) @binding(8) var<storage, read_write> foams: array<Foam>;

fn particle_count() -> u32 {
    return min(atomicLoad(&ranges[job.odd]), rules.capacity);
}

fn range_of(plane: i32, cell: vec3i) -> i32 {
    return RANGES_HEADER + plane * rules.cell_count + index_of(cell);
}

// The first of a cell's sorted particles, and the one after its last.
fn particles_in(cell: vec3i) -> vec2u {
    return atomicLoad(&ranges[range_of(RANGE_START, cell)])
        + vec2u(0u, atomicLoad(&ranges[range_of(RANGE_LENGTH, cell)]));
}

fn is_gone(particle: Particle) -> bool {
    return particle.position.x < 0.0;
}

// Four numbers from 0 to 1. They depend on a place and not on an index, as the order of the particles differs from run
// to run.
fn random_at(point: vec3f) -> vec4f {
    let bits = bitcast<vec3i>(point);
    let first = hash(bits.xy, u32(bits.z) ^ job.random);
    let second = hash(bits.yx, first);
    return (vec4f(vec4u(first, first >> 16u, second, second >> 16u) & vec4u(0xffffu)) + 0.5) / 65536.0;
}
