// The liquid's grid. Velocities lie on the faces of the cells, and each cell holds those on its low sides.

import package::liquid::lib::rules::{axes, corner_of, corners, index_of, live, particles_per_cell, rules};
import package::liquid::lib::planes::{PLANE_SOLID, PLANE_STATE};

// The most cells that anything moves in a step.
const MAX_TRAVEL: f32 = 16.0;
// The fixed point of `sums`. At the top speed it holds a thousand particles a face.
const SUM_SCALE: f32 = 65536.0;
// The surface is never nearer to a centre in liquid than this, as the pressure's slope is divided by it.
const LEAST_DEPTH: f32 = 0.05;

// A face that a particle is near, and one whose velocity the pressure has corrected. That kind goes up by as much
// as 1 with the pressure, which liquid in free fall has none of.
const FACE_WET: f32 = 1.0;
const FACE_SOLVED: f32 = 2.0;

@group(0) @binding(2) var<storage, read_write> fields: array<vec4f>;
// Its velocity, the same before the step's forces, how far the density correction shifts it, and its kind.
@group(0) @binding(3) var<storage, read_write> faces: array<vec4f>;
// What the particles have given a cell: for each face their travel in a step and their weight, then their weight at
// its centre.
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<i32>>;
@group(0) @binding(5) var<storage, read_write> report: array<atomic<i32>>;

fn place_of(plane: i32, cell: vec3i) -> i32 {
    return plane * rules.cell_count + index_of(cell);
}

fn state_in(cell: vec3i) -> vec4f {
    return fields[place_of(PLANE_STATE, cell)];
}

fn solid_in(cell: vec3i) -> vec4f {
    return fields[place_of(PLANE_SOLID, cell)];
}

fn body_of(solid: vec4f) -> u32 {
    return u32(0.5 * solid.w);
}

fn face_of(cell: vec3i, axis: i32) -> i32 {
    return axis * rules.cell_count + index_of(cell);
}

fn sum_of(cell: vec3i, word: i32) -> i32 {
    return (2 * axes() + 1) * index_of(cell) + word;
}

// The particles around a cell's centre, where 1 is a liquid at rest.
fn density_in(cell: vec3i) -> f32 {
    return f32(atomicLoad(&sums[sum_of(cell, 2 * axes())])) / (SUM_SCALE * particles_per_cell());
}

fn is_liquid(state: vec4f) -> bool {
    return state.x > 0.5 && state.y > 0.0;
}

// The share of the face between two cells that is free of solids.
fn opening(one: vec4f, other: vec4f) -> f32 {
    return 2.0 * one.y * other.y / max(one.y + other.y, 1e-6);
}

// How far the surface is from the centre of a cell of liquid, towards one of air (Gibou and others 2002).
fn surface_depth(liquid: vec4f, air: vec4f) -> f32 {
    return clamp((liquid.x - 0.5) / max(liquid.x - air.x, 1e-6), LEAST_DEPTH, 1.0);
}

// The solid at the face between two cells.
fn solid_between(one: vec3i, other: vec3i) -> vec4f {
    return solid_in(select(one, other, state_in(other).y < state_in(one).y));
}

// The weight of a corner of the square or cube in which a point lies at `t`, and then its slope.
fn corner_weight(corner: vec3i, t: vec3f) -> vec4f {
    let parts = select(1.0 - t, t, corner == vec3i(1));
    return vec4f(parts.x * parts.y * parts.z, parts.yzx * parts.zxy * vec3f(2 * corner - 1) * live());
}

// A plane at a point, from the centres around it.
fn plane_at(plane: i32, point: vec3f) -> vec4f {
    let place = (point - 0.5) * live();
    var sum = vec4f(0.0);
    for (var n = 0; n < corners(); n++) {
        sum += corner_weight(corner_of(n), fract(place)).x
            * fields[place_of(plane, vec3i(floor(place)) + corner_of(n))];
    }
    return sum;
}
