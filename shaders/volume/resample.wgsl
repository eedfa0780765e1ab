// Copies a field to a grid of another size.

import package::common::numbers::HALF_MAX;
import package::volume::lib::rules::trilinear;

struct Resampling {
    // From a place in the new texture to that in the old one, both from 0 to 1.
    scale: vec4f,
    offset: vec4f,
    gain: vec4f,
}

var<immediate> resampling: Resampling;
@group(0) @binding(20) var old_field: texture_3d<f32>;
@group(0) @binding(21) var new_field: texture_storage_3d<rgba16float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec3f(id) + 0.5) / vec3f(textureDimensions(new_field)) * resampling.scale.xyz + resampling.offset.xyz;
    let value = textureSampleLevel(old_field, trilinear, place, 0.0) * resampling.gain;
    textureStore(new_field, id, clamp(value, vec4f(-HALF_MAX), vec4f(HALF_MAX)) * f32(all(place == saturate(place))));
}
