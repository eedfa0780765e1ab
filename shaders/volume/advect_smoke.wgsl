// Moves the smoke, the temperature and the fuel along the flow, burns the fuel, and adds the emitters. Burning air
// swells, by a divergence that the pressure then gives it (Feldman, O'Brien and Arikan 2003).
//
// A workgroup takes one row of tiles of 4×4×4 voxels.

import package::volume::lib::rules::{BRICK, job, rules};
import package::volume::lib::bricks::{ACTIVE, Entry, bricks, entries, origin_of};
import package::volume::lib::fields::{blur_of, cross_at, departure, is_solid, read_within, rounded, smoke};
import package::volume::lib::sources::{cover_of, sources, take_source};

// Less than this is nothing.
const LEAST_CONTENT: f32 = 0.001;
// Fuel burns fully from this share above the ignition temperature on.
const IGNITION_RANGE: f32 = 0.3;
// How many times faster soot cools towards a cold neighbour than by itself.
const EXPOSURE: f32 = 8.0;
// Per second. Faster swelling would outrun the listed bricks.
const MOST_EXPANSION: f32 = 120.0;

@group(0) @binding(20) var smoke_out: texture_storage_3d<rgba16float, write>;

fn burnt(carried: vec3f, coldest: f32, hottest: f32) -> vec4f {
    var content = carried * rules.kept.xyz;
    // Soot gives its heat off where it is exposed, so a fireball gets a dark crust.
    content.y =
        mix(content.y, min(coldest, content.y), saturate(EXPOSURE * (1.0 - rules.kept.y) * min(content.x, 1.0)));
    if hottest > rules.ignition {
        let lit = min(hottest, (1.0 + IGNITION_RANGE) * rules.ignition);
        content.y += rules.spread * max(lit - content.y, 0.0) * saturate(8.0 * content.z);
    }
    let is_lit = saturate((content.y - rules.ignition) / max(IGNITION_RANGE * rules.ignition, 1e-3));
    let fuel = content.z * rules.burn * is_lit;
    content += fuel * vec3f(rules.burn_smoke, rules.burn_heat, -1.0);
    return vec4f(content, rules.burn_expansion * fuel / max(rules.dt, 1e-6));
}

fn advected(point: vec3f, voxel: f32, entry: Entry) -> vec4f {
    let start = departure(point, rules.wisps);
    let linear = read_within(smoke, start);
    var content = vec4f(0.0);
    if any(linear.xyz > vec3f(0.0)) {
        let around = cross_at(smoke, start, linear, voxel);
        let sharp = clamp(linear - blur_of(around, start / voxel), around.least, around.most);
        content = select(burnt(sharp.xyz, around.least.y, around.most.y), linear, rules.dt == 0.0);
    }
    for (var left = entry.sources; any(left != vec2u(0u));) {
        let number = take_source(&left);
        content = max(content, sources[number].content * cover_of(number, point).y);
    }
    return select(vec4f(0.0), min(content, vec4f(1e3, 1e3, 1e3, MOST_EXPANSION)), content > vec4f(LEAST_CONTENT));
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let entry = entries[group.x];
    let voxel = f32(BRICK) / f32(rules.fine_side);
    var texel = origin_of(entry) / BRICK * rules.fine_side + vec3i(thread) + 4 * vec3i(0, i32(group.y), i32(group.z));
    var is_filled = false;
    for (var tile = 0; tile < rules.fine_side; tile += 4) {
        let point = (vec3f(texel) + 0.5) * voxel;
        var content = vec4f(0.0);
        if entry.state == ACTIVE && all(point > rules.low) && all(point < rules.high) && !is_solid(vec3i(point)) {
            content = advected(point, voxel, entry);
        }
        is_filled = is_filled || any(content > vec4f(0.0));
        textureStore(smoke_out, texel, rounded(content, texel));
        texel.x += 4;
    }
    if is_filled {
        bricks[entry.brick].filled = job.step;
    }
}
