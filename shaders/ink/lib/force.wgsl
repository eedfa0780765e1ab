// Force fields.
//
// A pressure solve cancels any force that is a gradient, such as a radial one. Those modes ask for
// the divergence of the flow that they want instead.

import package::ink::lib::input::{
    FORCE_DIRECTION, FORCE_PATH, FORCE_RADIAL, FORCE_TEXTURE, Force, PROFILE_SAMPLES, SHAPE_CAPSULE,
    SHAPE_EVERYWHERE, SHAPE_PATH, SHAPE_RECTANGLE, now, transformed, vectors, words,
};
import package::common::numbers::{compass, direction_of, luminance, perpendicular};
import package::ink::lib::parcel::{Parcel, drive};
import package::ink::lib::pictures::read_picture;

// At strength 1: the speed that the fluid is driven to, in area units per second, and how many
// times per second it closes the gap.
const FIELD_SPEED: f32 = 0.5;
const FIELD_RESPONSE: f32 = 6.0;
// At strength 1, a radial flow crosses this many radii per second.
const RADIAL_RATE: f32 = 1.0;
// The share of the radius within which radial and circling flows slow down to rest.
const CORE: f32 = 0.25;
// How strongly a path's flow leans towards the path at its edge.
const PATH_PULL: f32 = 0.8;
// How many times the fluid takes on a path's velocity while it flows one area unit.
const PATH_GRIP: f32 = 50.0;

// The way to the nearest point of the path, then the path's direction there.
fn path_at(force: Force, point: vec2f) -> vec4f {
    let last = f32(force.table_side - 1u);
    let spot = transformed(force.to_table, point - force.table_centre);
    let place = saturate(0.5 + 0.5 * spot) * last;
    let corner = min(floor(place), vec2f(last - 1.0));
    let t = place - corner;
    let top = force.table + u32(corner.y) * force.table_side + u32(corner.x);
    let bottom = top + force.table_side;
    let found = mix(mix(vectors[top], vectors[top + 1u], t.x), mix(vectors[bottom], vectors[bottom + 1u], t.x), t.y);
    let beyond = any(abs(spot) > vec2f(1.0)) && force.shape == SHAPE_PATH;
    return select(found, vec4f(2.0 * force.path_width, 0.0, 0.0, 0.0), beyond);
}

// 0 at the shape's centre and 1 on its outline, in proportion along each ray.
fn depth_in(force: Force, point: vec2f) -> f32 {
    let p = abs(transformed(force.to_shape, point - force.centre));
    if force.shape == SHAPE_PATH {
        return length(path_at(force, point).xy) / force.path_width;
    }
    if force.shape == SHAPE_EVERYWHERE || force.shape == SHAPE_RECTANGLE {
        return max(p.x / force.size.x, p.y / force.size.y);
    }
    let radius = force.size.x;
    let half = select(0.0, force.size.y, force.shape == SHAPE_CAPSULE);
    if p.y * radius <= half * p.x {
        return p.x / radius;
    }
    let root = p.y * p.y * half * half - (half * half - radius * radius) * dot(p, p);
    return dot(p, p) / (p.y * half + sqrt(max(root, 1e-12)));
}

fn strength_at(force: Force, depth: f32) -> f32 {
    let rim = select(1.0 - smoothstep(force.rim, 1.0, depth), 1.0, force.shape == SHAPE_EVERYWHERE);
    if force.profile == 0u {
        return rim;
    }
    let place = saturate(depth) * f32(PROFILE_SAMPLES - 1u);
    let index = min(u32(place), PROFILE_SAMPLES - 2u);
    let pair = bitcast<vec2f>(vec2u(words[force.profile + index], words[force.profile + index + 1u]));
    return rim * mix(pair.x, pair.y, place - f32(index));
}

// What a radial flow carries out of the outline at `depth`, per area of the whole shape.
fn radial_flux(force: Force, depth: f32) -> f32 {
    return 2.0 * depth * depth * strength_at(force, depth) / length(vec2f(depth, CORE));
}

fn radial_divergence(force: Force, depth: f32) -> f32 {
    let inner = max(depth - 0.02, 0.0);
    let outer = depth + 0.02;
    let flux = radial_flux(force, outer) - radial_flux(force, inner);
    return RADIAL_RATE * force.strength * flux / (outer * outer - inner * inner);
}

fn brightness(force: Force, point: vec2f) -> f32 {
    let texel = read_picture(force.picture, transformed(force.to_table, point - force.table_centre));
    return luminance(texel.rgb) * texel.a;
}

// The flow that a texture asks for: down its slope when it blows, up when it sucks.
fn slope_flow(force: Force, point: vec2f, reach: f32) -> vec2f {
    var rise = vec2f(0.0);
    for (var side = 0; side < 4; side++) {
        rise += compass(side) * brightness(force, point + reach * compass(side));
    }
    // A ramp across the whole picture counts as 1, and no slope counts for more than 2.
    let slope = rise / (reach * length(force.to_table.xy));
    let weight = strength_at(force, depth_in(force, point));
    return -FIELD_SPEED * force.strength * weight * slope / sqrt(1.0 + 0.25 * dot(slope, slope));
}

fn blow(parcel: ptr<function, Parcel>, flow: vec2f) {
    let speed = length(flow);
    (*parcel).push += drive(*parcel, direction_of(flow), FIELD_RESPONSE * speed * now.dt, speed);
}

fn apply_force(parcel: ptr<function, Parcel>, force: Force) {
    let point = (*parcel).point;
    let depth = depth_in(force, point);
    if depth >= 1.0 {
        return;
    }
    (*parcel).forced = true;
    let speed = FIELD_SPEED * strength_at(force, depth);
    if force.mode == FORCE_RADIAL {
        (*parcel).source += radial_divergence(force, depth);
    } else if force.mode == FORCE_DIRECTION {
        blow(parcel, force.direction * force.strength * speed);
    } else if force.mode == FORCE_PATH {
        let path = path_at(force, point);
        let lean = PATH_PULL * path.xy / max(force.path_width, length(path.xy));
        let way = transformed(force.from_path, direction_of(path.zw) * sign(force.strength) + lean);
        // It also takes away the flow across the path, or a fast current would fly out of every bend.
        let grip = 1.0 - exp(-PATH_GRIP * abs(force.strength * speed) * now.dt);
        let wanted = direction_of(way) * abs(force.strength) * speed;
        (*parcel).push += grip * (wanted - (*parcel).velocity - (*parcel).push);
    }
    @if(textured)
    if force.mode == FORCE_TEXTURE {
        // Wide enough to step over the terraces of an 8-bit ramp.
        let reach = max(2.0 * now.cell.x, 0.04 / length(force.to_table.xy));
        var flow = vec2f(0.0);
        for (var side = 0; side < 4; side++) {
            let way = compass(side);
            let there = slope_flow(force, point + reach * way, reach);
            flow += 0.25 * there;
            (*parcel).source += dot(there, way) / (2.0 * reach);
        }
        blow(parcel, flow);
    }
    if force.vortex != 0.0 {
        // It circles in the shape's own space, and so follows a stretched outline.
        let offset = transformed(force.to_shape, point - force.centre);
        let around = perpendicular(direction_of(vec2f(dot(force.to_shape.xy, offset), dot(force.to_shape.zw, offset))));
        blow(parcel, around * force.vortex * speed * min(depth / CORE, 1.0));
    }
}
