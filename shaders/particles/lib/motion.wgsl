// Brings each slot to the end of the step.

import package::particles::lib::input::{Life, Particle, age_of, is_alive, lives, now, particles, share_of, size_of};
import package::particles::lib::birth::give_birth;
@if(!world) import package::particles::lib::flight::drift;
@if(world) import package::particles::lib::contact::{EVENT_DEATH, note, roam};

// The fractions of the golden ratio and of the root of 2, in 32 bits. Their multiples fill 0 to 1 very evenly.
const GOLDEN_FRACTION: u32 = 0x9e3779b9;
const ROOT_FRACTION: u32 = 0x6a09e667;
const EXPONENT_BITS: u32 = 0x7f800000;
// The gap between 1 and the next float.
const EPSILON: f32 = 1.0 / 8388608.0;

struct Occupant {
    life: Life,
    particle: Particle,
    // Whether the census or the births have counted it, even if it has died since.
    is_counted: bool,
}

// An emitter may leave particles far behind the anchor. At 8 km floats are 1 mm apart, and a slow one's way would be
// rounded off in every step. So it is rounded up or down to whole gaps, by an ordered dither that keeps its mean.
fn dithered_sum(position: vec3f, way: vec3f, slot: u32) -> vec3f {
    let reach = max(abs(position) + abs(way), vec3f(1e-6));
    let gap = bitcast<vec3f>(bitcast<vec3u>(reach) & vec3u(EXPONENT_BITS)) * EPSILON;
    let threshold = f32((now.number * GOLDEN_FRACTION + slot * ROOT_FRACTION) >> 8u) / 16777216.0;
    return position + floor(way / gap + threshold) * gap;
}

fn travel(start: Occupant, time: f32, slot: u32) -> Occupant {
    var life = start.life;
    var particle = start.particle;
    particle.position = vec3f(0.0);
    @if(!world) {
        particle = drift(particle, start.particle.position, time);
    }
    @if(world) {
        let size = size_of(start.particle, share_of(start.life));
        if !roam(&particle, start.particle.position, size, time) {
            life.span = 0u;
            lives[slot] = life;
        }
    }
    particle.position = dithered_sum(start.particle.position, particle.position, slot);
    return Occupant(life, particle, true);
}

// The free slots, of which `free_before` lie before this one, take the `accepted` births in order. The life that it
// returns has no span if the slot is empty.
fn advance_slot(slot: u32, free_before: u32, accepted: u32) -> Occupant {
    var occupant: Occupant;
    occupant.life = lives[slot];
    var time = now.delta;
    if is_alive(occupant.life) {
        occupant = Occupant(occupant.life, particles[slot], true);
        occupant.particle.position += now.last_anchor;
    } else {
        let was_taken = occupant.life.span != 0u;
        @if(world) {
            if was_taken {
                note(EVENT_DEATH, particles[slot].position + now.last_anchor, vec3f(0.0), 0.0);
            }
        }
        if free_before < accepted {
            let newborn = give_birth(free_before, accepted);
            occupant = Occupant(newborn.life, newborn.particle, true);
            time = age_of(newborn.life);
        }
        // Without this the dead would rise when the clock wraps.
        occupant.life.span = select(0u, occupant.life.span, is_alive(occupant.life));
        if was_taken || occupant.life.span != 0u {
            lives[slot] = occupant.life;
        }
    }
    if occupant.life.span != 0u {
        occupant = travel(occupant, time, slot);
        particles[slot] = occupant.particle;
    }
    return occupant;
}

// How many births fit beside the survivors.
fn room_for_births(survivors: u32) -> u32 {
    return min(now.births, now.capacity - survivors);
}
