// Follows a ray through the volume for each texel of its patch of the maps, which is coarser than the picture.
// `volume.gdshader` then draws that patch among the transparent things. Depths are in metres in front of the eye.

import package::common::numbers::luminance;
import package::volume::lib::rules::{BRICK, CLEAN_FLAME, fade_at, index_in, rules};
import package::volume::lib::bricks::bricks;
import package::volume::lib::fields::{color_of, flow, glow_of, read, smoke, tint};
import package::volume::lib::look::{NEAR_SHADE, look, passing};

// Less light than this from behind ends a ray.
const OPAQUE: f32 = 0.004;

struct View {
    from_clip: mat4x4f,
    // From the eye's space.
    to_grid: mat4x4f,
    // With `shows_motion`, the colour is the velocity times this.
    to_motion: mat4x4f,
    screen: vec2f,
    // Its first texel, in a lattice that starts at the picture's corner.
    first: vec2f,
    texels: vec2u,
    // The pixels along a texel, and the cells between two samples.
    pixels: f32,
    stride: f32,
    // Of the box.
    farthest: f32,
    // Where this eye's part of `scene_depths` starts along x, or -1 if nothing stands in the way.
    depth_start: i32,
    // Whether glow needs an alpha to be seen.
    has_alpha: u32,
    shows_motion: u32,
}

@group(0) @binding(20) var<uniform> view: View;
@group(0) @binding(21) var light: texture_3d<f32>;
@group(0) @binding(22) var scene_depths: texture_2d<f32>;
// Row by row, the eight half floats of each texel that `paste.wgsl` describes.
@group(0) @binding(23) var<storage, read_write> marched: array<vec4u>;

// Where a texel's ray ends, and how far apart the scene's depths are in the pixels that will read it. Near an edge,
// every other texel takes the near side, so each pixel finds one that suits it.
fn scene_around(texel: vec2f) -> vec2f {
    if view.depth_start < 0 {
        return vec2f(view.farthest, 0.0);
    }
    var inner = vec2f(1e30, 0.0);
    var outer = inner;
    for (var n = 0; n < 16; n++) {
        let offset = 0.5 * vec2f(vec2i(n & 3, n >> 2u)) - 0.75;
        let pixel = vec2i(clamp((texel + 0.5 + offset) * view.pixels, vec2f(0.0), view.screen - 1.0));
        let depth = min(textureLoad(scene_depths, pixel + vec2i(view.depth_start, 0), 0).x, view.farthest);
        outer = vec2f(min(outer.x, depth), max(outer.y, depth));
        inner = select(inner, vec2f(min(inner.x, depth), max(inner.y, depth)), all(abs(offset) < vec2f(0.5)));
    }
    let is_edge = outer.y - outer.x > 3.0 * look.cell;
    let side = select(inner.x, inner.y, (i32(texel.x + texel.y) & 1) == 0);
    return vec2f(select(0.5 * (inner.x + inner.y), side, is_edge), f32(is_edge));
}

// Henyey and Greenstein's, with some light left for the way back. It is 1 on average.
fn phase_of(cosine: f32) -> f32 {
    let g = look.anisotropy;
    return mix(1.0, (1.0 - g * g) * pow(1.0 + g * g - 2.0 * g * cosine, -1.5), 0.5);
}

// The light that leaves a point, for each unit of optical depth that a smoke of 1 would have.
fn leaving(point: vec3f, content: vec4f, sun: vec3f) -> vec3f {
    if view.shows_motion != 0u {
        let motion = view.to_motion * vec4f(read(flow, point).xyz + rules.wind, 0.0);
        return (content.x + CLEAN_FLAME * content.y) * vec3f(motion.xy, 1.0);
    }
    let lit = read(light, point);
    let near = read(smoke, point + 0.6 * NEAR_SHADE * look.to_sun).x * fade_at(point);
    var albedo = look.albedo;
    if rules.has_tint != 0u {
        albedo *= color_of(read(tint, point));
    }
    let arriving = lit.rgb + sun * passing(lit.a + NEAR_SHADE * near * look.extinction * look.shadow);
    return content.x * albedo * arriving + look.glow * glow_of(content);
}

fn unprojected(clip: vec2f, depth: f32) -> vec3f {
    let point = view.from_clip * vec4f(clip, depth, 1.0);
    return point.xyz / point.w;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= view.texels) {
        return;
    }
    let texel = view.first + vec2f(id.xy);
    let clip = 2.0 * (texel + 0.5) * view.pixels / view.screen - 1.0;
    let near = unprojected(clip, 1.0);
    let ray = unprojected(clip, 0.01) - near;
    let slope = ray / -ray.z;
    // The ray is at `eye + depth * way` on the grid.
    let eye = (view.to_grid * vec4f(near + slope * near.z, 1.0)).xyz;
    let way = (view.to_grid * vec4f(slope, 0.0)).xyz;
    let per_cell = 1.0 / select(way, vec3f(1e-9), abs(way) < vec3f(1e-9));
    let nears = min((rules.low - eye) * per_cell, (rules.high - eye) * per_cell);
    let fars = max((rules.low - eye) * per_cell, (rules.high - eye) * per_cell);
    let scene = scene_around(texel);
    let start = max(max(nears.x, nears.y), max(nears.z, -near.z));
    let end = min(min(fars.x, fars.y), min(fars.z, scene.x));

    // Each sample stands for a stretch of the ray. Neighbours take theirs at different places in that, by Jimenez's
    // interleaved gradients, which hides the stretches and stands still.
    let stride = view.stride / length(way);
    let jitter = fract(52.982918 * fract(dot(texel, vec2f(0.06711056, 0.00583715))));
    let stretches = min(ceil((end - start) / stride), 4096.0);
    let extinction = look.extinction / look.cell * length(slope);
    let sun = look.sun * phase_of(dot(normalize(way), look.to_sun));
    var color = vec3f(0.0);
    var passed = 1.0;
    var mean = vec2f(0.0);
    for (var n = 0.0; n < stretches && passed > OPAQUE; n += 1.0) {
        let stretch = min(stride, end - start - n * stride);
        let depth = start + n * stride + jitter * stretch;
        let point = eye + depth * way;
        let brick = clamp(vec3i(point) >> vec3u(3u), vec3i(0), rules.bricks - 1);
        if bricks[index_in(brick, rules.bricks)].filled != look.step {
            let exits = (vec3f(BRICK * (brick + vec3i(per_cell > vec3f(0.0)))) - point) * per_cell;
            n += max(floor(min(exits.x, min(exits.y, exits.z)) / stride), 0.0);
            continue;
        }
        let content = read(smoke, point);
        if content.x + content.y > 0.0 {
            let reach = extinction * stretch * fade_at(point);
            let own = max(content.x * reach, 1e-3);
            let added = leaving(point, content, sun) * (passed * reach * (1.0 - exp(-own)) / own);
            let taken = passed * (1.0 - exp(-content.x * reach));
            color += added;
            passed -= taken;
            mean += vec2f(depth, 1.0) * (taken + abs(luminance(added)));
        }
    }
    var alpha = saturate((1.0 - passed) / (1.0 - OPAQUE));
    if view.has_alpha != 0u {
        alpha = max(alpha, saturate(max(color.r, max(color.g, color.b))));
    }
    color = min(color, vec3f(1e4));
    let depths = min(vec4f(mean / max(mean.y, 1.0), scene), vec4f(6e4));
    marched[id.x + id.y * view.texels.x] = vec4u(
        pack2x16float(color.rg), pack2x16float(vec2f(color.b, alpha)),
        pack2x16float(depths.xy), pack2x16float(depths.zw),
    );
}
