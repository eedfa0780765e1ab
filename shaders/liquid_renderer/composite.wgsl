// Draws what `shade.wgsl` wrote into the scene's colour and depth, in the tiles that show liquid. A depth of 0
// fails the depth test. It is the only fragment work, since compute shaders cannot write a depth buffer.

import package::liquid_renderer::lib::view::{TILE, view, tile_counts};

const TILE_VERTICES: u32 = 6u;

@group(0) @binding(1) var<storage> tiles: array<u32>;
@group(0) @binding(2) var color: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_2d<f32>;

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let tile = index / TILE_VERTICES;
    let corner = (vec2u(0x32u, 0x2cu) >> vec2u(index % TILE_VERTICES)) & vec2u(tiles[tile]);
    let pixel = (vec2u(tile % tile_counts().x, tile / tile_counts().x) + corner) * TILE;
    return vec4f((2.0 * vec2f(pixel) / vec2f(view.screen) - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Fragment {
    let pixel = vec2u(position.xy);
    return Fragment(textureLoad(color, pixel, 0), textureLoad(depths, pixel, 0).x);
}
