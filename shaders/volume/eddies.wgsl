// Writes the noise that stirs a volume: a sum of waves that repeat, each across its own direction, so that it has no
// divergence (Kraichnan 1970).

import package::common::numbers::hash;

const EDDIES_SIDE: u32 = 32;
// About so many eddies lie along it.
const EDDIES_ACROSS: f32 = 8.0;
const WAVES: i32 = 96;

@group(0) @binding(0) var eddies_out: texture_storage_3d<rgba16float, write>;

fn random_of(wave: i32, part: i32) -> vec4f {
    return unpack4x8snorm(hash(vec2i(wave, part), 1u));
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var sum = vec4f(0.0);
    for (var wave = 0; wave < WAVES; wave++) {
        let first = random_of(wave, 0);
        let second = random_of(wave, 1);
        let number = round(normalize(first.xyz) * (0.5 * EDDIES_ACROSS + 1.5 * first.w));
        let angle = radians(360.0) * (dot(number, vec3f(id)) / f32(EDDIES_SIDE) + second.w);
        sum += vec4f(sqrt(3.0) * normalize(cross(number, second.xyz)) * sin(angle), cos(angle));
    }
    textureStore(eddies_out, id, sum * sqrt(2.0 / f32(WAVES)));
}
