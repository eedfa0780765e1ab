// Moves the emitters' colours along the flow. Each cell's counts by its smoke and fuel, so clear air adds no white.

import package::volume::lib::bricks::{ACTIVE, entries, thread_cell};
import package::volume::lib::fields::{color_of, departure, read_within, smoke, tint};
import package::volume::lib::sources::{cover_of, sources, take_source};

// What is left of a colour's weight a cell beyond its smoke, where the finer grid's edge may lie.
const FRINGE: f32 = 0.3;

@group(0) @binding(20) var tint_out: texture_storage_3d<rgba16float, write>;

@compute @workgroup_size(8, 8, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let entry = entries[group.x];
    let cell = thread_cell(entry, group, thread);
    let start = departure(vec3f(cell) + 0.5, 0.0);
    let content = read_within(smoke, start);
    let carried = read_within(tint, start);
    var color = color_of(carried);
    var weight = max(content.x + content.z, FRINGE * carried.a);
    for (var left = entry.sources; any(left != vec2u(0u));) {
        let number = take_source(&left);
        let added = cover_of(number, vec3f(cell) + 0.5).x * (sources[number].content.x + sources[number].content.z);
        color = mix(color, sources[number].color.rgb, added / max(added + weight, 1e-6));
        weight = max(weight, added);
    }
    textureStore(tint_out, cell, vec4f(1.0 - color, 1.0) * weight * f32(entry.state == ACTIVE));
}
