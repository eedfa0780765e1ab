// Gives the faces that particles read just beyond the liquid, in air or in a solid, the velocity of the liquid beside
// them. Faces farther out, around spray, keep their own.

import package::liquid::lib::rules::{THREADS, axes, rules, side_of, thread_cell, unit};
import package::liquid::lib::fields::{FACE_SOLVED, FACE_WET, face_of, faces, is_liquid, solid_between, state_in};

fn extended(cell: vec3i, axis: i32, own: vec4f) -> vec2f {
    var sum = vec3f(0.0);
    for (var side = 0; side < 2 * axes(); side++) {
        let other = faces[face_of(cell + side_of(side), axis)];
        sum += select(vec3f(0.0), vec3f(other.xz, 1.0), other.w == FACE_SOLVED);
    }
    let value = select(vec2f(own.x, 0.0), sum.xy / max(sum.z, 1.0), sum.z > 0.0);
    let low = state_in(cell - unit(axis));
    let high = state_in(cell);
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
