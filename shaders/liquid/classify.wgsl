// Turns the particles' sums into the faces' velocities, adds the forces but for gravity, and finds each cell's fill.

import package::liquid::lib::rules::{THREADS, axes, index_of, is_padding, rules, side_of, thread_cell, unit};
import package::liquid::lib::planes::{PLANE_PUSH, PLANE_STATE};
import package::liquid::lib::fields::{
    FACE_WET, MAX_TRAVEL, body_of, density_in, face_of, faces, fields, place_of, solid_in, state_in, sum_of, sums,
};
import package::liquid::lib::multigrid::{VECTOR_SOLUTION, vector_of, vectors};

// With less room than this a cell has too few particles to go by, and asks its neighbours too.
const AMPLE_ROOM: f32 = 0.7;
// In metres per second: the speed at which damping has fallen to a half.
const DAMPED_SPEED: f32 = 2.0;

fn fill_of(cell: vec3i, state: vec4f) -> f32 {
    var sum = vec2f(density_in(cell), state.z);
    if state.z < AMPLE_ROOM {
        for (var side = 0; side < 2 * axes(); side++) {
            sum += vec2f(density_in(cell + side_of(side)), state_in(cell + side_of(side)).z);
        }
    }
    return sum.x / max(sum.y, 0.05);
}

fn is_near_air(cell: vec3i) -> bool {
    for (var n = 0; n < 4 * axes(); n++) {
        let near = cell + side_of(n >> 1u) * (1 + 2 * (n & 1));
        if state_in(near).y == 1.0 && density_in(near) < 0.3 * state_in(near).z {
            return true;
        }
    }
    return false;
}

// Liquid that hangs from a ceiling lets air in, or it would stay there. Its fill then stays at a half while it sinks.
fn is_hanging(cell: vec3i, state: vec4f, pressure: f32, rise: f32) -> bool {
    let above = cell + vec3i(round(rules.up));
    if state.z >= 1.0 || state_in(above).y >= 0.5 || body_of(solid_in(above)) != 0u {
        return false;
    }
    let pull = length(rules.gravity);
    return pressure < -pull || (state.x == 0.5 && rise < -0.1 * pull * rules.dt)
        || (pressure < 0.0 && is_near_air(cell));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if any(cell >= rules.cells) {
        return;
    }
    var push = vec3f(0.0);
    if rules.has_forces != 0u {
        push = fields[place_of(PLANE_PUSH, cell)].xyz * rules.dt;
    }
    // Liquid that falls freely has no pressure, and is not damped.
    let pressure = vectors[vector_of(VECTOR_SOLUTION, index_of(cell))].x;
    let damping = rules.damping * saturate(pressure / max(length(rules.gravity), 1e-6));
    var rise = 0.0;
    for (var axis = 0; axis < axes(); axis++) {
        let weight = f32(atomicLoad(&sums[sum_of(cell, 2 * axis + 1)]));
        var face = vec4f(0.0);
        if weight > 0.0 {
            let velocity =
                clamp(f32(atomicLoad(&sums[sum_of(cell, 2 * axis)])) / weight, -MAX_TRAVEL, MAX_TRAVEL) / rules.dt;
            let kept = 1.0
                - damping / (1.0 + velocity * velocity / (DAMPED_SPEED * DAMPED_SPEED * rules.metre * rules.metre));
            face = vec4f(kept * velocity + dot(push, vec3f(unit(axis))), velocity, 0.0, FACE_WET);
        }
        faces[face_of(cell, axis)] = face;
        rise += face.y * dot(rules.up, vec3f(unit(axis)));
    }
    let state = state_in(cell);
    var fill = fill_of(cell, state);
    if (is_padding(cell) && state.y > 0.0) || (fill > 0.5 && is_hanging(cell, state, pressure, rise)) {
        fill = min(fill, 0.5);
    }
    fields[place_of(PLANE_STATE, cell)].x = fill;
}
