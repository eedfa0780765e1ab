// Noise that moves, for turbulence, and noise in several sizes, for clouds.

import package::common::numbers::{hash, noise, perpendicular};

// Each octave is turned as well as shrunk, so that no lattice shows.
const NEXT_OCTAVE: mat2x2f = mat2x2f(1.68, 1.26, -1.26, 1.68);

// A corner's gradient. It turns 2 to 5 times, one way or the other, as `phase` goes from 0 to 1.
fn turning_gradient(corner: vec2i, phase: f32, seed: u32) -> vec2f {
    let bits = hash(corner, seed);
    let turns = f32(2u + (bits & 3u)) * select(1.0, -1.0, (bits & 4u) == 0u);
    let angle = 6.2831853 * fract(f32(bits >> 8u) / f32(1 << 24) + turns * phase);
    return vec2f(cos(angle), sin(angle));
}

// The slope of gradient noise whose gradients turn (Perlin and Neyret 2001).
fn flow_noise_slope(point: vec2f, phase: f32, seed: u32) -> vec2f {
    let corner = vec2i(floor(point));
    let t = fract(point);
    let a = turning_gradient(corner, phase, seed);
    let b = turning_gradient(corner + vec2i(1, 0), phase, seed);
    let c = turning_gradient(corner + vec2i(0, 1), phase, seed);
    let d = turning_gradient(corner + 1, phase, seed);
    let values = vec4f(dot(a, t), dot(b, t - vec2f(1.0, 0.0)), dot(c, t - vec2f(0.0, 1.0)), dot(d, t - 1.0));
    let blend = t * t * (3.0 - 2.0 * t);
    let rise = mix(values.yz - values.x, values.w - values.zy, blend.yx);
    return mix(mix(a, b, blend.x), mix(c, d, blend.x), blend.y) + 6.0 * t * (1.0 - t) * rise;
}

// A flow without divergence, of about unit speed, whose largest eddies are one unit across (Bridson, Hourihan and
// Nordenstam 2007). It repeats when `phase` has grown by 1. Octaves finer than `finest` are left out.
fn curl_noise(point: vec2f, phase: f32, seed: u32, finest: f32) -> vec2f {
    var slope = flow_noise_slope(point, phase, seed);
    var to_octave = NEXT_OCTAVE;
    var size = 1.0;
    for (var octave = 1u; octave < 3u; octave++) {
        size /= length(NEXT_OCTAVE[0]);
        let weight = size * sqrt(sqrt(size)) * saturate(size / finest - 1.0);
        slope += weight * flow_noise_slope(to_octave * point, phase * f32(octave + 1u), seed + octave) * to_octave;
        to_octave *= NEXT_OCTAVE;
    }
    return perpendicular(slope);
}

// From about -1 to 1, with a mean of 0: patches one unit across, with wisps at their edges.
fn cloud_noise(point: vec2f) -> f32 {
    var place = point + 0.35 * vec2f(noise(1.3 * point + 17.3), noise(1.3 * point.yx - 41.7));
    var sum = 0.0;
    var weight = 0.8;
    for (var octave = 0; octave < 4; octave++) {
        sum += weight * noise(place);
        place = NEXT_OCTAVE * place;
        weight *= 0.52;
    }
    return sum;
}
