// Solves for the pressure on levels `a` down to 0 and subtracts its gradient (Chorin 1968).
//
// Reads the unprojected velocity, the applied pressure and the levels. Writes the state, the pressure
// and the velocity texture. `b` is 1 in the last V-cycle of a step, which also applies the first half
// of the next step's pressure impulse to the state.

import package::ink::lib::jobs::{begin, end_of, flow_texel, is_spare, tile_number};
import package::ink::lib::tiles::{FAINTEST_HEAT, flow_mark};
import package::ink::lib::input::{Step, now, rules};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_APPLIED, PLANE_CURL, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, PLANE_UNPROJECTED, at,
    face_velocity, grid, next_cargo, set_faces, velocity_out,
};
import package::common::numbers::round_nearest;
import package::ink::lib::solids::{gates_of, has_solids};
import package::ink::lib::window::{SWEEPS, solve, trapped_flux, window_value};

// The window less the rings that the sweeps spoil, and one more for the gradient.
const PROJECT_TILE: u32 = 22;

// The applied pressure in the left, top, right and bottom neighbours; zero beyond an edge.
fn applied_around(cell: vec2i, on_edge: vec4<bool>) -> vec4f {
    let apart = vec4i(-1, -now.cells.x - 1, 1, now.cells.x + 1);
    let index = at(PLANE_APPLIED, cell) + apart * select(vec4i(1), 1 - now.cells.xyxy, on_edge);
    let values = vec4f(grid[index.x], grid[index.y], grid[index.z], grid[index.w]);
    return select(values, values * vec4f(now.wrap.xyxy), on_edge);
}

fn project(cell: vec2i, place: vec2i, trapped: f32, step: Step) {
    let x = vec2i(1, 0);
    let y = vec2i(0, 1);
    let on_edge = cell.xyxy == vec4i(0, 0, now.cells - 1);
    // Differences towards the left, top, right and bottom neighbours become gradients on those faces.
    // An open edge's pressure is half a cell away.
    let passes = select(vec4f(1.0), 2.0 * now.open.xzyw + vec4f(now.wrap.xyxy), on_edge);
    var gates = vec4f(1.0);
    if has_solids() {
        gates = gates_of(cell);
    }
    let to_gradient = gates * passes * vec4f(-now.per_cell, now.per_cell);
    let added = step.firmness * window_value(place);
    let added_around = step.firmness
        * vec4f(window_value(place - x), window_value(place - y), window_value(place + x), window_value(place + y));
    let unprojected = vec4f(
        face_velocity(PLANE_UNPROJECTED, cell),
        grid[at(PLANE_UNPROJECTED, cell + x)],
        grid[at(PLANE_UNPROJECTED + 1u, cell + y)],
    );
    let faces = unprojected - (added_around - added) * to_gradient;

    let pressure = grid[at(PLANE_APPLIED, cell)] + added;
    let around = applied_around(cell, on_edge);
    let state = faces - 0.5 * f32(now.b) * (around + added_around - pressure) * to_gradient;
    // Every read comes before the first write, which it would otherwise have to wait for.
    let curl = grid[at(PLANE_CURL, cell)];
    let asked = grid[at(PLANE_SOURCE, cell)] + trapped * now.per_cell.x * now.per_cell.y;
    let shown = select(textureLoad(next_cargo, flow_texel(cell), 0).y, pressure / now.dt, step.shows_pressure != 0u);

    let centre = 0.5 * (faces.xy + faces.zw);
    let limit = min(step.max_speed * inverseSqrt(max(dot(centre, centre), 1e-18)), 1.0);
    textureStore(velocity_out, flow_texel(cell),
        round_nearest(vec4f(centre * now.pixels_per_unit * limit, curl, shown)));
    set_faces(PLANE_STATE, cell, state.xy, state.zw);
    // A solid takes on the pressure around it, so that a cell that it uncovers starts out level.
    grid[at(PLANE_PRESSURE, cell)] = select(pressure, dot(around, vec4f(0.25)), all(gates == vec4f(0.0)));
    if now.b == 1u {
        // What the solve leaves over is noise, which must not thicken or thin the ink.
        grid[at(PLANE_SOURCE, cell)] = limit * mix(dot(faces.zw - faces.xy, now.per_cell), asked, step.firmness);
        if tile_number() != 0u && (length(centre) > step.quiet_below || abs(shown) > FAINTEST_HEAT) {
            grid[flow_mark(tile_number() - 1u)] = 1.0;
        }
    }
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(PROJECT_TILE));
    if is_spare(first) {
        return;
    }
    let margin = SWEEPS + 1u;
    let origin = first - i32(margin);
    let trapped = trapped_flux();
    let step = rules();
    solve(i32(now.a), 0, origin, vec2i(local.xy), trapped);

    for (var n = thread; n < PROJECT_TILE * PROJECT_TILE; n += GROUP_SIDE * GROUP_SIDE) {
        let place = vec2i(vec2u(n % PROJECT_TILE, n / PROJECT_TILE) + margin);
        if all(origin + place < end_of(now.cells)) {
            project(origin + place, place, trapped, step);
        }
    }
}
