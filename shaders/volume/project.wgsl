// Takes the pressure's slope from the velocity on the faces, and writes that at the centres too.

import package::volume::lib::rules::{job, rules};
import package::volume::lib::bricks::{bricks, entries, thread_cell};
import package::volume::lib::fields::rounded;
import package::volume::lib::multigrid::{
    OPEN_SIDE, faces_of, finest, pressure_in, pressures_beside, unpacked, words_in,
};

// Air that crosses this share of the grid in a second keeps its brick listed.
const FAST: f32 = 0.25;

@group(0) @binding(20) var velocity_out: texture_storage_3d<rgba16float, write>;
@group(0) @binding(21) var flow_out: texture_storage_3d<rgba16float, write>;

@compute @workgroup_size(8, 8, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let cell = thread_cell(entries[group.x], group, thread);
    let equation = unpacked(words_in(finest(), cell));
    let faces = faces_of(cell, equation);
    let own = pressure_in(finest(), cell);
    let low = faces.low + equation.low * (pressures_beside(finest(), cell, -1) - own);
    let high = faces.high - equation.high * (pressures_beside(finest(), cell, 1) - own);
    // An open face on a high side belongs to a brick that holds zeros, so one on a low side is zero too.
    let kept = select(low, vec3f(0.0), equation.low == vec3f(OPEN_SIDE));
    textureStore(velocity_out, cell, rounded(vec4f(kept, faces.spin) * f32(equation.is_whole), cell));
    textureStore(flow_out, cell, rounded(vec4f(0.5 * (low + high), faces.spin) * f32(equation.is_whole), cell));
    let is_air = equation.is_whole && any(equation.low + equation.high > vec3f(0.0));
    if is_air && length(kept) > FAST * f32(max(rules.cells.x, max(rules.cells.y, rules.cells.z))) {
        bricks[entries[group.x].brick].stirred = job.step;
    }
}
