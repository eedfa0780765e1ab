// Brings the correction of the next coarser level to the job's.

import package::liquid::lib::rules::{THREADS, job, thread_cell};
import package::liquid::lib::multigrid::{Level, ascend};

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = thread_cell(group, thread);
    if all(cell < job.cells) {
        ascend(Level(job.cells, job.start), cell);
    }
}
