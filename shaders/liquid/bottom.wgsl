// The V-cycle from the job's level down and back, in one workgroup. `job.kind` is the count of levels below it.

import package::liquid::lib::rules::{THREADS, cell_of, corner_of, corners, job};
import package::liquid::lib::multigrid::{
    Level, Share, VECTOR_SMOOTHED, ascend, coarser, matrix, share_of, store_parent, swept, vector_of, vectors,
};

var<workgroup> shares: array<Share, THREADS>;

fn level_below(depth: u32) -> Level {
    var level = Level(job.cells, job.start);
    for (var n = 0u; n < depth; n++) {
        level = coarser(level);
    }
    return level;
}

fn count_of(level: Level) -> i32 {
    return level.cells.x * level.cells.y * level.cells.z;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    for (var depth = 0u; depth < job.kind; depth++) {
        let level = level_below(depth);
        let coarse = coarser(level);
        // The children of a cell have neighbouring threads.
        for (var first = 0; first < count_of(coarse) * corners(); first += i32(THREADS)) {
            let parent = (first + i32(thread)) / corners();
            let cell = cell_of(parent, coarse.cells);
            shares[thread] = share_of(level, 2 * cell + corner_of(i32(thread) % corners()));
            workgroupBarrier();
            if i32(thread) % corners() == 0 && parent < count_of(coarse) {
                var sum = Share();
                for (var n = 0; n < corners(); n++) {
                    sum = Share(sum.residual + shares[i32(thread) + n].residual, sum.row + shares[i32(thread) + n].row);
                }
                store_parent(coarse, cell, sum);
            }
            workgroupBarrier();
        }
        storageBarrier();
    }
    let last = level_below(job.kind);
    if i32(thread) < count_of(last) {
        let index = last.start + i32(thread);
        vectors[vector_of(VECTOR_SMOOTHED, index)] = swept(index, matrix[index]);
    }
    for (var depth = job.kind; depth > 0u; depth--) {
        storageBarrier();
        let level = level_below(depth - 1u);
        for (var n = i32(thread); n < count_of(level); n += i32(THREADS)) {
            ascend(level, cell_of(n, level.cells));
        }
    }
}
