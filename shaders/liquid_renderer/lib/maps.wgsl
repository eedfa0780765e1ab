// The buffer that particles are drawn into: two counters, the depth map, then the thickness map. It starts as zeros.
//
// The depth map holds the inverted bits of the nearest depth, so that the largest value wins and 0 is empty. The
// thickness map holds a count of particles in fixed point, or the bits of the farthest depth.

import package::liquid_renderer::lib::view::view;

const MAP_COUNTERS: u32 = 2u;
const ONE_PARTICLE: f32 = 1024.0;
// The fixed point of the cover of foam.
const FROTH_SCALE: f32 = 256.0;

fn depth_place(pixel: vec2i) -> u32 {
    return MAP_COUNTERS + u32(pixel.y) * view.depth_map.x + u32(pixel.x);
}

fn thickness_place(pixel: vec2i) -> u32 {
    return MAP_COUNTERS + view.depth_map.x * view.depth_map.y + u32(pixel.y) * view.thickness_map.x + u32(pixel.x);
}
