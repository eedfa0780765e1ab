// For the runners' tests: samples a texture of each dimension, and the flat one beyond its right edge.

@group(0) @binding(0) var flat: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<f32>;
@group(0) @binding(2) var volume: texture_3d<f32>;
@group(0) @binding(3) var cube: texture_cube<f32>;
@group(0) @binding(4) var bilinear: sampler;
@group(0) @binding(5) var<storage, read_write> samples: array<vec4f>;

@compute @workgroup_size(1)
fn main() {
    samples[0] = textureSampleLevel(flat, bilinear, vec2f(1.25, 0.5), 0.0);
    samples[1] = textureSampleLevel(layers, bilinear, vec2f(0.5), 0, 0.0);
    samples[2] = textureSampleLevel(volume, bilinear, vec3f(0.5), 0.0);
    samples[3] = textureSampleLevel(cube, bilinear, vec3f(0.0, 0.0, -1.0), 0.0);
}
