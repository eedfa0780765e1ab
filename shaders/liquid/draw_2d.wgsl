// Paints the two pictures that a 2D liquid's material draws. The job SPLAT first adds each bit of foam to `froth`.
//
// Calm liquid is drawn from the grid, whose surface the pressure has levelled. Particles add drops and sheets to that.

import package::liquid::lib::rules::{THREADS, centre_of, job, rules, thread_cell};
import package::liquid::lib::planes::{PLANE_FLOW, PLANE_PUSH, PLANE_STATE};
import package::liquid::lib::fields::{fields, place_of, plane_at};
import package::liquid::lib::particles::{Foam, RANGE_COLOR, foams, particles, particles_in, range_of, ranges};

const JOB_SPLAT: u32 = 1;
// The radius of a particle's blob, and its height, against a surface at a half.
const BLOB_RADIUS: f32 = 1.05;
const BLOB_HEIGHT: f32 = 0.66;
// In metres per second: the speed from which particles show in full beside deep liquid.
const SHOWN_SPEED: f32 = 1.2;
// In metres: the depth that counts as 1.
const DEPTH_RANGE: f32 = 2.0;
const FROTH_SCALE: f32 = 256.0;

// The straight colour and the opacity.
@group(0) @binding(12) var colors: texture_storage_2d<rgba16float, write>;
// The fill; the share that is free of solids; the depth, from 0 to 1; and the foam.
@group(0) @binding(13) var surface: texture_storage_2d<rgba16float, write>;
@group(0) @binding(14) var<storage, read_write> froth: array<atomic<u32>>;

// Texels a cell.
fn detail() -> f32 {
    return f32(job.number);
}

fn splat(foam: Foam) {
    let size = vec2i(textureDimensions(surface));
    let centre = (foam.position.xy - 1.0) * detail();
    let radius = (0.12 + 0.45 * foam.size * foam.size * foam.size) * detail() + 0.5;
    for (var y = max(i32(centre.y - radius), 0); y <= min(i32(centre.y + radius), size.y - 1); y++) {
        for (var x = max(i32(centre.x - radius), 0); x <= min(i32(centre.x + radius), size.x - 1); x++) {
            let cover = saturate(radius - distance(vec2f(vec2i(x, y)) + 0.5, centre)) * saturate(2.0 * foam.life);
            atomicAdd(&froth[y * size.x + x], u32(FROTH_SCALE * cover));
        }
    }
}

fn paint(texel: vec2i) {
    let point = vec3f((vec2f(texel) + 0.5) / detail() + 1.0, 0.0);
    let cell = vec3i(point);
    // Quadratic B-splines over the nine cells around.
    var fill = 0.0;
    var least = 1.0;
    var most = 0.0;
    var color = vec4f(0.0);
    var depth = 0.0;
    var weights = 1e-9;
    for (var n = 0; n < 9; n++) {
        let near = cell + vec3i(n % 3 - 1, n / 3 - 1, 0);
        let far = abs(centre_of(near) - point).xy;
        let spline = select(0.5 * (1.5 - far) * (1.5 - far), 0.75 - far * far, far < vec2f(0.5));
        let there = min(fields[place_of(PLANE_FLOW, near)].w, 1.0);
        fill += spline.x * spline.y * there;
        least = min(least, there);
        most = max(most, there);
        let range = particles_in(near);
        let weight = (spline.x * spline.y + 1e-4) * f32(range.y - range.x);
        color += weight * unpack4x8unorm(atomicLoad(&ranges[range_of(RANGE_COLOR, near)]));
        depth += weight * fields[place_of(PLANE_PUSH, near)].z;
        weights += weight;
    }
    if weights > 1e-6 && least < 0.75 {
        var blobs = 0.0;
        for (var n = 0; n < 9; n++) {
            let range = particles_in(cell + vec3i(n % 3 - 1, n / 3 - 1, 0));
            for (var index = range.x; index < min(range.y, range.x + 16u); index++) {
                let way = (particles[index].position - point) / BLOB_RADIUS;
                let bump = max(1.0 - dot(way, way), 0.0);
                let shown = saturate(length(particles[index].velocity) / (SHOWN_SPEED * rules.metre));
                blobs += bump * bump * bump * max(shown, 1.0 - smoothstep(0.45, 0.7, most));
            }
        }
        fill = max(fill, min(BLOB_HEIGHT * blobs, 1.0));
    }
    let index = texel.y * i32(textureDimensions(surface).x) + texel.x;
    let foam = f32(atomicExchange(&froth[index], 0u)) / FROTH_SCALE;
    depth = saturate(depth / (weights * DEPTH_RANGE * rules.metre));
    textureStore(colors, texel, color / weights);
    textureStore(surface, texel, vec4f(fill, plane_at(PLANE_STATE, point).y, depth, foam));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x * THREADS + thread;
    let texel = thread_cell(group, thread).xy;
    if job.kind == JOB_SPLAT {
        if index < rules.foam_capacity && foams[index].life > 0.0 {
            splat(foams[index]);
        }
    } else if all(texel < vec2i(textureDimensions(surface))) {
        paint(texel);
    }
}
