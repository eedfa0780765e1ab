// The multigrid's levels. A cell of level n joins up to 2^n by 2^n flow cells; the last of a row may
// be narrower. Each level stores the flux to remove from each cell, then the pressure that does it.

import package::fluid::lib::input::now;
import package::fluid::lib::fields::{GROUP_SIDE, PLANES, at, grid};
import package::fluid::lib::edges::inside;

// How many coarser levels one workgroup's cells sum up to.
const LEVELS_PER_SUM: u32 = 4;

struct Level {
    number: i32,
    size: vec2i,
    // Where its two fields start in `grid`.
    flux: i32,
    pressure: i32,
}

fn level_size(number: i32) -> vec2i {
    return ((now.cells - 1) >> vec2u(u32(number))) + 1;
}

fn level_from(number: i32, start: i32) -> Level {
    let size = level_size(number);
    return Level(number, size, start, start + size.x * size.y);
}

fn coarser(level: Level) -> Level {
    return level_from(level.number + 1, 2 * level.pressure - level.flux);
}

fn finer(level: Level) -> Level {
    let size = level_size(level.number - 1);
    return level_from(level.number - 1, level.flux - 2 * size.x * size.y);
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

fn store_flux(level: Level, cell: vec2i, flux: f32) {
    if level.number <= now.top_level && inside(cell, level.size) {
        grid[level.flux + cell.y * level.size.x + cell.x] = flux;
    }
}

// 16², 8², 4², 2² and 1 sums, one after the other.
var<workgroup> sums: array<f32, 341>;

// Sums each thread's flux, of the level `first`, into the next LEVELS_PER_SUM levels.
fn sum_up(first: Level, group: vec2u, thread: u32, flux: f32) {
    sums[thread] = flux;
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
            store_flux(level, vec2i(group * side + cell), sum);
        }
        start = next;
    }
}
