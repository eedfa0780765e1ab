// The pressure's equations on every level, and the two halves of a V-cycle.
//
// A coarse cell stands for the sum of the equations of its children, so thin walls and the surface need no special
// rule, and the cycle is symmetric, as conjugate gradients need (after Shao, Huang and Michels 2022). Each vector holds
// two problems with one matrix: the pressure, and the density correction (Kugelstadt and others 2019).

import package::liquid::lib::rules::{axes, index_in, job, rules, side_of, unit};

// The weight of a Jacobi sweep.
const SWEEP: f32 = 0.88;
// The sums make a coarse level twice as stiff as it should be.
const COARSE_SHARE: f32 = 0.55;

// The planes of `vectors`. The first two have every level.
const VECTOR_RESIDUAL: i32 = 0;
const VECTOR_SMOOTHED: i32 = 1;
const VECTOR_PRODUCT: i32 = 2;
const VECTOR_DIRECTION: i32 = 3;
const VECTOR_CHANGE: i32 = 4;
const VECTOR_SOLUTION: i32 = 5;
// The pressure that the liquid would have if it stood still.
const VECTOR_STATIC: i32 = 6;

// How a cell is tied to its neighbours on the three low sides, and its diagonal, which is 0 without liquid.
@group(0) @binding(9) var<storage, read_write> matrix: array<vec4f>;
@group(0) @binding(10) var<storage, read_write> vectors: array<vec2f>;

struct Level {
    cells: vec3i,
    start: i32,
}

// What a cell gives its parent.
struct Share {
    residual: vec2f,
    row: vec4f,
}

fn vector_of(plane: i32, index: i32) -> i32 {
    return min(plane, 2) * rules.level_cells + max(plane - 2, 0) * rules.cell_count + index;
}

fn coarser(level: Level) -> Level {
    return Level((level.cells + 1) / 2, level.start + level.cells.x * level.cells.y * level.cells.z);
}

fn row_of(level: Level, cell: vec3i) -> i32 {
    return level.start + index_in(cell, level.cells);
}

// A neighbour on a side. At the level's edge it is the cell itself.
fn beside(level: Level, cell: vec3i, side: i32) -> vec3i {
    return clamp(cell + side_of(side), vec3i(0), level.cells - 1);
}

fn tie_between(own: vec4f, other: vec4f, side: i32, is_itself: bool) -> f32 {
    return select(dot(select(own, other, (side & 1) == 1).xyz, vec3f(unit(side >> 1u))), 0.0, is_itself);
}

// One sweep from zero.
fn swept(index: i32, row: vec4f) -> vec2f {
    return vectors[vector_of(VECTOR_RESIDUAL, index)] * (SWEEP / max(row.w, 1e-20));
}

// On the way down: what is left after one sweep.
fn share_of(level: Level, cell: vec3i) -> Share {
    if any(cell >= level.cells) {
        return Share();
    }
    let index = row_of(level, cell);
    let row = matrix[index];
    if row.w == 0.0 {
        return Share();
    }
    var residual = (1.0 - SWEEP) * vectors[vector_of(VECTOR_RESIDUAL, index)];
    for (var side = 0; side < 2 * axes(); side++) {
        let other = row_of(level, beside(level, cell, side));
        residual += tie_between(row, matrix[other], side, other == index) * swept(other, matrix[other]);
    }
    let inner = row.xyz * vec3f(cell & vec3i(1));
    return Share(residual, vec4f(row.xyz - inner, row.w - 2.0 * dot(inner, vec3f(1.0))));
}

// `job.number` counts the cycles. Only the first has to make the matrix.
fn store_parent(coarse: Level, cell: vec3i, sum: Share) {
    let index = row_of(coarse, cell);
    vectors[vector_of(VECTOR_RESIDUAL, index)] = sum.residual;
    if job.number == 0u {
        // In a sealed pocket the diagonal is what rounding leaves of a difference.
        matrix[index] = COARSE_SHARE * vec4f(sum.row.xyz, select(max(sum.row.w, rules.give), 0.0, sum.row.w == 0.0));
    }
}

// On the way up: adds the parents' correction, and sweeps once more.
fn ascend(level: Level, cell: vec3i) {
    let index = row_of(level, cell);
    let row = matrix[index];
    var value = vec2f(0.0);
    if row.w > 0.0 {
        var sum = vectors[vector_of(VECTOR_RESIDUAL, index)];
        for (var side = 0; side < 2 * axes(); side++) {
            let near = beside(level, cell, side);
            let other = row_of(level, near);
            let parent = vectors[vector_of(VECTOR_SMOOTHED, row_of(coarser(level), near / 2))];
            sum += tie_between(row, matrix[other], side, other == index) * (swept(other, matrix[other]) + parent);
        }
        let parent = vectors[vector_of(VECTOR_SMOOTHED, row_of(coarser(level), cell / 2))];
        value = mix(swept(index, row) + parent, sum / row.w, SWEEP);
    }
    vectors[vector_of(VECTOR_SMOOTHED, index)] = value;
}
