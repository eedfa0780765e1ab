// Shades the surface: what is seen through it, refracted and absorbed, what it reflects, and the sun's highlight.
// Reads the surface and the scene's colour and depth. Writes linear colours, depths as the depth buffer holds them
// (0 where no liquid shows), and which tiles show any.

import package::liquid_renderer::lib::scene::{scene_buffer_at, scene_depth_at};
import package::liquid_renderer::lib::surface::{depth_at, normal_at, thickness_at};
import package::liquid_renderer::lib::view::{
    GROUP_HEIGHT, GROUP_WIDTH, TILE, view, along, centre_of, heading, project, ray_at, tile_counts, to_buffer,
};

// enum Show
// What is drawn where the liquid is.
const SHOW_LIQUID: u32 = 0;
const SHOW_DEPTH: u32 = 1;
const SHOW_THICKNESS: u32 = 2;
const SHOW_NORMALS: u32 = 3;

// enum Reflection
// What the liquid mirrors.
const REFLECTION_NOTHING: u32 = 0;
const REFLECTION_PANORAMA: u32 = 1;
const REFLECTION_CUBEMAP: u32 = 2;

// Water's index of refraction, and the share of light that it reflects head on.
const INDEX: f32 = 1.333;
const HEAD_ON: f32 = 0.02;
// The depth view is white at this many particle radii.
const WHITE_RADII: f32 = 200.0;

@group(0) @binding(4) var scene_color: texture_2d<f32>;
@group(0) @binding(5) var panorama: texture_2d<f32>;
@group(0) @binding(6) var cubemap: texture_cube<f32>;
@group(0) @binding(7) var bilinear: sampler;
@group(0) @binding(8) var color: texture_storage_2d<rgba16float, write>;
@group(0) @binding(9) var result: texture_storage_2d<r32float, write>;
@group(0) @binding(10) var<storage, read_write> tiles: array<u32>;

fn scene_at(uv: vec2f) -> vec4f {
    let seen = textureSampleLevel(scene_color, bilinear, uv, 0.0);
    return vec4f(seen.rgb / view.white, select(1.0, seen.a, view.has_alpha != 0u));
}

fn sky(direction: vec3f) -> vec3f {
    let towards = normalize((view.to_sky * vec4f(direction, 0.0)).xyz);
    var seen = vec3f(0.0);
    if view.reflection == REFLECTION_CUBEMAP {
        seen = textureSampleLevel(cubemap, bilinear, towards, 0.0).rgb;
    } else if view.reflection == REFLECTION_PANORAMA {
        let angles = vec2f(atan2(-towards.x, 1e-9 - towards.z), 2.0 * acos(clamp(towards.y, -1.0, 1.0)));
        seen = textureSampleLevel(panorama, bilinear, fract(angles / radians(360.01)), 0.0).rgb;
    }
    return seen * view.sky_tint;
}

// Where the refracted ray ends on the screen. The bend eases off where it would fetch something that stands in
// front of the liquid, or leave the picture.
fn refracted(uv: vec2f, point: vec3f, bent: vec3f) -> vec2f {
    var end = point + bent;
    end.z = min(end.z, -view.near);
    var shift = (project(end) - uv) * view.refraction;
    let room = select(uv, 1.0 - uv, shift > vec2f(0.0));
    shift *= inverseSqrt(1.0 + shift * shift / (room * room));
    // The colour is a blend of the pixels around.
    let blend = 0.5 / vec2f(view.screen);
    for (var attempt = 0; attempt < 4; attempt++) {
        if max(scene_buffer_at(uv + shift - blend), scene_buffer_at(uv + shift + blend)) < to_buffer(-point.z) {
            return uv + shift;
        }
        shift *= 0.5;
    }
    return uv;
}

fn liquid(uv: vec2f, depth: f32, thickness: f32) -> vec4f {
    let ray = ray_at(uv);
    let point = along(ray, depth);
    let sight = normalize(heading(ray));
    let normal = normal_at(uv, depth);
    let per_depth = length(heading(ray));

    let travel = min(thickness, (scene_depth_at(uv) - depth) * per_depth);
    let behind = scene_at(refracted(uv, point, refract(sight, normal, 1.0 / INDEX) * travel));
    var passed = exp(-view.absorption * thickness);
    var surface = view.sun_color * pow(max(dot(normal, normalize(view.sun_direction - sight)), 1e-6), view.specular_power);
    if view.reflection != REFLECTION_NOTHING {
        let grazing = pow(clamp(1.0 + dot(normal, sight), 1e-6, 1.0), 5.0);
        let fresnel = min(mix(HEAD_ON, 1.0, grazing), view.fresnel_clamp);
        passed *= 1.0 - fresnel;
        surface += fresnel * sky(reflect(sight, normal));
    }
    // The scene's colour has the fog in front of the liquid in it already, which the liquid must not tint.
    let clear = exp(-view.fog.w * length(point));
    let haze = view.fog.rgb * (1.0 - clear);
    // One alpha cannot tint what a transparent viewport is laid over. The liquid covers it as much as it dims the
    // darkest channel, and gives the others their share back, which is exact over white. Its own light covers too.
    let least = min(min(passed.r, passed.g), passed.b);
    let own = (surface + (1.0 - behind.a) * (passed - least)) * clear;
    let alpha = max(1.0 - (1.0 - behind.a) * least, min(max(max(own.r, own.g), own.b), 1.0));
    let through = max(behind.rgb - haze * behind.a, vec3f(0.0)) * mix(vec3f(least), passed, behind.a);
    let shaded = vec4f(through + own + haze * alpha, alpha);
    if thickness >= view.soft_thickness {
        return shaded;
    }
    return mix(scene_at(uv), shaded, smoothstep(0.0, view.soft_thickness, thickness));
}

fn shown(uv: vec2f, depth: f32, thickness: f32) -> vec4f {
    if view.show == SHOW_LIQUID {
        return liquid(uv, depth, thickness);
    }
    if view.show == SHOW_NORMALS {
        return vec4f(0.5 + 0.5 * normal_at(uv, depth), 1.0);
    }
    let grey = select(0.0, thickness, view.show == SHOW_THICKNESS)
        + select(0.0, depth / (WHITE_RADII * view.radius), view.show == SHOW_DEPTH);
    return vec4f(vec3f(grey), 1.0);
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.screen) {
        return;
    }
    let uv = centre_of(vec2i(id.xy), view.screen);
    let depth = depth_at(uv);
    var written = 0.0;
    if depth > 0.0 && to_buffer(depth) > scene_buffer_at(uv) {
        let thickness = thickness_at(uv);
        if thickness >= view.minimum_thickness {
            let seen = shown(uv, depth, thickness);
            textureStore(color, id.xy, vec4f(seen.rgb * view.white, seen.a));
            written = min(to_buffer(depth), 1.0);
            tiles[id.y / TILE * tile_counts().x + id.x / TILE] = 1u;
        }
    }
    textureStore(result, id.xy, vec4f(written));
}
