// Solves for the pressure on levels `a` down to `b`, and stores level `b`.
//
// Reads those levels' flux and the pressure of the level above `a`. See lib/window.wgsl.

import package::ink::lib::input::{fenced, now};
import package::ink::lib::fields::{GROUP_SIDE, grid};
import package::ink::lib::levels::level_at;
import package::ink::lib::window::{SWEEPS, solve, trapped_flux, window_value};

// The window less the rings that the sweeps spoil.
const RELAX_TILE: u32 = 24;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    fenced();
    let origin = vec2i(group.xy * RELAX_TILE) - i32(SWEEPS);
    solve(i32(now.a), i32(now.b), origin, vec2i(local.xy), trapped_flux());

    let level = level_at(i32(now.b));
    for (var n = thread; n < RELAX_TILE * RELAX_TILE; n += GROUP_SIDE * GROUP_SIDE) {
        let place = vec2i(vec2u(n % RELAX_TILE, n / RELAX_TILE) + SWEEPS);
        let cell = origin + place;
        if all(cell < level.size) {
            grid[level.pressure + cell.y * level.size.x + cell.x] = window_value(place);
        }
    }
}
