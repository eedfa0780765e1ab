// Moves a point without letting it into a solid. A solid begins where its cover, read between the centres, is a half.

import package::liquid::lib::rules::{corner_of, corners, live, rules, within_box};
import package::liquid::lib::fields::{MAX_TRAVEL, corner_weight, solid_in, state_in};

// Points are held where this much is free.
const SKIN: f32 = 0.56;
// The longest move that is not checked. From the skin it cannot pass the first solid centre, where the slope ends.
const STRIDE: f32 = 0.45;
// The distance that is kept from the box's walls.
const WALL_GAP: f32 = 0.06;

struct Motion {
    position: vec3f,
    velocity: vec3f,
    // Whether a solid has come over it, so that it is no part of the liquid.
    is_buried: bool,
}

// The free share at a point, and its slope. The box's walls do not count, as `boxed` keeps to those.
fn free_at(point: vec3f) -> vec4f {
    let place = (point - 0.5) * live();
    var sum = vec4f(0.0);
    for (var n = 0; n < corners(); n++) {
        sum += corner_weight(corner_of(n), fract(place)) * state_in(within_box(vec3i(floor(place)) + corner_of(n))).y;
    }
    return sum;
}

fn is_clear(point: vec3f) -> bool {
    return state_in(vec3i(point)).z > 0.9999;
}

// The velocity of the solids around a point.
fn solid_velocity_at(point: vec3f) -> vec3f {
    var sum = vec4f(0.0);
    for (var n = 0; n < corners(); n++) {
        let cell = within_box(vec3i(floor((point - 0.5) * live())) + corner_of(n));
        sum += vec4f(solid_in(cell).xyz, 1.0) * (1.0 - state_in(cell).y);
    }
    return sum.xyz / max(sum.w, 1e-6);
}

// Pushes it out of a solid that it has just entered, and takes away its velocity into that. Returns whether it is out.
fn rebound(motion: ptr<function, Motion>) -> bool {
    let free = free_at((*motion).position);
    let steepness = length(free.yzw);
    if free.x >= SKIN || steepness < 0.05 {
        return free.x >= 0.5;
    }
    let normal = free.yzw / steepness;
    (*motion).velocity -= normal * min(dot((*motion).velocity - solid_velocity_at((*motion).position), normal), 0.0);
    (*motion).position += normal * min((SKIN - free.x) / steepness, 0.7);
    return free_at((*motion).position).x > 0.4;
}

fn boxed(moved: Motion) -> Motion {
    var motion = moved;
    if rules.has_walls != 0u {
        motion.position = clamp(moved.position, vec3f(1.0 + WALL_GAP),
            max(vec3f(rules.cells) - 1.0 - WALL_GAP, vec3f(1.0 + WALL_GAP))) * live();
        let inwards = motion.position - moved.position;
        motion.velocity = select(moved.velocity, vec3f(0.0), inwards * moved.velocity < vec3f(0.0));
    }
    return motion;
}

fn has_left(point: vec3f) -> bool {
    return any(point < 0.5 * live()) || any(point > vec3f(rules.cells) - 0.5);
}

// Moves a point by `travel` in `dt` seconds. The solids are where they will be by then.
fn moved(start: vec3f, velocity: vec3f, travel: vec3f, dt: f32) -> Motion {
    var motion = Motion(start, velocity, false);
    if rules.has_solids == 0u {
        motion.position += travel;
        return boxed(motion);
    }
    var way = travel;
    if !is_clear(start) && free_at(start).x < 0.5 {
        // A solid has caught up with it, so it starts from where that has carried it.
        let carried = solid_velocity_at(start) * dt;
        motion.position += carried;
        way -= carried;
        if !rebound(&motion) && !rebound(&motion) {
            return boxed(Motion(start + carried + STRIDE * rules.up, vec3f(0.0), true));
        }
    }
    let strides = min(ceil(length(way) / STRIDE), 2.0 * MAX_TRAVEL / STRIDE);
    for (var n = 0.0; n < strides; n += 1.0) {
        let before = motion.position;
        motion.position += way / strides;
        if !is_clear(motion.position) && !rebound(&motion) {
            motion.position = before;
            break;
        }
    }
    return boxed(motion);
}
