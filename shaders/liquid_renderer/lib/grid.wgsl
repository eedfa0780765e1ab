// The neighbour grid. It repeats in every direction, so it needs no bounds: far particles share a cell, and their
// distance tells them apart.

import package::liquid_renderer::lib::call::call;

// The grid's buffer holds the count of sorted particles, then each cell's count and first index.
fn count_place(cell: u32) -> u32 {
    return 2u + 2u * cell;
}

fn coordinates_of(position: vec3f) -> vec3i {
    return vec3i(clamp(floor(position / call.cell_size), vec3f(-1e9), vec3f(1e9)));
}

fn cell_at(coordinates: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(coordinates) & (call.cells - 1u);
    return wrapped.x + call.cells.x * (wrapped.y + call.cells.y * wrapped.z);
}

// A particle, stretched. Its axes are a symmetric matrix of determinant 1.
struct Ellipsoid {
    centre: vec3f,
    // 0 for a place that holds no particle.
    present: f32,
    // Pairs of half floats: xx yy, zz xy, yz zx.
    axes: vec3u,
}
