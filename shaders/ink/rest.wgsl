// Gives a skipped tile what still fluid would hold, where an active tile is about to read it or it is about to
// become active itself: no motion, no flux, and the pressure between its samples. See lib/tiles.wgsl.
//
// `a` is 1 for a tile that becomes active. `b` is 1 before a later V-cycle of the step.

import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_APPLIED, PLANE_MOVED, PLANE_NEXT_HEAT, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, PLANE_UNPROJECTED,
    at, grid, motion_out, set_face_velocity, velocity_out,
};
import package::ink::lib::edges::hold;
import package::ink::lib::jobs::{begin, end_of};
import package::ink::lib::levels::{LEVELS_PER_SUM, coarser, level_at, level_size};
import package::ink::lib::solids::{has_solids, hold_solid, is_solid};
import package::ink::lib::tiles::{FAR_LEVEL, far_cell, far_sample};

// Bilinear between the samples, and straight on beyond the outermost.
fn far_pressure(cell: vec2i) -> f32 {
    let before = (cell - (1 << (FAR_LEVEL - 1u))) >> vec2u(FAR_LEVEL);
    let low = clamp(before, vec2i(0), level_size(i32(FAR_LEVEL)) - 2);
    let t = vec2f(cell - far_cell(low)) / vec2f(far_cell(low + 1) - far_cell(low));
    let corners = array(low, low + vec2i(1, 0), low + vec2i(0, 1), low + 1);
    let samples = vec4f(
        grid[far_sample(corners[0])], grid[far_sample(corners[1])], grid[far_sample(corners[2])],
        grid[far_sample(corners[3])],
    );
    let rows = mix(samples.xz, samples.yw, t.x);
    return mix(rows.x, rows.y, t.y);
}

fn clear_flux(cell: vec2i) {
    var level = level_at(0);
    for (var up = 0u; up <= LEVELS_PER_SUM && ((cell.x | cell.y) & ((1 << up) - 1)) == 0; up++) {
        grid[level.flux + (cell.y >> up) * level.size.x + (cell.x >> up)] = 0.0;
        level = coarser(level);
    }
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let cell = begin(group, vec2u(GROUP_SIDE)) + vec2i(local.xy);
    if any(cell >= end_of(now.cells + 1)) || now.a + now.b == 2u {
        return;
    }
    let pressure = far_pressure(cell);
    let share = select(rules().pressure_carry, 1.0, now.b == 1u);
    let slope = (pressure - vec2f(far_pressure(cell - vec2i(1, 0)), far_pressure(cell - vec2i(0, 1)))) * now.per_cell;
    let pushed = hold(cell, hold_solid(cell, -share * slope));
    set_face_velocity(PLANE_STATE, cell, select(1.5, 1.0, now.b == 1u) * pushed);
    set_face_velocity(PLANE_MOVED, cell, pushed);
    set_face_velocity(PLANE_UNPROJECTED, cell, pushed);
    if all(cell < now.cells) {
        if any(cell != far_cell(cell >> vec2u(FAR_LEVEL))) {
            grid[at(PLANE_PRESSURE, cell)] = pressure;
        }
        grid[at(PLANE_APPLIED, cell)] = share * pressure;
        grid[at(PLANE_SOURCE, cell)] = 0.0;
        grid[at(PLANE_NEXT_HEAT, cell)] = 0.0;
        textureStore(velocity_out, cell, vec4f(0.0));
        textureStore(motion_out, cell, vec4f(0.0, 0.0, 0.0, -f32(has_solids() && is_solid(cell))));
        clear_flux(cell);
    }
}
