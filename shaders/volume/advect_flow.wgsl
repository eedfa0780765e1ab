// Moves the velocity on the faces along the flow, and adds buoyancy, vorticity confinement (Fedkiw, Stam and Jensen
// 2001), turbulence, forces, emitters and walls.

import package::common::numbers::HALF_MAX;
import package::space::lib::forces::push_at;
import package::volume::lib::rules::{MAX_TRAVEL, X, Y, Z, rules};
import package::volume::lib::bricks::{ACTIVE, Entry, entries, thread_cell};
import package::volume::lib::fields::{
    Cross, blur_of, cross_at, departure, drifting, read_within, rounded, smoke, solid_in,
};
import package::volume::lib::sources::{cover_of, sources, take_source};

// On each cell's low faces, and how fast it spins.
@group(0) @binding(20) var velocity: texture_3d<f32>;
@group(0) @binding(21) var moved_out: texture_storage_3d<rgba16float, write>;

// Of the face on the low side along `axis`, whose air came a slightly different way than the centre's.
fn carried(start: vec3f, around: Cross, slope: vec4f, axis: vec3f) -> f32 {
    let place = start + clamp(0.5 * rules.dt * slope.xyz, vec3f(-0.5), vec3f(0.5));
    return dot((read_within(velocity, place) - blur_of(around, place)).xyz, axis);
}

// A wall beside the flow is only half a cell away. This adds what a parabola through it and two cells would.
fn wall_drag(cell: vec3i, axis: vec3i, own: vec3f, bend: vec4f) -> vec3f {
    let walls = solid_in(cell - axis) + solid_in(cell + axis);
    let slip = walls.xyz - walls.w * (own + rules.wind);
    return (4.0 * slip + walls.w * bend.xyz) / 3.0 * vec3f(1 - axis);
}

fn advected(cell: vec3i, entry: Entry) -> vec4f {
    let point = vec3f(cell) + 0.5;
    let start = departure(point, 0.0);
    let around = cross_at(velocity, start, read_within(velocity, start), 1.0);
    let slopes = around.slopes;
    var own = rules.kept.w * vec3f(
        carried(start, around, slopes[0], vec3f(X)),
        carried(start, around, slopes[1], vec3f(Y)),
        carried(start, around, slopes[2], vec3f(Z)),
    );
    if rules.viscosity > 0.0 {
        let drag = wall_drag(cell, X, own, around.bends[0]) + wall_drag(cell, Y, own, around.bends[1])
            + wall_drag(cell, Z, own, around.bends[2]);
        own += rules.viscosity * ((around.bends * vec3f(1.0)).xyz + drag);
    }

    let curl = vec3f(slopes[1].z - slopes[2].y, slopes[2].x - slopes[0].z, slopes[0].y - slopes[1].x);
    let content = read_within(smoke, start);
    // Clear air is not stirred up, or it would never come to rest.
    let presence = saturate(8.0 * (content.x + content.y + content.z));
    var push =
        rules.lift * content.y + rules.weight * content.x + push_at(rules.forces, point, rules.phase, rules.seed);
    if presence > 0.0 {
        let inwards = vec3f(slopes[0].w, slopes[1].w, slopes[2].w);
        push += presence * rules.vorticity * cross(inwards / (length(inwards) + 0.05 * length(curl) + 1e-4), curl);
        push += presence * rules.turbulence
            * (drifting(rules.drifts[0], point) + 0.8 * drifting(rules.drifts[1], point));
    }
    own += rules.dt * push;
    for (var left = entry.sources; any(left != vec2u(0u));) {
        let number = take_source(&left);
        if sources[number].grip > 0.0 {
            let cover = cover_of(number, point);
            let wanted = sources[number].velocity * mix(1.0, cover.y / max(cover.x, 1e-4), 0.5) - rules.wind;
            own = mix(own, wanted, cover.x * sources[number].grip);
        }
    }
    return vec4f(own, length(curl));
}

@compute @workgroup_size(8, 8, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let entry = entries[group.x];
    let cell = thread_cell(entry, group, thread);
    var result = vec4f(0.0);
    if entry.state == ACTIVE {
        let solid = solid_in(cell);
        result = vec4f(solid.xyz - rules.wind, 0.0);
        if solid.w == 0.0 {
            let before = mat3x4f(solid_in(cell - X), solid_in(cell - Y), solid_in(cell - Z));
            let is_wall = vec3f(before[0].w, before[1].w, before[2].w) > vec3f(0.0);
            result = advected(cell, entry);
            let walls = vec3f(before[0].x, before[1].y, before[2].z) - rules.wind;
            result = vec4f(select(result.xyz, walls, is_wall), result.w);
        }
    }
    let most = min(MAX_TRAVEL / max(rules.dt, 1e-4), 0.1 * HALF_MAX);
    textureStore(moved_out, cell, rounded(vec4f(clamp(result.xyz, vec3f(-most), vec3f(most)), result.w), cell));
}
