// Takes the mean ink, velocity and temperature over each sensor's form, one workgroup a sensor.
//
// `a` is where the sensors start in `sensors`. Reads the ink and the velocity texture. Writes
// READING_WORDS values a sensor into the report: premultiplied colour, density, pixels per second, temperature.
// What a form covers beyond the area counts as empty.

import package::ink::lib::jobs::{begin, is_spare};
import package::ink::lib::input::{Sensor, bilinear, now, outlines, rules, sensors};
import package::ink::lib::fields::{GROUP_SIDE, READING_WORDS, REPORT_HEADER, ink, report, velocity};
import package::ink::lib::edges::{flow_uv, ink_uv};
import package::ink::lib::outline::covers;

// A form is sampled once a texel, but at most this many times a side.
const MAX_SAMPLES: f32 = 96.0;

// Ink; then velocity, temperature, and the area that the form covers.
var<workgroup> totals: array<mat2x4f, 256>;
// The same area with what lies beyond the edges.
var<workgroup> whole_areas: array<f32, 256>;

fn is_sensed(sensor: Sensor, point: vec2f) -> bool {
    for (var n = sensor.outlines.x; n < sensor.outlines.y; n++) {
        if covers(outlines[n], point) {
            return true;
        }
    }
    return false;
}

// This thread's share of the integral over the form within a box.
fn integrate(sensor: Sensor, box: vec4f, thread: vec2u) -> mat2x4f {
    let count = clamp(ceil((box.zw - box.xy) / now.texel), vec2f(f32(GROUP_SIDE)), vec2f(MAX_SAMPLES));
    let spacing = (box.zw - box.xy) / count;
    var sum = mat2x4f();
    for (var y = f32(thread.y) + 0.5; y < count.y; y += f32(GROUP_SIDE)) {
        for (var x = f32(thread.x) + 0.5; x < count.x; x += f32(GROUP_SIDE)) {
            let point = box.xy + vec2f(x, y) * spacing;
            if is_sensed(sensor, point) {
                sum[0] += textureSampleLevel(ink, bilinear, ink_uv(point / now.texel), 0.0);
                sum[1] += vec4f(textureSampleLevel(velocity, bilinear, flow_uv(point), 0.0).xyw, 1.0);
            }
        }
    }
    return sum * (spacing.x * spacing.y);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = begin(group, vec2u(1u));
    if is_spare(first) {
        return;
    }
    let sensor = sensors[now.a + u32(first.x)];
    let box = clamp(sensor.bounds, vec4f(0.0), now.extent.xyxy);
    let sum = integrate(sensor, box, local.xy);
    totals[thread] = sum;
    whole_areas[thread] = 0.0;
    if any(box != sensor.bounds) {
        whole_areas[thread] = integrate(sensor, sensor.bounds, local.xy)[1].w;
    }
    for (var half = 128u; half > 0u; half >>= 1u) {
        workgroupBarrier();
        if thread < half {
            totals[thread] += totals[thread + half];
            whole_areas[thread] += whole_areas[thread + half];
        }
    }
    if thread == 0u {
        let total = totals[0];
        let mean = total * (1.0 / max(max(total[1].w, whole_areas[0]), 1e-20));
        let start = rules().report_start + REPORT_HEADER + READING_WORDS * u32(first.x);
        let color = bitcast<vec4u>(mean[0]);
        let flow = bitcast<vec4u>(mean[1]);
        report[start] = color.r;
        report[start + 1u] = color.g;
        report[start + 2u] = color.b;
        report[start + 3u] = color.a;
        report[start + 4u] = flow.x;
        report[start + 5u] = flow.y;
        report[start + 6u] = flow.z;
    }
}
