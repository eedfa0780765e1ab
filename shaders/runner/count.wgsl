// For the runners' tests: each workgroup adds `call.amount * factor.x` to a word of its own.

struct CountCall {
    // The words from one workgroup to the next, along each axis.
    strides: vec3u,
    amount: u32,
}

var<immediate> call: CountCall;

@group(0) @binding(0) var<uniform> factor: vec4u;
@group(1) @binding(0) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    counts[dot(id, call.strides)] += call.amount * factor.x;
}
