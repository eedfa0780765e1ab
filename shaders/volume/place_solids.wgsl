// Finds the solid cells of the listed bricks, and their velocity.

import package::space::lib::forms::{distance_to, forms};
import package::volume::lib::rules::{index_in, rules};
import package::volume::lib::bricks::{ACTIVE, entries, thread_cell};

// From space/mark.wgsl, for the meshes that rest and for those that move.
@group(0) @binding(20) var<storage> terrain_marks: array<u32>;
@group(0) @binding(21) var<storage> obstacle_marks: array<u32>;
@group(0) @binding(22) var solids_out: texture_storage_3d<rgba16float, write>;

fn is_marked(mark: u32) -> bool {
    return (mark >> 16u) > 127u;
}

fn solid_at(cell: vec3i) -> vec4f {
    let point = vec3f(cell) + 0.5;
    let index = index_in(cell, rules.cells);
    if rules.has_terrain != 0u && is_marked(terrain_marks[index]) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    var found = rules.obstacles.y;
    if rules.has_marks != 0u && is_marked(obstacle_marks[index]) {
        found = obstacle_marks[index] & 0xffffu;
    }
    for (var n = rules.obstacles.x; n < rules.obstacles.y; n++) {
        if all(point > forms[n].low) && all(point < forms[n].high) && distance_to(forms[n], point) < 1e-3 {
            found = n;
        }
    }
    if found == rules.obstacles.y {
        return vec4f(0.0);
    }
    return vec4f(clamp((forms[found].motion * vec4f(point, 1.0)).xyz, vec3f(-1e4), vec3f(1e4)), 1.0);
}

@compute @workgroup_size(8, 8, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let entry = entries[group.x];
    let cell = thread_cell(entry, group, thread);
    textureStore(solids_out, cell, solid_at(cell) * f32(entry.state == ACTIVE));
}
