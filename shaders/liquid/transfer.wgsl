// Takes each particle from the grid of one step to that of the next: it reads its velocity, moves, and gives that to
// the faces around its new place (APIC: Jiang and others 2015). Doing all three at once spares storing its slopes.

import package::liquid::lib::rules::{
    SOURCE_MODE_DRAIN, THREADS, axes, corner_of, corners, is_within, live, rules, sources, unit,
};
import package::liquid::lib::fields::{MAX_TRAVEL, SUM_SCALE, corner_weight, face_of, faces, sum_of, sums};
import package::liquid::lib::particles::{
    Foam, NEXT_FOAM, NOWHERE, Particle, RANGE_COLOR, RANGE_LENGTH, foams, is_gone, particle_count, particles,
    random_at, range_of, ranges,
};
import package::liquid::lib::collision::{has_left, moved};

// The speeds, in metres per second, between which liquid begins to foam; the same for its speed against the liquid
// around it; and the foam that a particle then makes in a second.
const FOAM_SPEEDS: vec2f = vec2f(0.7, 3.0);
const FOAM_SLIPS: vec2f = vec2f(0.2, 1.2);
const FOAM_RATE: f32 = 9.0;

// One component of the grid at a point.
struct Sampled {
    // As in `faces`.
    values: vec3f,
    slope: vec3f,
}

// A point among the faces of an axis, which lie at whole numbers.
fn among_faces(point: vec3f, axis: i32) -> vec3f {
    return (point - 0.5 + 0.5 * vec3f(unit(axis))) * live();
}

fn sampled(point: vec3f, axis: i32) -> Sampled {
    var sum = Sampled();
    if axis < axes() {
        let place = among_faces(point, axis);
        for (var n = 0; n < corners(); n++) {
            let weight = corner_weight(corner_of(n), fract(place));
            let face = faces[face_of(vec3i(floor(place)) + corner_of(n), axis)];
            sum.values += weight.x * face.xyz;
            sum.slope += weight.yzw * face.x;
        }
    }
    return sum;
}

fn scatter(point: vec3f, axis: i32, velocity: f32, slope: vec3f) {
    if axis < axes() {
        let place = among_faces(point, axis);
        for (var n = 0; n < corners(); n++) {
            let weight = ceil(SUM_SCALE * corner_weight(corner_of(n), fract(place)).x);
            let travel = (velocity + dot(slope, vec3f(corner_of(n)) - fract(place))) * rules.dt;
            let first = sum_of(vec3i(floor(place)) + corner_of(n), 2 * axis);
            atomicAdd(&sums[first], i32(round(weight * clamp(travel, -MAX_TRAVEL, MAX_TRAVEL))));
            atomicAdd(&sums[first + 1], i32(weight));
        }
    }
}

fn scatter_density(point: vec3f) {
    let place = (point - 0.5) * live();
    for (var n = 0; n < corners(); n++) {
        let weight = round(SUM_SCALE * corner_weight(corner_of(n), fract(place)).x);
        atomicAdd(&sums[sum_of(vec3i(floor(place)) + corner_of(n), 2 * axes())], i32(weight));
    }
}

// Fast liquid that rubs against other liquid traps air (Ihmsen and others 2012).
fn trap_air(particle: Particle, slip: vec3f, random: vec4f) {
    let fast = smoothstep(FOAM_SPEEDS.x, FOAM_SPEEDS.y, length(particle.velocity) / rules.metre);
    let rough = smoothstep(FOAM_SLIPS.x, FOAM_SLIPS.y, length(slip) / rules.metre);
    if random.w < rules.foam * FOAM_RATE * rules.dt * fast * rough {
        let way = (random.xyz - 0.5) * live();
        let velocity = particle.velocity + slip + way * length(slip);
        let index = atomicAdd(&ranges[NEXT_FOAM], 1u) % rules.foam_capacity;
        foams[index] =
            Foam(particle.position + 0.5 * way, 0.5 + 2.0 * random.x * random.y, velocity, fract(64.0 * random.z));
    }
}

// Rounded at random, so that slow mixing keeps its rate.
fn mixed(color: u32, cell: vec3i, random: f32) -> u32 {
    let around = unpack4x8unorm(atomicLoad(&ranges[range_of(RANGE_COLOR, cell)]));
    let own = unpack4x8unorm(color);
    return pack4x8unorm(own + rules.mixing * (around - own) + (random - 0.5) * 0.99 / 255.0);
}

fn is_drained(point: vec3f) -> bool {
    for (var number = 0u; number < rules.source_count; number++) {
        if sources[number].mode == SOURCE_MODE_DRAIN && is_within(sources[number], point) {
            return true;
        }
    }
    return false;
}

fn limited(velocity: vec3f) -> vec3f {
    return velocity * min(MAX_TRAVEL / max(length(velocity) * rules.dt, 1e-6), 1.0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= particle_count() || is_gone(particles[id.x]) {
        return;
    }
    var particle = particles[id.x];
    var slopes = mat3x3f();
    var is_buried = false;
    if particle.is_new == 0u {
        let x = sampled(particle.position, 0);
        let y = sampled(particle.position, 1);
        let z = sampled(particle.position, 2);
        let grid = transpose(mat3x3f(x.values, y.values, z.values));
        slopes = mat3x3f(x.slope, y.slope, z.slope);
        let slip = particle.velocity - grid[1];
        let random = random_at(particle.position);
        let cell = vec3i(particle.position);
        if rules.mixing > 0.0 && atomicLoad(&ranges[range_of(RANGE_LENGTH, cell)]) > 0u {
            particle.color = mixed(particle.color, cell, random.x);
        }
        trap_air(particle, slip, random);
        let travel = limited(grid[0]) * rules.dt + grid[2];
        let motion = moved(particle.position, limited(grid[0] + rules.flip * slip), travel, rules.dt);
        particle.position = motion.position;
        particle.velocity = motion.velocity;
        is_buried = motion.is_buried;
    }
    particle.is_new = 0u;
    if has_left(particle.position) || is_drained(particle.position) {
        particle.position = vec3f(NOWHERE);
    } else if !is_buried {
        scatter(particle.position, 0, particle.velocity.x, slopes[0]);
        scatter(particle.position, 1, particle.velocity.y, slopes[1]);
        scatter(particle.position, 2, particle.velocity.z, slopes[2]);
        scatter_density(particle.position);
    }
    particles[id.x] = particle;
}
