// Stretches a simulation's ink, flow, fuel and traits over fields of another size.
//
// `a` holds the bits of the old fields' pixels per area unit.

import package::ink::lib::input::{bilinear, now};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_FUEL, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, at, grid, ink_out, next_cargo_out, next_fade_out,
    report, set_face_velocity, velocity_out,
};
import package::ink::lib::edges::{hold, within};
import package::common::numbers::round_nearest;

@group(2) @binding(0) var old_ink: texture_2d<f32>;
@group(2) @binding(1) var old_velocity: texture_2d<f32>;
@group(2) @binding(2) var old_fade: texture_2d<f32>;
@group(2) @binding(3) var old_cargo: texture_2d<f32>;
@group(2) @binding(4) var<storage> old_grid: array<f32>;

// Reads at `place` in a field that is now of `size`.
fn stretched(field: texture_2d<f32>, place: vec2f, size: vec2i) -> vec4f {
    let old_size = textureDimensions(field);
    let uv = within(place / vec2f(size) * vec2f(old_size), vec2i(old_size)) / vec2f(old_size);
    return round_nearest(textureSampleLevel(field, bilinear, uv, 0.0));
}

fn old_fuel(place: vec2f) -> f32 {
    let size = vec2i(textureDimensions(old_velocity));
    let cell = min(vec2i(place / vec2f(now.cells) * vec2f(size)), size - 1);
    return old_grid[(i32(PLANE_FUEL) * (size.y + 1) + cell.y) * (size.x + 1) + cell.x];
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = vec2i(id.xy);
    let centre = vec2f(index) + 0.5;
    let to_units = 1.0 / bitcast<f32>(now.a);
    if all(index < now.texels) {
        textureStore(ink_out, index, stretched(old_ink, centre, now.texels));
    }
    if all(index <= now.cells) {
        let faces = vec2f(
            stretched(old_velocity, centre - vec2f(0.5, 0.0), now.cells).x,
            stretched(old_velocity, centre - vec2f(0.0, 0.5), now.cells).y,
        );
        set_face_velocity(PLANE_STATE, index, hold(index, faces * to_units));
        grid[at(PLANE_PRESSURE, index)] = 0.0;
        grid[at(PLANE_SOURCE, index)] = 0.0;
        grid[at(PLANE_FUEL, index)] = old_fuel(centre);
    }
    if all(index < now.cells) {
        let flow = stretched(old_velocity, centre, now.cells);
        textureStore(velocity_out, index, round_nearest(vec4f(flow.xy * to_units * now.pixels_per_unit, flow.zw)));
        textureStore(next_fade_out, index, stretched(old_fade, centre, now.cells));
        textureStore(next_cargo_out, index, stretched(old_cargo, centre, now.cells));
    }
    if all(index == vec2i(0)) {
        report[0] = 0u;
    }
}
