// Shades the surface: what is seen through it, refracted and absorbed, what it reflects, and the sun's highlight.
// Reads the surface and the scene's colour and depth. Writes linear colours, depths as the depth buffer holds them
// (0 where no liquid shows), and which tiles show any.
//
// The `lit` build also writes the maps that `lit.gdshader` has the engine light. The `solver` build adds what only the
// solver knows: colours, foam, and a camera under water.

import package::liquid_renderer::lib::maps::FROTH_SCALE;
import package::liquid_renderer::lib::scene::{scene_buffer_at, scene_depth_at};
import package::liquid_renderer::lib::solver::{dye_at, exit_of, fill_at, on_grid};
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
// Without a sky to ask, a body is lit by this much from all round.
const AMBIENT: f32 = 0.3;
// The pictures in `lit_words`, one under another. A row with the view's stamp follows.
const LIT_BANDS: u32 = 4u;

@group(0) @binding(4) var scene_color: texture_2d<f32>;
@group(0) @binding(5) var panorama: texture_2d<f32>;
@group(0) @binding(6) var cubemap: texture_cube<f32>;
@group(0) @binding(7) var bilinear: sampler;
@group(0) @binding(8) var color: texture_storage_2d<rgba16float, write>;
@group(0) @binding(9) var result: texture_storage_2d<r32float, write>;
@group(0) @binding(10) var<storage, read_write> tiles: array<u32>;
@group(0) @binding(11) var lit_colors: texture_storage_2d<rgba16float, write>;
@group(0) @binding(12) var lit_words: texture_storage_2d<r32float, write>;
@group(0) @binding(15) var<storage> froth: array<vec2u>;

// The liquid that a pixel shows. Without any, its depth is 0.
struct Spot {
    depth: f32,
    thickness: f32,
    normal: vec3f,
    color: vec3f,
    foam: f32,
    // 1 at a surface that is seen from the air, and 0 for spray and under water.
    gloss: f32,
    behind: vec4f,
}

// A spot's light, but for its reflections and the light that falls on it.
struct Body {
    passed: vec3f,
    albedo: vec3f,
    glow: vec3f,
}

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

fn surface_spot(uv: vec2f) -> Spot {
    let depth = depth_at(uv);
    if depth <= 0.0 || to_buffer(depth) <= scene_buffer_at(uv) {
        return Spot();
    }
    let thickness = thickness_at(uv);
    if thickness < view.minimum_thickness {
        return Spot();
    }
    let ray = ray_at(uv);
    let sight = normalize(heading(ray));
    let normal = normal_at(uv, depth);
    let travel = min(thickness, (scene_depth_at(uv) - depth) * length(heading(ray)));
    let behind = scene_at(refracted(uv, along(ray, depth), refract(sight, normal, 1.0 / INDEX) * travel));
    return Spot(depth, thickness, normal, view.liquid_color, 0.0, 1.0, behind);
}

// From below, the surface bends what is above it, and at a flat angle mirrors the depths.
fn sunken_spot(uv: vec2f) -> Spot {
    let ray = ray_at(uv);
    let sight = normalize(heading(ray));
    let exit = exit_of(ray, 0.995 * scene_depth_at(uv));
    let thickness = (exit.depth - view.near) * length(heading(ray));
    var spot = Spot(max(exit.depth, 1.01 * view.near), thickness, -sight, view.liquid_color, 0.0, 0.0, scene_at(uv));
    if any(exit.normal != vec3f(0.0)) {
        let bend = 0.25 * thickness * (sight * dot(sight, exit.normal) - exit.normal);
        spot.behind = scene_at(refracted(uv, along(ray, exit.depth), bend));
        spot.thickness += 2.0 * thickness * (1.0 - smoothstep(0.5, 0.72, -dot(sight, exit.normal)));
    }
    return spot;
}

