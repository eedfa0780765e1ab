// One round of a viscosity too strong for the divergence pass to apply.
//
// The low byte of `a` is the plane to read, its next byte the plane to write, and its high half the spacing
// of the taps in cells. `b` holds the bits of viscosity * dt / spacing^2 for the finer axis.
//
// Rounds of doubling spacing add up to the heat kernel of any width (Burt 1981). All weights are
// positive, so it is stable at any viscosity, and the count of rounds grows with its logarithm.

import package::ink::lib::jobs::{begin, end_of};
import package::ink::lib::input::now;
import package::ink::lib::fields::{GROUP_SIDE, set_face_velocity};
import package::ink::lib::edges::{gather, heat_kernel, hold};
import package::ink::lib::solids::hold_solid;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let cell = begin(group, vec2u(GROUP_SIDE)) + vec2i(local.xy);
    if any(cell >= end_of(now.cells + 1)) {
        return;
    }
    let plane = now.a & 255u;
    let stride = i32(now.a >> 16u);
    let ratio = min(now.cell.x, now.cell.y) * now.per_cell;
    let amount = bitcast<f32>(now.b) * ratio * ratio;
    let across = heat_kernel(amount.x);
    let down = heat_kernel(amount.y);
    let smoothed = vec2f(
        dot(gather(plane, 0u, cell - stride, stride) * down, across),
        dot(gather(plane, 1u, cell - stride, stride) * down, across),
    );
    set_face_velocity((now.a >> 8u) & 255u, cell, hold(cell, hold_solid(cell, smoothed)));
}
