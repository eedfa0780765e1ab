// Solves for the pressure on levels `a` down to `b`, and stores level `b`.
//
// Reads those levels' flux and the pressure of the level above `a`. See lib/window.wgsl.
//
// The `far` build also adds the result to the pressure of the tiles that are skipped. Its `b` is 1 for a later
// V-cycle of a step, as its level is fixed.

import package::ink::lib::jobs::{begin, is_spare};
import package::ink::lib::tiles::{FAR_LEVEL, far_sample, is_active};
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{GROUP_SIDE, grid};
import package::ink::lib::levels::level_at;
import package::ink::lib::window::{SWEEPS, solve, trapped_flux, window_value};

// The window less the rings that the sweeps spoil.
const RELAX_TILE: u32 = 24;

fn add_far_pressure(cell: vec2i, place: vec2i, size: vec2i) {
    if !is_active(cell << vec2u(FAR_LEVEL)) {
        // The sample lies half a flow cell past the centre of this level's cell.
        let own = window_value(place);
        let rise = vec2f(window_value(place + vec2i(1, 0)), window_value(place + vec2i(0, 1))) - own;
        let added = own + dot(rise, vec2f(cell < size - 1)) * 0.5 / f32(1u << FAR_LEVEL);
        let kept = select(rules().pressure_carry, 1.0, now.b == 1u);
        grid[far_sample(cell)] = kept * grid[far_sample(cell)] + rules().firmness * added;
    }
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(RELAX_TILE));
    if is_spare(first) {
        return;
    }
    @if(far) let finest = i32(FAR_LEVEL);
    @if(!far) let finest = i32(now.b);
    let origin = first - i32(SWEEPS);
    solve(i32(now.a), finest, origin, vec2i(local.xy), trapped_flux());

    let level = level_at(finest);
    for (var n = thread; n < RELAX_TILE * RELAX_TILE; n += GROUP_SIDE * GROUP_SIDE) {
        let place = vec2i(vec2u(n % RELAX_TILE, n / RELAX_TILE) + SWEEPS);
        let cell = origin + place;
        if all(cell < level.size) {
            grid[level.pressure + cell.y * level.size.x + cell.x] = window_value(place);
            @if(far) add_far_pressure(cell, place, level.size);
        }
    }
}
