// Sums the flux of level `a` into the next coarser levels.
//
// The `far` build starts at FAR_LEVEL, where it first measures the flux of the tiles that are skipped. Its `b` is 1
// for a later V-cycle of a step.

import package::ink::lib::jobs::{begin, is_spare};
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{GROUP_SIDE, grid};
import package::ink::lib::levels::{flux_at, gates_from, level_at, level_size, sum_up};
import package::ink::lib::solids::has_solids;
import package::ink::lib::tiles::{FAR_LEVEL, far_cell, far_sample, is_active};

// What the pressure's samples push out of a cell of still fluid. Without it, each V-cycle's error would stay in them.
fn far_flux(cell: vec2i, gates: vec4f) -> f32 {
    let last = level_size(i32(FAR_LEVEL)) - 1;
    let low = max(cell - 1, vec2i(0));
    let high = min(cell + 1, last);
    let own = grid[far_sample(cell)];
    // Left, top, right and bottom. An open edge has a pressure of zero.
    let on_edge = cell.xyxy == vec4i(0, 0, last);
    let around = vec4f(
        grid[far_sample(vec2i(low.x, cell.y))],
        grid[far_sample(vec2i(cell.x, low.y))],
        grid[far_sample(vec2i(high.x, cell.y))],
        grid[far_sample(vec2i(cell.x, high.y))],
    );
    let fall = select(own - around, own * now.open.xzyw, on_edge);
    let places = select(vec4f(vec4i(far_cell(low), far_cell(high))) + 0.5, vec4f(0.0, 0.0, vec2f(now.cells)), on_edge);
    let apart = abs(places - vec2f(far_cell(cell)).xyxy - 0.5) * now.cell.xyxy;
    let size = vec2f(min(now.cells - (cell << vec2u(FAR_LEVEL)), vec2i(1 << FAR_LEVEL))) * now.cell;
    let share = select(rules().pressure_carry, 1.0, now.b == 1u);
    return share * dot(fall / apart * size.yxyx, select(vec4f(1.0), gates, has_solids()));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(GROUP_SIDE));
    if is_spare(first) {
        return;
    }
    let own = first + vec2i(local.xy);
    let level = level_at(i32(now.a));
    let cell = min(own, level.size - 1);
    let gates = gates_from(grid[level.gates + cell.y * level.size.x + cell.x]);
    var flux = flux_at(level, own);
    @if(far) if all(own == cell) && !is_active(cell << vec2u(FAR_LEVEL)) {
        flux = far_flux(cell, gates);
        grid[level.flux + cell.y * level.size.x + cell.x] = flux;
    }
    sum_up(level, vec2u(first) / GROUP_SIDE, thread, flux, pack4x8unorm(gates));
}
