// Turns one of the maps into a picture of floats, at the size at which it is smoothed.
// Reads the maps and the scene's depth. Writes depths, 0 where there is no liquid; or, in the `thickness` build,
// thicknesses, negative where the scene hides the liquid.

import package::liquid_renderer::lib::maps::{ONE_PARTICLE, depth_place, thickness_place};
import package::liquid_renderer::lib::scene::scene_depth_at;
import package::liquid_renderer::lib::view::{
    GROUP_HEIGHT, GROUP_WIDTH, THICKNESS_GEOMETRIC, view, centre_of, heading, pixel_at, ray_at,
};

@group(0) @binding(3) var<storage> maps: array<u32>;
@group(0) @binding(4) var result: texture_storage_2d<r32float, write>;

fn depth_at(uv: vec2f) -> f32 {
    let bits = maps[depth_place(pixel_at(uv, view.depth_map))];
    return select(bitcast<f32>(~bits), 0.0, bits == 0u);
}

fn thickness_at(uv: vec2f) -> f32 {
    let near = depth_at(uv);
    if near == 0.0 {
        return 0.0;
    }
    let scene = scene_depth_at(uv);
    if scene < near {
        return -1.0;
    }
    let bits = maps[thickness_place(pixel_at(uv, view.thickness_map))];
    if view.thickness_mode == THICKNESS_GEOMETRIC {
        return max(min(bitcast<f32>(bits), scene) - near, 0.0) * length(heading(ray_at(uv)));
    }
    return f32(bits) / ONE_PARTICLE * view.thickness_per_particle;
}

fn value_at(uv: vec2f) -> f32 {
    @if(thickness) return thickness_at(uv);
    @if(!thickness) return depth_at(uv);
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) {
        return;
    }
    let uv = centre_of(vec2i(id.xy), size);
    @if(thickness) let map = view.thickness_map;
    @if(!thickness) let map = view.depth_map;
    var value = 0.0;
    if all(size == map) {
        value = value_at(uv);
    } else {
        // The centre may be a corner of the map's pixels, where one sample would shift the picture.
        let nudge = 0.25 / vec2f(map);
        let pair = vec2f(value_at(uv - nudge), value_at(uv + nudge));
        let alike = min(pair.x, pair.y) > 0.0 && abs(pair.x - pair.y) < view.radius;
        value = select(max(pair.x, pair.y), 0.5 * (pair.x + pair.y), alike);
    }
    textureStore(result, id.xy, vec4f(value));
}
