// Writes the waves for materials, and a summary of their heights for the CPU.

import package::surface::lib::grid::{TILE, height_in, sheet, wetness_of};

// In metres. Lower waves let it sleep.
const STILL: f32 = 0.0002;

// The height, its slopes along x and z, and its curvature per metre.
@group(0) @binding(20) var waves_out: texture_storage_2d<rgba16float, write>;
// Whether any wave is left, and then pairs of half floats, row by row.
@group(0) @binding(21) var<storage, read_write> summary: array<u32>;
// It has the next step wait for this kernel. Godot gives a barrier only to the first kernel that reads the new water,
// and might run the second one earlier.
@group(0) @binding(22) var<storage, read> old_water: array<vec4f>;

fn rise_to(cell: vec2i, own: f32) -> f32 {
    return (height_in(cell) - own) * wetness_of(cell);
}

fn mean_from(first: vec2i) -> f32 {
    var sum = 0.0;
    for (var n = 0; n < sheet.stride * sheet.stride; n++) {
        sum += height_in(first + vec2i(n % sheet.stride, n / sheet.stride));
    }
    return sum / f32(sheet.stride * sheet.stride);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    _ = old_water[0];
    let cell = vec2i(id.xy);
    let height = height_in(cell);
    let low = vec2f(rise_to(cell - vec2i(1, 0), height), rise_to(cell - vec2i(0, 1), height));
    let high = vec2f(rise_to(cell + vec2i(1, 0), height), rise_to(cell + vec2i(0, 1), height));
    let shape = vec3f(0.5 * (high - low), dot(high + low, vec2f(1.0)) / sheet.cell) / sheet.cell * wetness_of(cell);
    textureStore(waves_out, cell, clamp(vec4f(height, shape), vec4f(-1e4), vec4f(1e4)));
    if abs(height) > STILL && summary[0] == 0u {
        summary[0] = 1u;
    }
    let pairs = sheet.cells / (sheet.stride * vec2i(2, 1));
    if all(cell < pairs) {
        let first = cell * sheet.stride * vec2i(2, 1);
        let means = vec2f(mean_from(first), mean_from(first + vec2i(sheet.stride, 0)));
        summary[1 + cell.x + cell.y * pairs.x] = pack2x16float(means);
    }
}
