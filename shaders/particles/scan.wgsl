// Turns a digit's count in each block into its count in the blocks before, one workgroup a digit.
// Reads and writes one of the sort's tables in `counts`, and puts each row's total at its end.

import package::particles::lib::input::{THREADS, begin, call, counts, now};
import package::common::scan::prefix_sums;
import package::particles::lib::keys::row_of;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    begin();
    let row = row_of(call.digit_place, group.x);
    let share = (now.blocks + THREADS - 1u) / THREADS;
    let first = row + thread * share;
    let end = min(first + share, row + now.blocks);
    var own = 0u;
    for (var at = first; at < end; at++) {
        own += atomicLoad(&counts[at]);
    }
    let sums = prefix_sums(vec4u(own), thread);
    var before = sums.before.x;
    for (var at = first; at < end; at++) {
        before += atomicExchange(&counts[at], before);
    }
    if thread == 0u {
        atomicStore(&counts[row + now.blocks], sums.total.x);
    }
}
