// Makes one sample a pixel of the multisampled scene, with any liquid that is drawn in it already.
// Writes the mean colour and the farthest depth, so that liquid is shaded wherever any sample can show it.

import package::liquid_renderer::lib::view::{GROUP_HEIGHT, GROUP_WIDTH};
import package::liquid_renderer::lib::call::call;

@group(0) @binding(0) var color_samples: texture_multisampled_2d<f32>;
@group(0) @binding(1) var depth_samples: texture_multisampled_2d<f32>;
@group(0) @binding(3) var color: texture_storage_2d<rgba16float, write>;
@group(0) @binding(4) var result: texture_storage_2d<r32float, write>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) {
        return;
    }
    var sum = vec4f(0.0);
    var farthest = 1.0;
    for (var index = 0; index < i32(call.count); index++) {
        sum += textureLoad(color_samples, id.xy, index);
        farthest = min(farthest, textureLoad(depth_samples, id.xy, index).x);
    }
    textureStore(color, id.xy, sum / f32(call.count));
    textureStore(result, id.xy, vec4f(farthest));
}
