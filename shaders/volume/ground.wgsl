// Adds the first `job.number` forms' height maps to the marks of the resting terrain, in the whole grid.

import package::space::lib::forms::{distance_to, forms};
import package::volume::lib::rules::{index_in, job};

@group(0) @binding(20) var<storage, read_write> terrain_marks: array<u32>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var n = 0u; n < job.number; n++) {
        if distance_to(forms[n], vec3f(id) + 0.5) < 0.0 {
            terrain_marks[index_in(vec3i(id), job.cells)] = 255u << 16u;
        }
    }
}
