// Draws particles into the depth and thickness maps with atomics, by the exact meeting of each pixel's ray with a
// sphere or an ellipsoid. Reads the particles and the scene's depth. Writes the maps.
//
// A few threads share each particle. Those that cover many pixels are listed instead, and the `large` build shares
// them among whole workgroups. The method of the maps is van der Laan, Green and Sainz 2009, "Screen Space Fluid
// Rendering with Curvature Flow".

import package::liquid_renderer::lib::call::{GROUP_SIZE, call, position_of, thread_index};
import package::liquid_renderer::lib::grid::Ellipsoid;
import package::liquid_renderer::lib::maps::{ONE_PARTICLE, depth_place, thickness_place};
import package::liquid_renderer::lib::scene::scene_buffer_at;
import package::liquid_renderer::lib::view::{
    THICKNESS_ACCUMULATED, view, along, centre_of, heading, project, ray_at, span_at, to_buffer,
};

// Flags of a job. Maps of one size are drawn together.
const JOB_DEPTH: u32 = 1u;
const JOB_THICKNESS: u32 = 2u;
// Threads to a particle. They take neighbouring pixels, so their atomics fall in one line of the cache.
const LANES: u32 = 8u;
const LARGE_PIXELS: i32 = 4096;
// Workgroups of the `large` build, and how many of them share a particle.
const LARGE_GROUPS: u32 = 2048u;
const LARGE_SHARES: u32 = 8u;
// A smaller radius, in pixels, could fall between their centres.
const LEAST_RADIUS: f32 = 0.71;

@group(0) @binding(3) var<storage, read_write> maps: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> large: array<u32>;
@group(0) @binding(5) var<storage> ellipsoids: array<Ellipsoid>;

// A particle in the camera's space.
struct Blob {
    centre: vec3f,
    // Takes an offset from the centre to the unit sphere.
    @if(stretched) to_unit: mat3x3f,
    @if(!stretched) to_unit: f32,
    // The pixels that it may cover. `end` is past them.
    first: vec2i,
    end: vec2i,
    // What its centre adds to the thickness map.
    weight: f32,
    // Its nearest point, as the depth buffer would hold it.
    front: f32,
}

fn map_size() -> vec2u {
    return select(view.thickness_map, view.depth_map, (call.job & JOB_DEPTH) != 0u);
}

@if(stretched)
fn axes_of(packed: vec3u) -> mat3x3f {
    let a = unpack2x16float(packed.x);
    let b = unpack2x16float(packed.y);
    let c = unpack2x16float(packed.z);
    let turn = mat3x3f(view.to_view[0].xyz, view.to_view[1].xyz, view.to_view[2].xyz);
    return turn * mat3x3f(a.x, b.y, c.y, b.y, a.y, c.x, c.y, c.x, b.x);
}

fn blob_of(index: u32) -> Blob {
    @if(stretched) let position = vec4f(ellipsoids[index].centre, ellipsoids[index].present);
    @if(stretched) let axes = axes_of(ellipsoids[index].axes);
    @if(!stretched) let position = position_of(index);
    @if(!stretched) let axes = 1.0;

    var blob = Blob();
    blob.centre = (view.to_view * position).xyz;
    let depth = -blob.centre.z;
    if position.w == 0.0 || depth <= view.near {
        return blob;
    }
    let size = vec2f(map_size());
    let pixel = abs(span_at(depth)) / size;
    let radius = max(view.radius, LEAST_RADIUS * max(pixel.x, pixel.y));
    let nearest = depth - radius * length(vec3f(0.0, 0.0, 1.0) * axes);
    if nearest <= view.near {
        return blob;
    }
    let uv = project(blob.centre);
    let slope = ray_at(uv).zw;
    let reach = radius * vec2f(length(vec3f(1.0, 0.0, slope.x) * axes), length(vec3f(0.0, 1.0, slope.y) * axes));
    let half = reach / abs(span_at(nearest));
    blob.first = vec2i(clamp(ceil((uv - half) * size - 0.5), vec2f(0.0), size));
    blob.end = vec2i(clamp(floor((uv + half) * size + 0.5), vec2f(0.0), size));
    blob.weight = ONE_PARTICLE * view.radius * view.radius / (radius * radius);
    blob.front = to_buffer(nearest);
    @if(!stretched) {
        blob.to_unit = 1.0 / radius;
    }
    @if(stretched) {
        let adjugate = transpose(mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])));
        blob.to_unit = adjugate * (1.0 / (radius * dot(axes[0], cross(axes[1], axes[2]))));
    }
    return blob;
}

fn cover(blob: Blob, pixel: vec2i) {
    let uv = centre_of(pixel, map_size());
    let ray = ray_at(uv);
    // Measured from the centre's depth, which keeps a far particle's precision.
    let offset = blob.to_unit * (along(ray, -blob.centre.z) - blob.centre);
    let direction = blob.to_unit * heading(ray);
    let pace = inverseSqrt(dot(direction, direction));
    let past = dot(offset, direction) * pace;
    let inside = 1.0 - dot(offset, offset) + past * past;
    if inside <= 0.0 {
        return;
    }
    let chord = sqrt(inside);
    let middle = -blob.centre.z - past * pace;
    if (call.job & JOB_DEPTH) != 0u {
        atomicMax(&maps[depth_place(pixel)], ~bitcast<u32>(middle - chord * pace));
    }
    if (call.job & JOB_THICKNESS) == 0u {
        return;
    }
    if view.thickness_mode != THICKNESS_ACCUMULATED {
        atomicMax(&maps[thickness_place(pixel)], bitcast<u32>(middle + chord * pace));
    } else if blob.front > scene_buffer_at(uv) {
        atomicAdd(&maps[thickness_place(pixel)], u32(chord * blob.weight + 0.5));
    }
}

// Covers every `step`th pixel of a blob, from `start`.
fn draw(blob: Blob, start: vec2u, step: vec2u) {
    for (var y = blob.first.y + i32(start.y); y < blob.end.y; y += i32(step.y)) {
        for (var x = blob.first.x + i32(start.x); x < blob.end.x; x += i32(step.x)) {
            cover(blob, vec2i(x, y));
        }
    }
}

// Which of the maps' counters holds the length of this job's list.
fn counter() -> u32 {
    return call.job & JOB_DEPTH;
}

@if(!large)
@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id) / LANES;
    let lane = id.x % LANES;
    if index >= call.count {
        return;
    }
    let blob = blob_of(index);
    let size = blob.end - blob.first;
    if size.x * size.y <= LARGE_PIXELS {
        draw(blob, vec2u(lane, 0u), vec2u(LANES, 1u));
    } else if lane == 0u {
        large[atomicAdd(&maps[counter()], 1u)] = index;
    }
}

@if(large)
@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let width = 32u;
    let rows = GROUP_SIZE / width;
    let start = vec2u(thread % width, thread / width + rows * (group.x % LARGE_SHARES));
    let count = atomicLoad(&maps[counter()]);
    for (var entry = group.x / LARGE_SHARES; entry < count; entry += LARGE_GROUPS / LARGE_SHARES) {
        draw(blob_of(large[entry]), start, vec2u(width, rows * LARGE_SHARES));
    }
}
