// Applies viscosity, measures the flux that the pressure must remove, and sums it into coarser levels.
//
// Reads the velocity in plane `a` and the divergence asked for. Writes the unprojected velocity, its
// curl and the first levels' flux. `b` is 1 for a later V-cycle of the same step: viscosity has been
// applied then, and so has the pressure so far.

import package::ink::lib::jobs::{begin, is_spare};
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_APPLIED, PLANE_CURL, PLANE_PRESSURE, PLANE_SOURCE, PLANE_UNPROJECTED, at, grid,
    set_faces,
};
import package::ink::lib::edges::{gather, heat_kernel, hold};
import package::ink::lib::levels::{level_at, store_cell, sum_up};
import package::ink::lib::solids::{gates_of, has_solids, hold_solid};

fn measure(cell: vec2i) -> f32 {
    let u = gather(now.a, 0u, cell - 1, 1);
    let v = gather(now.a, 1u, cell - 1, 1);
    // Every read comes before the first write, which it would otherwise have to wait for.
    let asked = grid[at(PLANE_SOURCE, cell)];
    let amount = select(rules().viscosity, vec2f(0.0), now.b == 1u);
    let across = heat_kernel(amount.x);
    let down = heat_kernel(amount.y);
    let low = hold(cell, hold_solid(cell, vec2f(dot(u * down, across), dot(v * down, across))));
    let free = vec2f(dot(u * down, across.wxyz), dot(v * down.wxyz, across));
    let high = hold(cell + 1, vec2f(hold_solid(cell + vec2i(1, 0), free).x, hold_solid(cell + vec2i(0, 1), free).y));
    set_faces(PLANE_UNPROJECTED, cell, low, high);

    let shear = vec2f(dot(v[1] + v[2], vec4f(-1.0, 0.0, 1.0, 0.0)), dot(u[2] - u[0], vec4f(0.0, 1.0, 1.0, 0.0)));
    grid[at(PLANE_CURL, cell)] = dot(shear * now.per_cell, vec2f(0.25, -0.25));
    if now.b == 1u {
        grid[at(PLANE_APPLIED, cell)] = grid[at(PLANE_PRESSURE, cell)];
    }
    let flux = dot(high - low, now.cell.yx) - asked * now.cell.x * now.cell.y;
    // Nothing can leave a cell that is shut in, so no level is asked to remove it.
    return select(flux, 0.0, has_solids() && all(gates_of(cell) == vec4f(0.0)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(GROUP_SIDE));
    if is_spare(first) {
        return;
    }
    let cell = first + vec2i(local.xy);
    var flux = 0.0;
    if all(cell < now.cells) {
        flux = measure(cell);
    }
    var gates = 0u;
    if has_solids() {
        gates = pack4x8unorm(gates_of(min(cell, now.cells - 1)));
    }
    let level = level_at(0);
    store_cell(level, cell, flux, gates);
    sum_up(level, vec2u(first) / GROUP_SIDE, thread, flux, gates);
}
