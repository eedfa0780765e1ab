// Sums the equations of the job's level into the next coarser one.

import package::volume::lib::rules::{corner_of, is_within, job};
import package::volume::lib::multigrid::{
    Level, childless, coarser, equations, packed, row_of, unpacked, with_child, words_in,
};

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let level = Level(job.cells, job.start);
    var parent = childless();
    for (var n = 0; n < 8; n++) {
        parent = with_child(parent, unpacked(words_in(level, 2 * vec3i(id) + corner_of(n))), corner_of(n));
    }
    if is_within(vec3i(id), coarser(level).cells) {
        equations[row_of(coarser(level), vec3i(id))] = packed(parent);
    }
}
