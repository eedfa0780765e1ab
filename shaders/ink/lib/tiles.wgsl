// The tiles of a large simulation that skips its empty parts.
//
// A tile is live while it holds ink, heat or flow, or gets input. It and its eight neighbours are active, and only
// active tiles are stepped. Pressure reaches further, so the multigrid's levels from FAR_LEVEL up stay whole, and
// every skipped tile keeps the pressure in one of its cells for each cell of that level.

import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{MAX_SENSORS, PLANE_PRESSURE, READING_WORDS, REPORT_HEADER, at, grid};

// In flow cells.
const TILE_SIDE: u32 = 64;
const MAX_TILES: u32 = 1024;
const FAR_LEVEL: u32 = 2;
const FAINTEST_HEAT: f32 = 0.002;
// Floats for each tile in `grid`: its mark, the steps that it stays live, and whether it is active.
const TILE_WORDS: u32 = 3;
// Where the tiles' marks start in `report`.
const INK_MARKS: u32 = REPORT_HEADER + READING_WORDS * MAX_SENSORS;

fn tile_counts() -> vec2i {
    return (now.cells + i32(TILE_SIDE) - 1) / i32(TILE_SIDE);
}

fn ink_mark(tile: u32) -> u32 {
    return INK_MARKS + tile;
}

fn flow_mark(tile: u32) -> i32 {
    return rules().tile_states + i32(TILE_WORDS * tile);
}

fn is_active(cell: vec2i) -> bool {
    let tile = cell / i32(TILE_SIDE);
    return grid[flow_mark(u32(tile.y * tile_counts().x + tile.x)) + 2] != 0.0;
}

// The flow cell that keeps the pressure for a cell of FAR_LEVEL.
fn far_cell(coarse: vec2i) -> vec2i {
    return min((2 * coarse + 1) << vec2u(FAR_LEVEL - 1u), now.cells - 1);
}

fn far_sample(coarse: vec2i) -> i32 {
    return at(PLANE_PRESSURE, far_cell(coarse));
}
