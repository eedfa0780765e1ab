// Estimates how much of a stain is covered, from a sample at a random place in each square of a lattice.
//
// Adds to `sums_out`, in fixed point: the stain's opacity, and the most that the mask allows.

import package::stain::lib::coat::{STAIN_GROUP_SIDE, coat_at, mask_at};
import package::common::numbers::hash;

struct Measuring {
    // See coat.wgsl.
    mask_region: vec4f,
    mask_frame: vec4f,
    size: vec2u,
    lattice: vec2u,
}

const FIXED_POINT: f32 = 1024.0;

var<immediate> measuring: Measuring;
@group(1) @binding(1) var<storage, read_write> sums_out: array<atomic<u32>, 2>;

var<workgroup> covered: atomic<u32>;
var<workgroup> whole: atomic<u32>;

@compute @workgroup_size(STAIN_GROUP_SIDE, STAIN_GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&covered, 0u);
        atomicStore(&whole, 0u);
    }
    workgroupBarrier();
    if all(id.xy < measuring.lattice) {
        let random = hash(vec2i(id.xy), 0u);
        let texel = (id.xy * measuring.size + vec2u(random, random >> 16u) % measuring.size) / measuring.lattice;
        let held = mask_at(measuring.mask_region, measuring.mask_frame, (vec2f(texel) + 0.5) / vec2f(measuring.size));
        let opacity = min(coat_at(texel.y * measuring.size.x + texel.x).a, held);
        atomicAdd(&covered, u32(round(FIXED_POINT * opacity)));
        atomicAdd(&whole, u32(round(FIXED_POINT * held)));
    }
    workgroupBarrier();
    if thread == 0u {
        atomicAdd(&sums_out[0], atomicLoad(&covered));
        atomicAdd(&sums_out[1], atomicLoad(&whole));
    }
}
