// Marks the cells in which a resting obstacle crosses the plane, which lies at a height of 0.5.

import package::space::lib::forms::{distance_to, forms};
import package::surface::lib::grid::{TILE, index_of, sheet};
import package::surface::lib::tile::{MAX_SOURCES, choose, next_chosen, reaches};

// The triangles' cover, as `space/mark.wgsl` writes it.
@group(0) @binding(20) var<storage, read> marks: array<u32>;
@group(0) @binding(21) var banks_out: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let point = vec2f(id.xy) + 0.5;
    var is_solid = any(point < sheet.walls.xy) || any(point > sheet.walls.zw);
    if sheet.has_marks != 0u {
        is_solid = is_solid || marks[index_of(vec2i(id.xy))] >> 16u >= 128u;
    }
    for (var first = sheet.forms.x; first < sheet.forms.y; first += MAX_SOURCES) {
        let own = min(first + thread, sheet.forms.y - 1u);
        choose(thread, vec2(own == first + thread && reaches(tile.xy, forms[own].low.xz, forms[own].high.xz), false));
        for (var n = next_chosen(0u, 0u); n < MAX_SOURCES; n = next_chosen(0u, n + 1u)) {
            is_solid = is_solid || distance_to(forms[first + n], vec3f(point.x, 0.5, point.y)) < 0.0;
        }
    }
    textureStore(banks_out, id.xy, vec4f(f32(is_solid)));
}
