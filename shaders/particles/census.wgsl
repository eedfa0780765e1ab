// Counts the particles of each block that outlive the step, so that `advance` can place births and instances
// in a fixed order. Reads `lives`, and writes the start of `counts`.

import package::particles::lib::input::{CENSUS, THREADS, begin, counts, forget_events, report, survivors_of};
import package::common::scan::{prefix_sums, sum_of};

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    begin();
    let sums = prefix_sums(survivors_of(group.x, thread), thread);
    if thread == 0u {
        atomicStore(&counts[CENSUS + group.x], sum_of(sums.total));
        if group.x == 0u {
            report(0u);
            forget_events();
        }
    }
}
