// The emitters.

import package::volume::lib::rules::{corner_of, index_in, job, rules};
import package::volume::lib::fields::eddies_at;

// enum SourceShape
const SOURCE_SHAPE_SPHERE: u32 = 0;
const SOURCE_SHAPE_BOX: u32 = 1;
const SOURCE_SHAPE_MESH: u32 = 2;

struct Source {
    // From the grid to the space in which it is the unit sphere, or the cube around that.
    to_unit: mat4x4f,
    // The box around all that it touches in this frame.
    low: vec3f,
    shape: u32,
    high: vec3f,
    // Its least radius.
    radius: f32,
    // From where it is to where it was a frame ago, in its own space.
    trail: vec3f,
    flicker: f32,
    velocity: vec3f,
    // The share of the way to that velocity that the air goes in a step.
    grip: f32,
    // As in `smoke`.
    content: vec4f,
    color: vec4f,
    // Of a mesh: its range of the forms that are marked.
    marked: vec2u,
    // Sets it apart from the others in `eddies`.
    offset: f32,
}

@group(0) @binding(11) var<storage> sources: array<Source>;
// From space/mark.wgsl.
@group(0) @binding(12) var<storage> emitter_marks: array<u32>;

// Takes the lowest bit out of a set that has some, and returns its number.
fn take_source(bits: ptr<function, vec2u>) -> u32 {
    let left = *bits;
    let is_low = left.x != 0u;
    *bits = left & (left - vec2u(1u, u32(!is_low)));
    return select(32u + firstTrailingBit(left.y), firstTrailingBit(left.x), is_low);
}

fn mesh_cover(marked: vec2u, point: vec3f) -> f32 {
    var sum = 0.0;
    for (var n = 0; n < 8; n++) {
        let cell = clamp(vec3i(floor(point - 0.5)) + corner_of(n), vec3i(0), rules.cells - 1);
        let mark = emitter_marks[index_in(cell, rules.cells)];
        let parts = select(1.0 - fract(point - 0.5), fract(point - 0.5), corner_of(n) == vec3i(1));
        let is_own = (mark & 0xffffu) >= marked.x && (mark & 0xffffu) < marked.y;
        sum += select(0.0, parts.x * parts.y * parts.z * f32(mark >> 16u) / 255.0, is_own);
    }
    return sum;
}

// How far a source covers a point at any time of the step, and how strong it is there.
fn cover_of(number: u32, point: vec3f) -> vec2f {
    if any(point < sources[number].low) || any(point > sources[number].high) {
        return vec2f(0.0);
    }
    let source = sources[number];
    var spot = (source.to_unit * vec4f(point, 1.0)).xyz;
    let along = dot(spot, source.trail) / max(dot(source.trail, source.trail), 1e-9);
    spot -= source.trail * clamp(along, 1.0 - job.part.y, 1.0 - job.part.x);
    let noise = source.flicker * eddies_at(rules.flicker + source.offset + 0.17 * spot);
    var cover: f32;
    if source.shape == SOURCE_SHAPE_MESH {
        cover = mesh_cover(source.marked, point);
    } else {
        let is_box = source.shape == SOURCE_SHAPE_BOX;
        let far = select(length(spot), max(abs(spot.x), max(abs(spot.y), abs(spot.z))), is_box);
        cover = saturate((1.0 - far - 0.2 * max(noise.x + 0.5 * source.flicker, 0.0)) * source.radius + 0.5);
    }
    return vec2f(cover, cover * clamp(1.0 + 0.7 * noise.w, 0.0, 2.0));
}
