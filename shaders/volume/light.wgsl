// Lights the listed bricks, once a frame for all views. It writes the light from the sky, the lamps and the fire, and
// the optical depth towards the sun.

import package::volume::lib::rules::{X, Y, Z, fade_at, rules, trilinear};
import package::volume::lib::bricks::{entries, thread_cell};
import package::volume::lib::fields::{read, read_within, smoke};
import package::volume::lib::look::{Lamp, NEAR_SHADE, look, passing};

// The sun's disc in the panorama is no ambient light.
const BRIGHTEST_SKY: f32 = 4.0;

@group(0) @binding(20) var haze: texture_3d<f32>;
@group(0) @binding(21) var panorama: texture_2d<f32>;
@group(0) @binding(22) var light_out: texture_storage_3d<rgba16float, write>;

// The ambient light from each of the grid's six directions.
var<workgroup> around: array<vec3f, 6>;

fn side_of(number: u32) -> vec3f {
    return vec3f(select(select(Z, Y, number < 4u), X, number < 2u)) * (2.0 * f32(number & 1u) - 1.0);
}

fn sky_towards(side: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var n = 0u; n < 4u; n++) {
        let tilt = side.yzx * (f32(n & 1u) - 0.5) + side.zxy * (f32(n >> 1u) - 0.5);
        let way = normalize((look.to_world * vec4f(side + 1.2 * tilt, 0.0)).xyz);
        let angles = vec2f(atan2(-way.x, 1e-9 - way.z), 2.0 * acos(clamp(way.y, -1.0, 1.0)));
        let seen = textureSampleLevel(panorama, trilinear, fract(angles / radians(360.01)), 0.0).rgb;
        sum += 0.25 * min(seen * look.sky, vec3f(BRIGHTEST_SKY));
    }
    return sum;
}

// From `start` to `end` cells along a way, in strides that grow.
fn depth_along(point: vec3f, way: vec3f, start: f32, end: f32, growth: f32) -> f32 {
    var sum = 0.0;
    var stride = 1.0;
    for (var far = start; far < end && sum * look.extinction * look.shadow < 20.0; stride *= growth) {
        let stretch = min(stride, end - far);
        let place = point + way * (far + 0.5 * stretch);
        if stride < 1.5 {
            sum += stretch * read_within(smoke, place).x * fade_at(place);
        } else {
            sum += stretch * read_within(haze, place).a;
        }
        far += stride;
    }
    return sum * look.extinction * look.shadow;
}

fn way_out(point: vec3f, way: vec3f) -> f32 {
    let exits = select(point, vec3f(rules.cells) - point, way > vec3f(0.0)) / max(abs(way), vec3f(1e-6));
    return min(exits.x, min(exits.y, exits.z));
}

fn from_lamp(lamp: Lamp, point: vec3f) -> vec3f {
    let cells = max(distance(lamp.position, point), 1e-3);
    let way = (lamp.position - point) / cells;
    let reach = cells * look.cell / lamp.range;
    let window = saturate(1.0 - reach * reach * reach * reach);
    var strength = window * window * pow(max(cells, 1.0) * look.cell, -lamp.decay);
    if lamp.cosine > -1.0 {
        strength *= 1.0 - pow(clamp((1.0 + dot(way, lamp.direction)) / (1.0 - lamp.cosine), 1e-4, 1.0), lamp.rim);
    }
    if strength < 1e-4 {
        return vec3f(0.0);
    }
    return lamp.color * strength * passing(depth_along(point, way, 0.5, min(cells, way_out(point, way)), 1.5));
}

// The sky and the fire, as seen through the smoke along the six directions.
fn surrounding(point: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var side = 0u; side < 6u; side++) {
        var depth = 0.0;
        for (var stride = 2.0; stride < 20.0; stride *= 2.5) {
            let there = read_within(haze, point + side_of(side) * (1.1 * stride - 0.7));
            let own = max(there.a, 1e-4) * look.extinction * stride;
            sum += look.glow * there.rgb / max(there.a, 1e-4) * exp(-depth) * own / (1.0 + own);
            depth += own * look.shadow;
        }
        sum += around[side] * passing(0.5 * depth);
    }
    return sum / 6.0;
}

@compute @workgroup_size(8, 8, 4)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) number: u32,
) {
    if number < 6u {
        around[number] = look.ambient + sky_towards(side_of(number));
    }
    workgroupBarrier();
    let cell = thread_cell(entries[group.x], group, thread);
    let point = vec3f(cell) + 0.5;
    var light = vec4f(around[3], 0.0);
    let has_smoke = read(haze, point).a > 0.0;
    if has_smoke {
        light = vec4f(surrounding(point), 0.0);
        if any(look.sun > vec3f(0.0)) {
            light.a = depth_along(point, look.to_sun, NEAR_SHADE, way_out(point, look.to_sun), 1.15);
        }
    }
    // Mesa's software driver crashes if this loop is within a branch that no thread takes.
    for (var n = 0u; n < look.lamp_count; n++) {
        let lamp = look.lamps[n];
        if has_smoke {
            light += vec4f(from_lamp(lamp, point), 0.0);
        }
    }
    textureStore(light_out, cell, clamp(light, vec4f(0.0), vec4f(1e4)));
}
