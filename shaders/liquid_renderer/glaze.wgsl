// Copies the shaded liquid into a level of Godot's copy of the screen, which refractive materials read.

import package::liquid_renderer::lib::view::{GROUP_HEIGHT, GROUP_WIDTH, centre_of, pixel_at, view};

@group(0) @binding(1) var color: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_2d<f32>;
@group(0) @binding(3) var screen_copy: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(screen_copy);
    let pixel = pixel_at(centre_of(vec2i(id.xy), size), view.screen);
    if all(id.xy < size) && textureLoad(depths, pixel, 0).x > 0.0 {
        textureStore(screen_copy, id.xy, textureLoad(color, pixel, 0));
    }
}
