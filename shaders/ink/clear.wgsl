// Empties a simulation of all but its fog: the ink, the velocity, the pressure, the fuel and the next traits.

import package::ink::lib::jobs::{begin, flow_texel, ink_texel};
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_FUEL, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, at, grid, ink_out, next_cargo_out, next_fade_out,
    report, set_face_velocity, velocity_out,
};
import package::ink::lib::ambient::ambient_at;
import package::common::numbers::round_nearest;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let index = begin(group, vec2u(GROUP_SIDE)) + vec2i(local.xy);
    if all(index < now.texels) {
        var fog = vec4f(0.0);
        if rules().ambient.a > 0.0 {
            fog = round_nearest(ambient_at((vec2f(index) + 0.5) * now.texel));
        }
        textureStore(ink_out, ink_texel(index), fog);
    }
    if all(index <= now.cells) {
        set_face_velocity(PLANE_STATE, index, vec2f(0.0));
        grid[at(PLANE_PRESSURE, index)] = 0.0;
        grid[at(PLANE_SOURCE, index)] = 0.0;
        grid[at(PLANE_FUEL, index)] = 0.0;
    }
    if all(index < now.cells) {
        textureStore(velocity_out, flow_texel(index), vec4f(0.0));
        textureStore(next_fade_out, flow_texel(index), vec4f(0.0));
        textureStore(next_cargo_out, flow_texel(index), vec4f(0.0));
    }
    if all(index == vec2i(0)) {
        report[rules().report_start] = 0u;
    }
}
