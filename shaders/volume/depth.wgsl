// Writes how far the scene is in front of an eye, in metres. Of a pixel's samples it takes the farthest.

struct Depths {
    from_clip: mat4x4f,
    screen: vec2u,
    // Where this eye's part of the map starts along x.
    start: u32,
    samples: i32,
}

var<immediate> depths: Depths;
@if(multisampled)
@group(0) @binding(0) var depth_buffer: texture_multisampled_2d<f32>;
@if(!multisampled)
@group(0) @binding(0) var depth_buffer: texture_2d<f32>;
@group(0) @binding(1) var scene_depths_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= depths.screen) {
        return;
    }
    var farthest = 1.0;
    for (var index = 0; index < depths.samples; index++) {
        farthest = min(farthest, textureLoad(depth_buffer, id.xy, index).x);
    }
    let point = depths.from_clip * vec4f(2.0 * (vec2f(id.xy) + 0.5) / vec2f(depths.screen) - 1.0, farthest, 1.0);
    textureStore(scene_depths_out, id.xy + vec2u(depths.start, 0u), vec4f(-point.z / max(point.w, 1e-9)));
}
