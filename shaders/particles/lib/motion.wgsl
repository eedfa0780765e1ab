// Moves particles by the exact solution of v' = acceleration - drag * v, so the frame rate does not show.

import package::particles::lib::input::{HAS_AIR, HAS_PLANE, Life, Particle, age_of, is_alive, lives, now, particles};
import package::particles::lib::birth::give_birth;

// The flow is taken as even over a step of at most this many seconds, in at most so many steps.
const FLOW_STEP: f32 = 0.017;
const MAX_FLOW_STEPS: f32 = 16.0;
// The fractions of the golden ratio and of the root of 2, in 32 bits. Their multiples fill 0 to 1 very evenly.
const GOLDEN_FRACTION: u32 = 0x9e3779b9;
const ROOT_FRACTION: u32 = 0x6a09e667;
const EXPONENT_BITS: u32 = 0x7f800000;
// The gap between 1 and the next float.
const EPSILON: f32 = 1.0 / 8388608.0;

@group(3) @binding(0) var flow: texture_2d<f32>;
@group(3) @binding(1) var bilinear: sampler;
@group(3) @binding(2) var air: texture_3d<f32>;

fn fly(particle: Particle, acceleration: vec3f, time: f32) -> Particle {
    let x = now.drag * time;
    // (1 - e^-x) / x, and (1 - that) / x. Near 0 both cancel, so there they come from a series.
    var push = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
    var coast = 1.0 - x * push;
    if x > 0.25 {
        coast = (1.0 - exp(-x)) / x;
        push = (1.0 - coast) / x;
    }
    var moved = particle;
    moved.position += (particle.velocity * coast + acceleration * (push * time)) * time;
    moved.velocity += (acceleration - now.drag * particle.velocity) * (coast * time);
    return moved;
}

// The flow is the same at any distance from its plane, and still beyond its edges.
fn pull_of_flow(from_corner: vec3f) -> vec3f {
    let uv = vec2f(dot(now.flow_u, from_corner), dot(now.flow_v, from_corner));
    let velocity = textureSampleLevel(flow, bilinear, uv, 0.0).xy;
    let inside = all(abs(uv - 0.5) < vec2f(0.5));
    return select(vec3f(0.0), now.flow_x * velocity.x + now.flow_y * velocity.y, inside);
}

fn pull_at(position: vec3f) -> vec3f {
    var pull = now.gravity;
    if (now.has_flow & HAS_PLANE) != 0u {
        pull += pull_of_flow(position - now.flow_corner);
    }
    if (now.has_flow & HAS_AIR) != 0u {
        let place = (now.to_air * vec4f(position, 1.0)).xyz;
        let velocity = textureSampleLevel(air, bilinear, place, 0.0).xyz * f32(all(place == saturate(place)));
        pull += (now.air_pull * vec4f(velocity, 0.0)).xyz;
    }
    return pull;
}

// An emitter may leave particles far behind the anchor. At 8 km floats are 1 mm apart, and a slow one's way would be
// rounded off in every step. So it is rounded up or down to whole gaps, by an ordered dither that keeps its mean.
fn dithered_sum(position: vec3f, way: vec3f, slot: u32) -> vec3f {
    let reach = max(abs(position) + abs(way), vec3f(1e-6));
    let gap = bitcast<vec3f>(bitcast<vec3u>(reach) & vec3u(EXPONENT_BITS)) * EPSILON;
    let threshold = f32((now.number * GOLDEN_FRACTION + slot * ROOT_FRACTION) >> 8u) / 16777216.0;
    return position + floor(way / gap + threshold) * gap;
}

fn travel(start: Particle, time: f32, slot: u32) -> Particle {
    // Its position is relative to the start, until the end.
    var particle = start;
    particle.position = vec3f(0.0);
    if now.has_flow == 0u {
        particle = fly(particle, now.gravity, time);
    } else {
        // The midpoint rule: with the flow at its start, a step would spiral out of every vortex.
        let count = clamp(ceil(time / FLOW_STEP), 1.0, MAX_FLOW_STEPS);
        for (var done = 0.0; done < count; done += 1.0) {
            let middle = particle.position + particle.velocity * (0.5 * time / count);
            particle = fly(particle, pull_at(start.position + middle), time / count);
        }
    }
    particle.position = dithered_sum(start.position, particle.position, slot);
    return particle;
}

struct Occupant {
    life: Life,
    particle: Particle,
}

// Brings a slot to the end of the step. The free slots, of which `free_before` lie before this one, take the
// `accepted` births in order. The life that it returns has no span if the slot is empty.
fn advance_slot(slot: u32, free_before: u32, accepted: u32) -> Occupant {
    var occupant: Occupant;
    occupant.life = lives[slot];
    var time = now.delta;
    if is_alive(occupant.life) {
        occupant.particle = particles[slot];
        occupant.particle.position += now.last_anchor;
    } else {
        let was_taken = occupant.life.span != 0u;
        if free_before < accepted {
            let newborn = give_birth(free_before, accepted);
            occupant = Occupant(newborn.life, newborn.particle);
            time = age_of(newborn.life);
        }
        // Without this the dead would rise when the clock wraps.
        occupant.life.span = select(0u, occupant.life.span, is_alive(occupant.life));
        if was_taken || occupant.life.span != 0u {
            lives[slot] = occupant.life;
        }
    }
    if occupant.life.span != 0u {
        occupant.particle = travel(occupant.particle, time, slot);
        particles[slot] = occupant.particle;
    }
    return occupant;
}

// How many births fit beside the survivors.
fn room_for_births(survivors: u32) -> u32 {
    return min(now.births, now.capacity - survivors);
}
