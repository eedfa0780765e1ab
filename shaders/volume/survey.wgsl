// Sums the smoke up: for lighting at half the flow's resolution, and for scripts at a quarter. With a `job.kind` of 1
// it also reports the fire, and whether anything is left.

import package::common::numbers::luminance;
import package::volume::lib::rules::{corner_of, fade_at, index_in, job, rules};
import package::volume::lib::bricks::{bricks, entries, origin_of};
import package::volume::lib::fields::{glow_of, read, smoke};
import package::volume::lib::report::{REPORT_FILLED, REPORT_GLOW, REPORT_PLACE, add_to_report, report};

// The cells along a block of `summary`.
const SUMMARY_SIDE: i32 = 4;
// Fire lights its surroundings through so many cells of its own smoke.
const OWN_SHADE: f32 = 6.0;
// The report's sums hold no brighter brick.
const BRIGHTEST: f32 = 250.0;

// The glow and the smoke.
@group(0) @binding(20) var haze_out: texture_storage_3d<rgba16float, write>;
// The smoke and the temperature, as two half floats.
@group(0) @binding(21) var<storage, read_write> summary: array<u32>;

struct Sums {
    content: vec2f,
    glow: vec3f,
    place: vec3f,
}

var<workgroup> parts: array<Sums, 64>;

// The mean of the eight parts that lie `stride` apart from a thread's on.
fn mean_from(thread: vec3i, stride: i32) -> Sums {
    var sum = Sums();
    for (var n = 0; n < 8; n++) {
        let part = parts[index_in(thread + stride * corner_of(n), vec3i(4))];
        sum = Sums(sum.content + 0.125 * part.content, sum.glow + 0.125 * part.glow, sum.place + 0.125 * part.place);
    }
    return sum;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u,
    @builtin(local_invocation_index) own: u32) {
    let entry = entries[group.x];
    let thread = vec3i(id);
    let first = origin_of(entry) + 2 * thread;
    let is_filled = bricks[entry.brick].filled == job.step;
    var mean = vec2f(0.0);
    var glow = vec3f(0.0);
    for (var n = 0; n < 8 && is_filled; n++) {
        let content = read(smoke, vec3f(first + corner_of(n)) + 0.5);
        mean += content.xy;
        glow += glow_of(content);
    }
    let share = 0.125 * fade_at(vec3f(first) + 1.0);
    textureStore(haze_out, first / 2, share * vec4f(glow, mean.x));
    let escaping = min(share * glow / (1.0 + OWN_SHADE * rules.extinction * share * mean.x), vec3f(BRIGHTEST));
    parts[own] = Sums(share * mean, escaping, luminance(escaping) * (vec3f(first) + 1.0) / vec3f(rules.cells));
    workgroupBarrier();
    if all((thread & vec3i(1)) == vec3i(0)) {
        let block = mean_from(thread, 1);
        parts[own] = block;
        summary[index_in(first / SUMMARY_SIDE, rules.cells / SUMMARY_SIDE)] = pack2x16float(block.content);
    }
    workgroupBarrier();
    if own == 0u && is_filled && job.kind == 1u {
        let brick = mean_from(thread, 2);
        atomicAdd(&report[REPORT_FILLED], 1);
        add_to_report(REPORT_GLOW, brick.glow);
        add_to_report(REPORT_PLACE, brick.place);
    }
}
