// The opaque scene's depth buffer.

import package::liquid_renderer::lib::view::{view, pixel_at, from_buffer};

@group(0) @binding(1) var scene_depth: texture_2d<f32>;

fn scene_buffer_at(uv: vec2f) -> f32 {
    return textureLoad(scene_depth, pixel_at(uv, view.screen), 0).x;
}

fn scene_depth_at(uv: vec2f) -> f32 {
    return from_buffer(scene_buffer_at(uv));
}