fn solver_spot(pixel: vec2u, uv: vec2f) -> Spot {
    let ray = ray_at(uv);
    var spot = Spot();
    var inside = along(ray, view.near);
    if fill_at(on_grid(inside)) > 0.5 {
        spot = sunken_spot(uv);
    } else {
        spot = surface_spot(uv);
        inside = along(ray, spot.depth) - view.radius * spot.normal;
    }
    if spot.depth > 0.0 {
        let dye = dye_at(inside);
        spot.color = dye.rgb + spot.color * (1.0 - dye.a);
    }
    let words = froth[pixel.y * view.screen.x + pixel.x];
    let foam = view.foam_color.a * (1.0 - exp(-0.9 * f32(words.x) / FROTH_SCALE));
    if spot.depth == 0.0 && foam > 0.02 {
        spot = Spot(bitcast<f32>(~words.y), 0.0, normalize(vec3f(0.0, 1.0, 1.0)), spot.color, 0.0, 0.0, scene_at(uv));
    }
    spot.foam = foam;
    return spot;
}

fn fresnel_of(uv: vec2f, spot: Spot) -> f32 {
    let grazing = pow(clamp(1.0 + dot(spot.normal, normalize(heading(ray_at(uv)))), 1e-6, 1.0), 5.0);
    return spot.gloss * (1.0 - spot.foam) * min(mix(HEAD_ON, 1.0, grazing), view.fresnel_clamp);
}

fn body_of(spot: Spot) -> Body {
    let linear = select(pow((spot.color + 0.055) / 1.055, vec3f(2.4)), spot.color / 12.92, spot.color < vec3f(0.04045));
    let scattered = select(view.body.x, 0.0, spot.thickness == 0.0 && spot.gloss == 0.0);
    let passed = exp(-view.density * (1.0 - spot.color) * spot.thickness) * (1.0 - scattered);
    // Its thick middle glows more than its edges, which have cooled.
    let heat = view.body.z * smoothstep(0.0, 6.0 * view.radius, spot.thickness)
        * mix(0.15, 1.0, spot.normal.z * spot.normal.z);
    let clear = 1.0 - spot.foam;
    return Body(passed * clear, mix(linear * scattered, view.foam_color.rgb, spot.foam), linear * heat * clear);
}

// The share of the light from a point that the fog lets through.
fn clearness(point: vec3f) -> f32 {
    let ramp = view.depth_fog;
    let far = 1.0 - ramp.w * pow(max(smoothstep(ramp.x, max(ramp.y, ramp.x + 1e-4), length(point)), 1e-9), ramp.z);
    return saturate(min(exp(-view.fog.w * length(point)) * far,
        exp(min(dot(view.height_fog, vec4f(point, 1.0)), 0.0))));
}

fn liquid(uv: vec2f, spot: Spot) -> vec4f {
    let sight = normalize(heading(ray_at(uv)));
    let normal = spot.normal;
    let behind = spot.behind;
    let body = body_of(spot);
    var passed = body.passed;
    let highlight = pow(max(dot(normal, normalize(view.sun_direction - sight)), 1e-6), view.specular_power);
    var surface = view.sun_color * (highlight * spot.gloss + body.albedo * saturate(dot(normal, view.sun_direction)));
    surface += body.glow + AMBIENT * body.albedo;
    if view.reflection != REFLECTION_NOTHING {
        passed *= 1.0 - fresnel_of(uv, spot);
        surface += fresnel_of(uv, spot) * sky(reflect(sight, normal));
    }
    // The scene's colour has the fog in front of the liquid in it already, which the liquid must not tint.
    let clear = clearness(along(ray_at(uv), spot.depth));
    let haze = view.fog.rgb * (1.0 - clear);
    // One alpha cannot tint what a transparent viewport is laid over. The liquid covers it as much as it dims the
    // darkest channel, and gives the others their share back, which is exact over white. Its own light covers too.
    let least = min(min(passed.r, passed.g), passed.b);
    let own = (surface + (1.0 - behind.a) * (passed - least)) * clear;
    let alpha = max(1.0 - (1.0 - behind.a) * least, min(max(max(own.r, own.g), own.b), 1.0));
    let through = max(behind.rgb - haze * behind.a, vec3f(0.0)) * mix(vec3f(least), passed, behind.a);
    let shaded = vec4f(through + own + haze * alpha, alpha);
    if spot.thickness >= view.soft_thickness {
        return shaded;
    }
    return mix(scene_at(uv), shaded, smoothstep(0.0, view.soft_thickness, spot.thickness));
}

