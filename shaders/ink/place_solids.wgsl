// Marks the cells whose centres lie in an obstacle, with the obstacle's velocity there.
//
// `a` is where the bins of the obstacles start in `words`. Writes the plane of solids.

import package::ink::lib::input::{fenced, now, outlines, rules, transformed, words};
import package::ink::lib::fields::{GROUP_SIDE, PLANE_SOLID, at, grid};
import package::ink::lib::bins::bin;
import package::ink::lib::outline::covers;
import package::ink::lib::solids::packed_solid;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    fenced();
    let cell = vec2i(id.xy);
    if any(cell >= now.cells) {
        return;
    }
    let point = (vec2f(cell) + 0.5) * now.cell;
    let near = bin(now.a, point);
    var solid = 0.0;
    for (var n = near.x; n < near.y && solid == 0.0; n++) {
        let outline = outlines[words[n]];
        if covers(outline, point) {
            let velocity = outline.velocity + transformed(outline.velocity_slope, point - outline.centre);
            solid = packed_solid(velocity * min(rules().max_speed / max(length(velocity), 1e-9), 1.0));
        }
    }
    grid[at(PLANE_SOLID, cell)] = solid;
}
