// Sums the flux of level `a` into the next coarser levels.

import package::ink::lib::input::{fenced, now};
import package::ink::lib::fields::{GROUP_SIDE, grid};
import package::ink::lib::levels::{flux_at, gates_from, level_at, sum_up};

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    fenced();
    let level = level_at(i32(now.a));
    let cell = min(vec2i(id.xy), level.size - 1);
    let gates = gates_from(grid[level.gates + cell.y * level.size.x + cell.x]);
    sum_up(level, group.xy, thread, flux_at(level, vec2i(id.xy)), pack4x8unorm(gates));
}
