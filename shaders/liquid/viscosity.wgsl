// One round of viscosity, in which liquid sticks to solids and slides freely along air.
//
// Even rounds go from each face's velocity to its shift, which is not in use yet, and odd ones back.

import package::liquid::lib::rules::{THREADS, axes, job, rules, side_of, thread_cell, unit};
import package::liquid::lib::fields::{face_of, faces, opening, solid_between, state_in};

fn velocity_of(face: vec4f) -> f32 {
    return select(face.x, face.z, (job.number & 1u) == 1u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    for (var axis = 0; axis < axes(); axis++) {
        let own = faces[face_of(cell, axis)];
        if own.w == 0.0 {
            continue;
        }
        var velocity = velocity_of(own);
        for (var side = 0; side < 2 * axes(); side++) {
            let near = cell + side_of(side);
            let other = faces[face_of(near, axis)];
            var pull = other.w * (velocity_of(other) - velocity_of(own));
            if opening(state_in(near), state_in(near - unit(axis))) == 0.0 {
                pull = dot(solid_between(near, near - unit(axis)).xyz, vec3f(unit(axis))) - velocity_of(own);
            }
            velocity += rules.viscosity * pull;
        }
        if (job.number & 1u) == 1u {
            faces[face_of(cell, axis)].x = velocity;
        } else {
            faces[face_of(cell, axis)].z = velocity;
        }
    }
}
