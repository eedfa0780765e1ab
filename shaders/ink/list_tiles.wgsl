// Lists the tiles that a step works on, in one workgroup. See lib/tiles.wgsl.
//
// `a` is where the boxes of the step's input start in `vectors`. `b` is their count, with the flags below.
// Reads and clears the last step's marks. Writes three lists of jobs, and the workgroup counts for them.

import package::ink::lib::input::{now, vectors};
import package::ink::lib::fields::{grid, report};
import package::ink::lib::jobs::Job;
import package::ink::lib::tiles::{MAX_TILES, TILE_SIDE, flow_mark, ink_mark, tile_counts};

// Every tile is live in this step, and every tile was stepped in the last.
const TILES_ALL_LIVE: u32 = 0x10000;
const TILES_WERE_ALL_ACTIVE: u32 = 0x20000;
// Where each list starts: the active tiles in cells, the same in texels, and the tiles for rest.wgsl.
const CELL_JOBS: u32 = 0;
const INK_JOBS: u32 = MAX_TILES;
const REST_JOBS: u32 = 2 * MAX_TILES;
// The dispatches that are counted. The CPU writes their x and y. The last is that of rest.wgsl.
const TILED_DISPATCHES: u32 = 6;
// The ink between its two passes is a step behind, so a tile stays live for one more.
const LIVE_STEPS: f32 = 2.0;
const THREADS: u32 = 256;

@group(2) @binding(0) var<storage, read_write> jobs_out: array<Job>;
@group(2) @binding(1) var<storage, read_write> workgroups_out: array<u32>;

const LIVE: u32 = 0;
const ACTIVE: u32 = MAX_TILES;
var<workgroup> flags: array<u32, 2 * MAX_TILES>;
var<workgroup> active_count: atomic<u32>;
var<workgroup> rest_count: atomic<u32>;

fn place_of_tile(tile: u32) -> vec2i {
    return vec2i(i32(tile) % tile_counts().x, i32(tile) / tile_counts().x);
}

fn has_input(tile: u32) -> bool {
    let side = f32(TILE_SIDE) * now.cell;
    let low = vec2f(place_of_tile(tile)) * side;
    var found = (now.b & TILES_ALL_LIVE) != 0u;
    for (var n = 0u; n < (now.b & 0xffffu) && !found; n++) {
        let box = vectors[now.a + n];
        found = all(box.xy <= low + side) && all(box.zw >= low);
    }
    return found;
}

// Whether a tile or one of its neighbours has a flag.
fn is_near(flag: u32, tile: u32) -> bool {
    var found = 0u;
    for (var n = 0; n < 9; n++) {
        let other = clamp(place_of_tile(tile) + vec2i(n % 3, n / 3) - 1, vec2i(0), tile_counts() - 1);
        found |= flags[flag + u32(other.y * tile_counts().x + other.x)];
    }
    return found != 0u;
}

fn list_tile(tile: u32) {
    let low = place_of_tile(tile) * i32(TILE_SIDE);
    let is_last = place_of_tile(tile) == tile_counts() - 1;
    // The last tile of a row also has the faces on the area's edge.
    let high = select(low + i32(TILE_SIDE), now.cells + 1, is_last);
    let is_active = flags[ACTIVE + tile] != 0u;
    let was_active = grid[flow_mark(tile) + 2] != 0.0 || (now.b & TILES_WERE_ALL_ACTIVE) != 0u;
    grid[flow_mark(tile) + 2] = f32(is_active);
    if is_active {
        let index = atomicAdd(&active_count, 1u);
        let texels = vec4i(low, min(high, now.cells)) * now.texels.xyxy / now.cells.xyxy;
        jobs_out[CELL_JOBS + index] = Job(low, high, 0u, 0u, 0u, tile + 1u);
        jobs_out[INK_JOBS + index] = Job(texels.xy, texels.zw, 0u, 0u, 0u, tile + 1u);
    }
    if is_active != was_active || (!is_active && is_near(ACTIVE, tile)) {
        jobs_out[REST_JOBS + atomicAdd(&rest_count, 1u)] = Job(low, high, 0u, u32(is_active), 0u, tile + 1u);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let count = u32(tile_counts().x * tile_counts().y);
    if thread == 0u {
        atomicStore(&active_count, 0u);
        atomicStore(&rest_count, 0u);
    }
    for (var tile = thread; tile < count; tile += THREADS) {
        let state = flow_mark(tile);
        let is_marked = grid[state] != 0.0 || report[ink_mark(tile)] != 0u || has_input(tile);
        let steps = select(max(grid[state + 1] - 1.0, 0.0), LIVE_STEPS, is_marked);
        flags[LIVE + tile] = u32(steps > 0.0);
        grid[state] = 0.0;
        grid[state + 1] = steps;
        report[ink_mark(tile)] = 0u;
    }
    workgroupBarrier();
    for (var tile = thread; tile < count; tile += THREADS) {
        flags[ACTIVE + tile] = u32(is_near(LIVE, tile));
    }
    workgroupBarrier();
    for (var tile = thread; tile < count; tile += THREADS) {
        list_tile(tile);
    }
    workgroupBarrier();
    if thread < TILED_DISPATCHES {
        let is_rest = thread == TILED_DISPATCHES - 1u;
        workgroups_out[4u * thread + 2u] = select(atomicLoad(&active_count), atomicLoad(&rest_count), is_rest);
        report[1] = atomicLoad(&active_count);
    }
}
