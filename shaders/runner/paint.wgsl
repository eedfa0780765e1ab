// For the runners' tests: writes x + 10 y + 100 z to each texel.

@if(layers) @group(0) @binding(0) var result: texture_storage_2d_array<r32float, write>;
@if(!layers) @group(0) @binding(0) var result: texture_storage_3d<r32float, write>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let value = vec4f(f32(dot(id, vec3u(1u, 10u, 100u))));
    @if(layers) textureStore(result, id.xy, id.z, value);
    @if(!layers) textureStore(result, id, value);
}
