// Gives the faces that particles read just beyond the liquid, in air or in a solid, the velocity of the liquid beside
// them. Faces farther out, around spray, keep their own.

import package::liquid::lib::rules::{THREADS, axes, cell_of, live, rules, side_of, thread_cell, unit};
import package::liquid::lib::fields::{FACE_SOLVED, FACE_WET, face_of, faces, is_liquid, solid_between, state_in};

// The velocity and the shift of a face that the pressure has corrected, 1, and how far it rests on something.
fn solved(cell: vec3i, axis: i32) -> vec4f {
    let face = faces[face_of(cell, axis)];
    return select(vec4f(0.0), vec4f(face.xz, 1.0, face.w - FACE_SOLVED), face.w >= FACE_SOLVED);
}

fn extended(cell: vec3i, axis: i32, own: vec4f) -> vec2f {
    let low = state_in(cell - unit(axis));
    let high = state_in(cell);
    var sum = vec4f(0.0);
    for (var side = 0; side < 2 * axes(); side++) {
        sum += solved(cell + side_of(side), axis);
    }
    // Behind an edge of a solid, the liquid lies on a diagonal.
    if sum.z == 0.0 && min(low.y, high.y) == 0.0 {
        let block = 1 + 2 * vec3i(live());
        for (var n = 0; n < block.x * block.y * block.z; n++) {
            sum += solved(cell + cell_of(n, block) - vec3i(live()), axis);
        }
    }
    // In a falling stream it keeps its own, or the stream would push itself aside.
    let share = select(sum.w / max(sum.z, 1.0), min(sum.z, 1.0), min(low.y, high.y) == 0.0);
    let value = mix(vec2f(own.x, 0.0), sum.xy / max(sum.z, 1.0), share);
    if (low.y == 0.0) == (high.y == 0.0) {
        return value;
    }
    // This is a wall's own face. Liquid moves with it, and a drop may also leave it.
    let wall = dot(solid_between(cell, cell - unit(axis)).xyz, vec3f(unit(axis)));
    let leaves = (value.x - wall) * (high.y - low.y) > 0.0 && !is_liquid(low) && !is_liquid(high);
    return vec2f(select(wall, value.x, leaves), 0.0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    for (var axis = 0; axis < axes(); axis++) {
        let place = face_of(cell, axis);
        if faces[place].w == FACE_WET {
            let value = extended(cell, axis, faces[place]);
            faces[place].x = value.x;
            faces[place].z = value.y;
        }
    }
}
