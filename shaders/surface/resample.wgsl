// Carries the waves over to a grid of other cells that shows the same area.

import package::surface::lib::grid::{MARGIN, TILE, index_of, sheet, water, water_out};

fn old_in(cell: vec2i) -> vec4f {
    let within = clamp(cell, vec2i(0), sheet.shift - 1);
    return water[within.x + within.y * sheet.shift.x];
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let scale = vec2f(sheet.shift - 2 * MARGIN) / vec2f(sheet.cells - 2 * MARGIN);
    let place = (vec2f(id.xy) + 0.5 - f32(MARGIN)) * scale + f32(MARGIN) - 0.5;
    let first = vec2i(floor(place));
    let upper = mix(old_in(first), old_in(first + vec2i(1, 0)), fract(place.x));
    let lower = mix(old_in(first + vec2i(0, 1)), old_in(first + 1), fract(place.x));
    water_out[index_of(vec2i(id.xy))] = mix(upper, lower, fract(place.y));
}
