// Prefix sums over a workgroup, without subgroup operations.

const ROW: u32 = 16;
// The size that the workgroup must have.
const SCAN_THREADS: u32 = ROW * ROW;

var<workgroup> terms: array<vec4u, SCAN_THREADS>;
var<workgroup> row_sums: array<vec4u, ROW>;

struct Sums {
    // Over the threads before this one.
    before: vec4u,
    total: vec4u,
}

// Four sums at once. Every thread must call it. It is a barrier.
fn prefix_sums(term: vec4u, thread: u32) -> Sums {
    terms[thread] = term;
    workgroupBarrier();
    let row = thread / ROW;
    var sums = Sums(vec4u(0u), vec4u(0u));
    for (var other = row * ROW; other < thread; other++) {
        sums.before += terms[other];
    }
    if thread % ROW == ROW - 1u {
        row_sums[row] = sums.before + term;
    }
    workgroupBarrier();
    for (var other = 0u; other < ROW; other++) {
        let sum = row_sums[other];
        sums.before += select(vec4u(0u), sum, other < row);
        sums.total += sum;
    }
    return sums;
}

fn sum_of(v: vec4u) -> u32 {
    return v.x + v.y + v.z + v.w;
}