fn shown(uv: vec2f, spot: Spot) -> vec4f {
    if view.show == SHOW_LIQUID {
        return liquid(uv, spot);
    }
    if view.show == SHOW_NORMALS {
        return vec4f(0.5 + 0.5 * spot.normal, 1.0);
    }
    let grey = select(0.0, spot.thickness, view.show == SHOW_THICKNESS)
        + select(0.0, spot.depth / (WHITE_RADII * view.radius), view.show == SHOW_DEPTH);
    return vec4f(vec3f(grey), 1.0);
}

// A float holds 24 bits exactly.
fn packed(bytes: vec3f) -> f32 {
    return dot(round(255.0 * saturate(bytes)), vec3f(1.0, 256.0, 65536.0));
}

fn store_word(pixel: vec2u, band: u32, word: f32) {
    let rows = textureDimensions(lit_colors).y;
    textureStore(lit_words, pixel + vec2u(u32(view.map_start), band * rows), vec4f(word));
}

fn store_for_lighting(pixel: vec2u, uv: vec2f, spot: Spot) {
    if pixel.y == 0u && pixel.x < 4u {
        store_word(pixel, LIT_BANDS, dot(view.stamp, vec4f(vec4u(0u, 1u, 2u, 3u) == pixel.xxxx)));
    }
    if spot.depth > 0.0 || view.is_first != 0u {
        store_word(pixel, 0u, spot.depth);
    }
    if spot.depth > 0.0 {
        let body = body_of(spot);
        let firm =
            select(1.0, smoothstep(0.0, view.soft_thickness, spot.thickness), spot.thickness < view.soft_thickness);
        let passed = mix(vec3f(1.0), body.passed * (1.0 - fresnel_of(uv, spot)), firm);
        let least = min(min(passed.r, passed.g), passed.b);
        let alpha = max(1.0 - (1.0 - spot.behind.a) * least, 0.05);
        let light = spot.behind.rgb * passed + (1.0 - spot.behind.a) * (passed - least) + firm * body.glow;
        textureStore(lit_colors, pixel + vec2u(u32(view.map_start), 0u), vec4f(light / alpha, alpha));
        // The normal faces the camera, so its stereographic projection is short.
        let flat = saturate(0.5 + 0.25 * spot.normal.xy / (1.0 + max(spot.normal.z, -0.5)));
        store_word(pixel, 1u, dot(round(4095.0 * flat), vec2f(1.0, 4096.0)));
        store_word(pixel, 2u, packed(sqrt(firm * body.albedo)));
        store_word(pixel, 3u, packed(vec3f(mix(view.body.y, 0.7, spot.foam), firm * spot.gloss, 0.0)));
    }
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.screen) {
        return;
    }
    let uv = centre_of(vec2i(id.xy), view.screen);
    @if(solver) let spot = solver_spot(id.xy, uv);
    @if(!solver) let spot = surface_spot(uv);
    var written = 0.0;
    if spot.depth > 0.0 {
        let seen = shown(uv, spot);
        textureStore(color, id.xy, vec4f(seen.rgb * view.white, seen.a));
        written = min(to_buffer(spot.depth), 1.0);
        tiles[id.y / TILE * tile_counts().x + id.x / TILE] = 1u;
    }
    textureStore(result, id.xy, vec4f(written));
    @if(lit) if view.map_start >= 0 {
        store_for_lighting(id.xy, uv, spot);
    }
}
