// Makes the small copy of a simulation that scripts ask questions of.
//
// Reads the ink and the velocity texture. Writes four half floats a sample, row by row: the density, the temperature,
// and the velocity in pixels per second.

import package::ink::lib::input::bilinear;
import package::ink::lib::fields::{GROUP_SIDE, ink, velocity};

struct Summary {
    // Where the ink and the flow lie in their textures: corner, then size.
    ink_rect: vec4f,
    flow_rect: vec4f,
    size: vec2u,
    // The reads of the ink along each axis of a sample. Each is the mean of up to four texels.
    taps: vec2u,
}

var<immediate> summary: Summary;
@group(2) @binding(0) var<storage, read_write> samples_out: array<vec2u>;

fn read(field: texture_2d<f32>, rect: vec4f, uv: vec2f) -> vec4f {
    let place = rect.xy + clamp(uv * rect.zw, vec2f(0.5), rect.zw - 0.5);
    return textureSampleLevel(field, bilinear, place / vec2f(textureDimensions(field)), 0.0);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= summary.size) {
        return;
    }
    let count = summary.taps.x * summary.taps.y;
    var density = 0.0;
    for (var n = 0u; n < count; n++) {
        let within = (vec2f(vec2u(n % summary.taps.x, n / summary.taps.x)) + 0.5) / vec2f(summary.taps);
        density += read(ink, summary.ink_rect, (vec2f(id.xy) + within) / vec2f(summary.size)).a;
    }
    let flow = read(velocity, summary.flow_rect, (vec2f(id.xy) + 0.5) / vec2f(summary.size));
    let packed = vec2u(pack2x16float(vec2f(density / f32(count), flow.w)), pack2x16float(flow.xy));
    samples_out[id.y * summary.size.x + id.x] = packed;
}
