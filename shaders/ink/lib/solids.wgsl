// Cells that obstacles fill.

import package::ink::lib::jobs::flow_texel;
import package::ink::lib::input::now;
import package::ink::lib::fields::{PLANE_SOLID, at, grid, motion};
import package::ink::lib::edges::fold;

// A fluid cell holds 0. A solid one holds its velocity as two 15-bit numbers in steps of one over this.
const SPEED_STEPS: f32 = 512.0;
// Added to the 30 bits, so that they read as an ordinary float that no driver flushes or changes.
const SOLID_BIAS: u32 = 0x10000000;
// A backtrace is cut short after this many cells.
const MAX_CROSSINGS: i32 = 128;

// Kernels are built with and without solids, as even a branch that is not taken costs registers.
@if(solids)
fn has_solids() -> bool {
    return true;
}

@if(!solids)
fn has_solids() -> bool {
    return false;
}

fn packed_solid(velocity: vec2f) -> f32 {
    let steps = vec2u(clamp(round(velocity * SPEED_STEPS) + 16384.0, vec2f(0.0), vec2f(32767.0)));
    return bitcast<f32>(SOLID_BIAS + (steps.y << 15u) + steps.x);
}

// A solid at rest, with a bit that no other has.
fn packed_terrain() -> f32 {
    return bitcast<f32>(bitcast<u32>(packed_solid(vec2f(0.0))) + (1u << 30u));
}

fn solid_velocity(packed: f32) -> vec2f {
    let bits = bitcast<u32>(packed) - SOLID_BIAS;
    return (vec2f(vec2u(bits, bits >> 15u) & vec2u(32767u)) - 16384.0) / SPEED_STEPS;
}

fn solid_at(cell: vec2i) -> f32 {
    return grid[at(PLANE_SOLID, fold(cell, now.cells))];
}

@if(!ink)
fn is_solid(cell: vec2i) -> bool {
    return solid_at(cell) != 0.0;
}

// The ink passes run beside passes that write the grid, so they ask the motion texture.
@if(ink)
fn is_solid(cell: vec2i) -> bool {
    return textureLoad(motion, flow_texel(fold(cell, now.cells)), 0).w < 0.0;
}

fn is_solid_texel(texel: vec2i) -> bool {
    return is_solid(vec2i(floor((vec2f(texel) + 0.5) * now.texel * now.per_cell)));
}

// Replaces the velocity on a cell's left and top faces where a solid lies on either side.
fn hold_solid(cell: vec2i, value: vec2f) -> vec2f {
    if !has_solids() {
        return value;
    }
    let own = solid_at(cell);
    let beside = vec2f(solid_at(cell - vec2i(1, 0)), solid_at(cell - vec2i(0, 1)));
    let solid = select(beside, vec2f(own), own != 0.0);
    return select(value, vec2f(solid_velocity(solid.x).x, solid_velocity(solid.y).y), solid != vec2f(0.0));
}

// 1 for each face of a cell that fluid can pass: left, top, right, bottom.
fn gates_of(cell: vec2i) -> vec4f {
    let x = vec2i(1, 0);
    let around = vec4f(solid_at(cell - x), solid_at(cell - x.yx), solid_at(cell + x), solid_at(cell + x.yx));
    return vec4f((around + solid_at(cell)) == vec4f(0.0));
}

// The share of `way` that can be gone from `point` before a solid cell. It visits every cell on the
// line (Amanatides and Woo 1987), so no speed jumps a wall.
fn free_share(point: vec2f, way: vec2f) -> f32 {
    let start = point * now.per_cell;
    let reach = way * now.per_cell;
    var cell = vec2i(floor(start));
    let forward = reach > vec2f(0.0);
    let stride = 1.0 / max(abs(reach), vec2f(1e-9));
    var next = stride * max(select(fract(start), 1.0 - fract(start), forward), vec2f(1e-4));
    var share = 0.0;
    for (var crossing = 0; crossing < MAX_CROSSINGS; crossing++) {
        share = min(next.x, next.y);
        if share >= 1.0 {
            return 1.0;
        }
        let axis = select(vec2i(0, 1), vec2i(1, 0), next.x < next.y);
        cell += select(-axis, axis, forward);
        next += stride * vec2f(axis);
        if is_solid(cell) {
            break;
        }
    }
    return max(share - 0.01 / length(reach), 0.0);
}
