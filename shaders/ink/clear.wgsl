// Empties a simulation: the ink, the velocity, the pressure and the next traits.

import package::ink::lib::input::{fenced, now};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, at, grid, ink_out, next_cargo_out, next_fade_out, report,
    set_face_velocity, velocity_out,
};

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    fenced();
    let index = vec2i(id.xy);
    if all(index < now.texels) {
        textureStore(ink_out, index, vec4f(0.0));
    }
    if all(index <= now.cells) {
        set_face_velocity(PLANE_STATE, index, vec2f(0.0));
        grid[at(PLANE_PRESSURE, index)] = 0.0;
        grid[at(PLANE_SOURCE, index)] = 0.0;
    }
    if all(index < now.cells) {
        textureStore(velocity_out, index, vec4f(0.0));
        textureStore(next_fade_out, index, vec4f(0.0));
        textureStore(next_cargo_out, index, vec4f(0.0));
    }
    if all(index == vec2i(0)) {
        report[0] = 0u;
    }
}
