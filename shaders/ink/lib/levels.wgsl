// The multigrid's levels. A cell of level n joins up to 2^n by 2^n flow cells; the last of a row may
// be narrower. Each level stores the flux to remove from each cell, how open its four faces are
// between solids, and the pressure that removes the flux. Level 0's pressure is never stored.

import package::ink::lib::input::now;
import package::ink::lib::fields::{GROUP_SIDE, PLANES, at, grid};
import package::ink::lib::edges::inside;
import package::ink::lib::solids::has_solids;

// How many coarser levels one workgroup's cells sum up to.
const LEVELS_PER_SUM: u32 = 4;
const HALF_OPEN_LOSS: f32 = 0.15;

struct Level {
    number: i32,
    size: vec2i,
    // Where its fields start in `grid`.
    flux: i32,
    gates: i32,
    pressure: i32,
}

fn level_size(number: i32) -> vec2i {
    return ((now.cells - 1) >> vec2u(u32(number))) + 1;
}

fn level_from(number: i32, start: i32) -> Level {
    let size = level_size(number);
    return Level(number, size, start, start + size.x * size.y, start + 2 * size.x * size.y);
}

fn level_length(number: i32) -> i32 {
    let size = level_size(number);
    return select(3, 2, number == 0) * size.x * size.y;
}

fn coarser(level: Level) -> Level {
    return level_from(level.number + 1, level.flux + level_length(level.number));
}

fn finer(level: Level) -> Level {
    return level_from(level.number - 1, level.flux - level_length(level.number - 1));
}

fn level_at(number: i32) -> Level {
    var level = level_from(0, at(PLANES, vec2i(0)));
    while level.number < number {
        level = coarser(level);
    }
    return level;
}

fn flux_at(level: Level, cell: vec2i) -> f32 {
    if !inside(cell, level.size) {
        return 0.0;
    }
    return grid[level.flux + cell.y * level.size.x + cell.x];
}

// Gates are stored as four 6-bit numbers, which a float holds exactly.
fn gates_from(stored: f32) -> vec4f {
    return vec4f((vec4u(u32(stored)) >> vec4u(0u, 6u, 12u, 18u)) & vec4u(63u)) / 63.0;
}

fn store_cell(level: Level, cell: vec2i, flux: f32, gates: u32) {
    if level.number <= now.top_level && inside(cell, level.size) {
        let index = cell.y * level.size.x + cell.x;
        grid[level.flux + index] = flux;
        if has_solids() {
            grid[level.gates + index] = dot(round(63.0 * unpack4x8unorm(gates)), vec4f(1.0, 64.0, 4096.0, 262144.0));
        }
    }
}

// The gates of a cell from those of its four parts. A face that is half open counts as almost open:
// a door lets far more through than its share of a wall, and a level that takes it for less overshoots.
fn joined_gates(top_left: u32, top_right: u32, bottom_left: u32, bottom_right: u32) -> u32 {
    let a = unpack4x8unorm(top_left);
    let b = unpack4x8unorm(top_right);
    let c = unpack4x8unorm(bottom_left);
    let d = unpack4x8unorm(bottom_right);
    let first = vec4f(a.x, a.y, b.z, c.w);
    let second = vec4f(c.x, b.y, d.z, d.w);
    return pack4x8unorm(mix(max(first, second), min(first, second), HALF_OPEN_LOSS));
}

// 16², 8², 4², 2² and 1 sums, one after the other.
var<workgroup> sums: array<f32, 341>;
var<workgroup> sum_gates: array<u32, 341>;

// Sums each thread's flux, of the level `first`, into the next LEVELS_PER_SUM levels. A thread beyond
// the level gives no flux, and the gates of the nearest cell.
fn sum_up(first: Level, group: vec2u, thread: u32, flux: f32, gates: u32) {
    sums[thread] = flux;
    sum_gates[thread] = gates;
    var start = 0u;
    var level = first;
    for (var up = 1u; up <= LEVELS_PER_SUM; up++) {
        workgroupBarrier();
        level = coarser(level);
        let side = GROUP_SIDE >> up;
        let next = start + 4u * side * side;
        if thread < side * side {
            let cell = vec2u(thread & (side - 1u), thread >> (LEVELS_PER_SUM - up));
            let top = start + 4u * side * cell.y + 2u * cell.x;
            let bottom = top + 2u * side;
            let sum = (sums[top] + sums[top + 1u]) + (sums[bottom] + sums[bottom + 1u]);
            sums[next + thread] = sum;
            var joined = 0u;
            if has_solids() {
                joined = joined_gates(sum_gates[top], sum_gates[top + 1u], sum_gates[bottom], sum_gates[bottom + 1u]);
                sum_gates[next + thread] = joined;
            }
            store_cell(level, vec2i(group * side + cell), sum, joined);
        }
        start = next;
    }
}
