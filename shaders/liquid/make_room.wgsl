// Finds how much of each cell, and of the room around its centre, is free of solids and of the box's walls.
//
// Reads the plane of solids; writes those two parts of the state.

import package::liquid::lib::rules::{THREADS, axes, cell_of, is_padding, live, rules, side_of, thread_cell};
import package::liquid::lib::planes::PLANE_STATE;
import package::liquid::lib::fields::{body_of, fields, place_of, solid_in};
import package::liquid::lib::collision::SKIN;

// A cell with less than this is solid, as a sliver would only let errors through.
const LEAST_FREE: f32 = 0.1;

fn free_in(cell: vec3i) -> f32 {
    if rules.has_walls != 0u && is_padding(cell) {
        return 0.0;
    }
    let solid = solid_in(cell);
    return 1.0 - min(solid.w - 2.0 * f32(body_of(solid)), 1.0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    var room = 0.0;
    let block = 1 + 2 * vec3i(live());
    for (var n = 0; n < block.x * block.y * block.z; n++) {
        let way = cell_of(n, block) - vec3i(live());
        // What each cell holds of the weight that particles give this centre.
        let weights = mix(vec3f(1.0), select(vec3f(0.125), vec3f(0.75), way == vec3i(0)), live());
        room += weights.x * weights.y * weights.z * free_in(cell + way);
    }
    // No particle gets into a narrow crack, which would be air for ever.
    var widest = free_in(cell);
    for (var side = 0; side < 2 * axes(); side++) {
        widest = max(widest, free_in(cell + side_of(side)));
    }
    let place = place_of(PLANE_STATE, cell);
    fields[place].y = select(free_in(cell), 0.0, free_in(cell) < LEAST_FREE || widest < SKIN);
    fields[place].z = room;
}
