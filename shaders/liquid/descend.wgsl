// Takes the residual of the job's level to the next coarser one.

import package::liquid::lib::rules::{THREADS, corner_of, corners, index_in, job, thread_cell, tile};
import package::liquid::lib::multigrid::{Level, Share, coarser, share_of, store_parent};

var<workgroup> shares: array<Share, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let level = Level(job.cells, job.start);
    let cell = thread_cell(group, thread);
    shares[thread] = share_of(level, cell);
    workgroupBarrier();
    if all((cell & vec3i(1)) == vec3i(0)) && all(cell < level.cells) {
        var sum = Share();
        for (var n = 0; n < corners(); n++) {
            let child = shares[i32(thread) + index_in(corner_of(n), tile())];
            sum = Share(sum.residual + child.residual, sum.row + child.row);
        }
        store_parent(coarser(level), cell / 2, sum);
    }
}
