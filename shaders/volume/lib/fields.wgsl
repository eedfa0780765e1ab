// The fields that kernels read, and the way back along the flow.

import package::common::numbers::{hash, round_randomly};
import package::volume::lib::rules::{CLEAN_FLAME, HOTTEST, MAX_TRAVEL, is_within, job, rules, trilinear};

// The velocity at each cell's centre, and how fast it spins.
@group(0) @binding(4) var flow: texture_3d<f32>;
// On a finer grid: the smoke, the temperature, the fuel, and the rate at which the air expands.
@group(0) @binding(5) var smoke: texture_3d<f32>;
// The velocity of a solid cell, and 1.
@group(0) @binding(6) var solids: texture_3d<f32>;
// Noise that repeats: a flow without divergence, and one more number. Each has a variance of 1.
@group(0) @binding(7) var eddies: texture_3d<f32>;
@group(0) @binding(8) var repeating: sampler;
// What the emitters' colours take from white, times the last number, which follows the smoke.
@group(0) @binding(9) var tint: texture_3d<f32>;
// The light of fire, by its temperature.
@group(0) @binding(10) var fire: texture_2d<f32>;

fn read(field: texture_3d<f32>, point: vec3f) -> vec4f {
    return textureSampleLevel(field, trilinear, point * (1.0 / vec3f(rules.cells)), 0.0);
}

// Beyond the grid there is nothing.
fn read_within(field: texture_3d<f32>, point: vec3f) -> vec4f {
    return read(field, point) * f32(all(point >= vec3f(0.0)) && all(point <= vec3f(rules.cells)));
}

fn eddies_at(place: vec3f) -> vec4f {
    return textureSampleLevel(eddies, repeating, place, 0.0);
}

fn drifting(drift: vec4f, point: vec3f) -> vec3f {
    return eddies_at(drift.xyz + drift.w * point).xyz;
}

fn color_of(tinted: vec4f) -> vec3f {
    return 1.0 - saturate(tinted.rgb / max(tinted.a, 1e-4));
}

// The light that a texel of `smoke` gives, for each unit of optical depth that a smoke of 1 would have.
fn glow_of(content: vec4f) -> vec3f {
    let color = textureSampleLevel(fire, trilinear, vec2f(content.y / HOTTEST, 0.5), 0.0).rgb;
    return color * (content.x + CLEAN_FLAME);
}

fn solid_in(cell: vec3i) -> vec4f {
    if rules.has_solids != 0u && is_within(cell, rules.cells) {
        return textureLoad(solids, cell, 0);
    }
    return vec4f(0.0, 0.0, 0.0, f32(cell.y < 0 && rules.has_floor != 0u));
}

fn is_solid(cell: vec3i) -> bool {
    return solid_in(cell).w > 0.0;
}

// Where the air at a point was a step ago, by the midpoint rule and before the grid scrolled. It comes through no
// wall. `wisps` adds eddies that are too small for the flow, where that spins.
fn departure(point: vec3f, wisps: f32) -> vec3f {
    let shift = vec3f(job.shift);
    let here = read_within(flow, point + shift);
    var velocity = read_within(flow, point + shift - 0.5 * rules.dt * (here.xyz + rules.wind)).xyz + rules.wind;
    if wisps > 0.0 {
        velocity += wisps * here.w * drifting(rules.drifts[2], point);
    }
    var way = clamp(-rules.dt * velocity, vec3f(-MAX_TRAVEL), vec3f(MAX_TRAVEL));
    if rules.has_solids != 0u {
        let strides = ceil(length(way));
        for (var stride = 1.0; stride <= strides; stride += 1.0) {
            if is_solid(vec3i(floor(point + way * (stride / strides)))) {
                way *= (stride - 1.0) / strides;
                break;
            }
        }
    }
    var start = point + way;
    start.y = select(start.y, max(start.y, 0.0), rules.has_floor != 0u);
    return start + shift;
}

// A field at a point and one texel to each side of it.
struct Cross {
    centre: vec4f,
    // Along each axis: the mean slope, and the second difference.
    slopes: mat3x4f,
    bends: mat3x4f,
    least: vec4f,
    most: vec4f,
}

fn cross_at(field: texture_3d<f32>, point: vec3f, centre: vec4f, texel: f32) -> Cross {
    let reach = vec2f(texel, 0.0);
    let low = mat3x4f(read(field, point - reach.xyy), read(field, point - reach.yxy), read(field, point - reach.yyx));
    let high = mat3x4f(read(field, point + reach.xyy), read(field, point + reach.yxy), read(field, point + reach.yyx));
    return Cross(
        centre,
        0.5 * (high - low),
        high + low - 2.0 * mat3x4f(centre, centre, centre),
        min(min(min(low[0], low[1]), min(low[2], centre)), min(min(high[0], high[1]), high[2])),
        max(max(max(low[0], low[1]), max(low[2], centre)), max(max(high[0], high[1]), high[2])),
    );
}

// What linear filtering adds to a curved field at a place in texels. Without it, the filter is Catmull and Rom's
// along each axis, for 7 samples instead of 64.
fn blur_of(around: Cross, place: vec3f) -> vec4f {
    let t = fract(place - 0.5);
    return around.bends * (0.5 * t * (1.0 - t));
}

fn rounded(value: vec4f, texel: vec3i) -> vec4f {
    return round_randomly(value, hash(vec2i(texel.x + (texel.z << 10u), texel.y), job.step));
}
