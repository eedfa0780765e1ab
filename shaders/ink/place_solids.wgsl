// Marks the cells whose centres lie in an obstacle, with the obstacle's velocity there.
//
// `a` is where the bins of the obstacles start in `words`. `b` is the same for the terrain, which is at rest, or
// KEPT_TERRAIN if that is as it was. Writes the plane of solids.

import package::ink::lib::jobs::begin;
import package::ink::lib::input::{now, outlines, rules, transformed, words};
import package::ink::lib::fields::{GROUP_SIDE, PLANE_SOLID, at, grid};
import package::ink::lib::bins::bin;
import package::ink::lib::outline::covers;
import package::ink::lib::solids::{packed_solid, packed_terrain};

const KEPT_TERRAIN: u32 = 1;

// The first obstacle in a table of bins that covers a point, or 0.
fn covering(table: u32, point: vec2f) -> u32 {
    let near = bin(table, point);
    for (var n = near.x; n < near.y; n++) {
        if covers(outlines[words[n]], point) {
            return words[n];
        }
    }
    return 0u;
}

fn solid_in(cell: vec2i) -> f32 {
    let point = (vec2f(cell) + 0.5) * now.cell;
    if now.b == KEPT_TERRAIN {
        if grid[at(PLANE_SOLID, cell)] == packed_terrain() {
            return packed_terrain();
        }
    } else if covering(now.b, point) != 0u {
        return packed_terrain();
    }
    let found = covering(now.a, point);
    if found == 0u {
        return 0.0;
    }
    let outline = outlines[found];
    let velocity = outline.velocity + transformed(outline.velocity_slope, point - outline.centre);
    return packed_solid(velocity * min(rules().max_speed / max(length(velocity), 1e-9), 1.0));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let cell = begin(group, vec2u(GROUP_SIDE)) + vec2i(local.xy);
    if all(cell < now.cells) {
        grid[at(PLANE_SOLID, cell)] = solid_in(cell);
    }
}
