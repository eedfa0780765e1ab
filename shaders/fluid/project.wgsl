// Solves for the pressure on levels `a` down to 0 and subtracts its gradient (Chorin 1968).
//
// Reads the unprojected velocity, the applied pressure and the levels. Writes the state, the pressure
// and the velocity texture. `b` is 1 in the last V-cycle of a step, which also applies the first half
// of the next step's pressure impulse to the state.

import package::fluid::lib::input::{call, load_step, now};
import package::fluid::lib::fields::{
    GROUP_SIDE, PLANE_APPLIED, PLANE_CURL, PLANE_PRESSURE, PLANE_STATE, PLANE_UNPROJECTED, at, face_velocity, grid,
    set_faces, velocity_out,
};
import package::fluid::lib::edges::{fold, wraps};
import package::fluid::lib::numbers::round_nearest;
import package::fluid::lib::window::{SWEEPS, solve, span_of, window_value};

// The window less the rings that the sweeps spoil, and one more for the gradient.
const PROJECT_TILE: u32 = 22;

fn applied_at(cell: vec2i) -> f32 {
    let home = fold(cell, now.cells);
    return select(0.0, grid[at(PLANE_APPLIED, home)], all(wraps() | (home == cell)));
}

fn project(cell: vec2i, place: vec2i) {
    let x = vec2i(1, 0);
    let y = vec2i(0, 1);
    let span = span_of(0, cell);
    // Differences towards the left, top, right and bottom neighbours become gradients on those faces.
    let to_gradient = vec4f(-span.low / now.cell, span.high / now.cell);
    let added = now.firmness * window_value(place);
    let added_around = now.firmness
        * vec4f(window_value(place - x), window_value(place - y), window_value(place + x), window_value(place + y));
    let unprojected = vec4f(
        face_velocity(PLANE_UNPROJECTED, cell),
        grid[at(PLANE_UNPROJECTED, cell + x)],
        grid[at(PLANE_UNPROJECTED + 1u, cell + y)],
    );
    let faces = unprojected - (added_around - added) * to_gradient;

    let pressure = applied_at(cell) + added;
    let around = vec4f(applied_at(cell - x), applied_at(cell - y), applied_at(cell + x), applied_at(cell + y));
    let state = faces - 0.5 * f32(call.b) * (around + added_around - pressure) * to_gradient;
    let curl = grid[at(PLANE_CURL, cell)];
    set_faces(PLANE_STATE, cell, state.xy, state.zw);
    grid[at(PLANE_PRESSURE, cell)] = pressure;

    let centre = 0.5 * (faces.xy + faces.zw);
    let limit = min(now.max_speed / max(length(centre), 1e-9), 1.0);
    let divergence = dot(faces.zw - faces.xy, 1.0 / now.cell);
    textureStore(velocity_out, cell, round_nearest(vec4f(centre * now.pixels_per_unit * limit, curl, divergence * limit)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    load_step();
    let margin = SWEEPS + 1u;
    let origin = vec2i(group.xy * PROJECT_TILE) - i32(margin);
    solve(i32(call.a), 0, origin, vec2i(local.xy));

    for (var n = thread; n < PROJECT_TILE * PROJECT_TILE; n += GROUP_SIDE * GROUP_SIDE) {
        let place = vec2i(vec2u(n % PROJECT_TILE, n / PROJECT_TILE) + margin);
        if all(origin + place < now.cells) {
            project(origin + place, place);
        }
    }
}
