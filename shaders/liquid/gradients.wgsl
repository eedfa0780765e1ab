// An iteration of conjugate gradients around the V-cycle, in the form that needs one sum over the grid (Chronopoulos
// and Gear 1989). The plain build makes each workgroup's part of that sum, and the `update` build takes the step.
//
// `job.number` counts the iterations, and `job.kind` is the plane of the solution.

import package::liquid::lib::rules::{THREADS, axes, index_in, job, rules, side_of};
import package::liquid::lib::multigrid::{
    VECTOR_CHANGE, VECTOR_DIRECTION, VECTOR_PRODUCT, VECTOR_RESIDUAL, VECTOR_SMOOTHED, matrix, tie_between, vector_of,
    vectors,
};

// The most workgroups. Each takes every so-manyth row of cells.
const MAX_PARTS: u32 = 512;

// The parts, and then the sum and the step's length of the last two iterations.
@group(0) @binding(11) var<storage, read_write> parts: array<vec4f>;

var<workgroup> terms: array<vec4f, THREADS>;
var<workgroup> rows: array<vec4f, 16>;

// Over the workgroup, always in the same order.
fn total_of(term: vec4f, thread: u32) -> vec4f {
    terms[thread] = term;
    workgroupBarrier();
    if thread < 16u {
        var sum = vec4f(0.0);
        for (var n = thread; n < THREADS; n += 16u) {
            sum += terms[n];
        }
        rows[thread] = sum;
    }
    workgroupBarrier();
    var total = vec4f(0.0);
    for (var n = 0; n < 16; n++) {
        total += rows[n];
    }
    return total;
}

fn quotient(above: vec2f, below: vec2f) -> vec2f {
    return select(vec2f(0.0), above / max(below, vec2f(1e-30)), below > vec2f(1e-30));
}

fn multiply(index: i32) -> vec4f {
    let row = matrix[index];
    let own = vectors[vector_of(VECTOR_SMOOTHED, index)];
    var product = row.w * own;
    // Liquid is never in the padding, so all of its neighbours exist.
    for (var side = 0; side < 2 * axes(); side++) {
        let other = index + index_in(side_of(side), rules.cells);
        product -= tie_between(row, matrix[other], side, false) * vectors[vector_of(VECTOR_SMOOTHED, other)];
    }
    vectors[vector_of(VECTOR_PRODUCT, index)] = product;
    return own.xyxy * vec4f(vectors[vector_of(VECTOR_RESIDUAL, index)], product);
}

fn advance(index: i32, kept: vec2f, size: vec2f) {
    var direction = vectors[vector_of(VECTOR_SMOOTHED, index)];
    var change = vectors[vector_of(VECTOR_PRODUCT, index)];
    if job.number > 0u {
        direction += kept * vectors[vector_of(VECTOR_DIRECTION, index)];
        change += kept * vectors[vector_of(VECTOR_CHANGE, index)];
    }
    vectors[vector_of(VECTOR_DIRECTION, index)] = direction;
    vectors[vector_of(VECTOR_CHANGE, index)] = change;
    vectors[vector_of(i32(job.kind), index)] += size * direction;
    vectors[vector_of(VECTOR_RESIDUAL, index)] -= size * change;
}

@if(!update)
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var sum = vec4f(0.0);
    for (var index = i32(group.x * THREADS + thread); index < rules.cell_count; index += i32(MAX_PARTS * THREADS)) {
        if matrix[index].w > 0.0 {
            sum += multiply(index);
        }
    }
    let total = total_of(sum, thread);
    if thread == 0u {
        parts[group.x] = total;
    }
}

@if(update)
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var sum = vec4f(0.0);
    for (var n = thread; n < MAX_PARTS && i32(n * THREADS) < rules.cell_count; n += THREADS) {
        sum += parts[n];
    }
    let total = total_of(sum, thread);
    let last = select(vec4f(0.0), parts[MAX_PARTS + ((job.number + 1u) & 1u)], job.number > 0u);
    let kept = quotient(total.xy, last.xy);
    let size = quotient(total.xy, total.zw - kept * quotient(total.xy, last.zw));
    if group.x == 0u && thread == 0u {
        parts[MAX_PARTS + (job.number & 1u)] = vec4f(total.xy, size);
    }
    for (var index = i32(group.x * THREADS + thread); index < rules.cell_count; index += i32(MAX_PARTS * THREADS)) {
        if matrix[index].w > 0.0 {
            advance(index, kept, size);
        }
    }
}
