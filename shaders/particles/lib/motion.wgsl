// Moves particles by the exact solution of v' = acceleration - drag * v, so the frame rate does not show.

import package::particles::lib::input::{Life, Particle, age_of, is_alive, lives, now, particles};
import package::particles::lib::birth::give_birth;

// The flow is taken as even over a step of at most this many seconds, in at most so many steps.
const FLOW_STEP: f32 = 0.017;
const MAX_FLOW_STEPS: f32 = 16.0;

@group(3) @binding(0) var flow: texture_2d<f32>;
@group(3) @binding(1) var bilinear: sampler;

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
fn pull_of_flow(position: vec3f) -> vec3f {
    let uv = vec2f(dot(now.flow_u, vec4f(position, 1.0)), dot(now.flow_v, vec4f(position, 1.0)));
    let velocity = textureSampleLevel(flow, bilinear, uv, 0.0).xy;
    let inside = all(abs(uv - 0.5) < vec2f(0.5));
    return select(vec3f(0.0), now.flow_x * velocity.x + now.flow_y * velocity.y, inside);
}

fn travel(start: Particle, time: f32) -> Particle {
    if now.has_flow == 0u {
        return fly(start, now.gravity, time);
    }
    // The midpoint rule: with the flow at its start, a step would spiral out of every vortex.
    let count = clamp(ceil(time / FLOW_STEP), 1.0, MAX_FLOW_STEPS);
    var particle = start;
    for (var done = 0.0; done < count; done += 1.0) {
        let middle = particle.position + particle.velocity * (0.5 * time / count);
        particle = fly(particle, now.gravity + pull_of_flow(middle), time / count);
    }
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
        occupant.particle = travel(occupant.particle, time);
        particles[slot] = occupant.particle;
    }
    return occupant;
}

// How many births fit beside the survivors.
fn room_for_births(survivors: u32) -> u32 {
    return min(now.births, now.capacity - survivors);
}
