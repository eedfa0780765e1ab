// Writes the textures that users' shaders read. They cover the grid, and the box's edges are faded.

import package::volume::lib::rules::{BRICK, fade_at, rules};
import package::volume::lib::bricks::{ACTIVE, entries, origin_of};
import package::volume::lib::fields::{color_of, flow, read, smoke, tint};

// The smoke, the temperature, the fuel, and the rate at which the air expands.
@group(0) @binding(20) var shown_density: texture_storage_3d<rgba16float, write>;
// In global metres per second, without the wind.
@group(0) @binding(21) var shown_velocity: texture_storage_3d<rgba16float, write>;
// The emitters' colour, and the smoke.
@group(0) @binding(22) var shown_color: texture_storage_3d<rgba16float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let entry = entries[group.x];
    for (var x = 0; x < rules.fine_side; x += 4) {
        let spot = vec3i(thread) + vec3i(x, 4 * vec2i(group.yz));
        let texel = origin_of(entry) / BRICK * rules.fine_side + spot;
        let fade = fade_at((vec3f(texel) + 0.5) * f32(BRICK) / f32(rules.fine_side));
        textureStore(shown_density, texel, textureLoad(smoke, texel, 0) * fade);
        if all(spot < vec3i(BRICK)) {
            let cell = origin_of(entry) + spot;
            let point = vec3f(cell) + 0.5;
            let velocity = read(flow, point).xyz * f32(entry.state == ACTIVE);
            textureStore(shown_velocity, cell, rules.to_global * vec4f(velocity, 0.0));
            textureStore(shown_color, cell, vec4f(color_of(read(tint, point)), read(smoke, point).x * fade_at(point)));
        }
    }
}
