// A particle's way among the scene's obstacles and forces, and the events on it that the CPU is told of.

import package::space::lib::forces::{push_at, turbulence_at};
import package::space::lib::sweep::{Hit, sweep};
import package::particles::lib::input::{
    EVENTS, EVENT_COUNT, EVENT_WORDS, MAX_EVENTS, Particle, counts, has_extras, now,
};
import package::particles::lib::flight::{fly, pull_at};

// The forms' lengths are in cells of this many to the metre.
const CELLS_PER_METRE: f32 = 32.0;
// The way is straight for at most so many seconds, in at most so many legs, each with so many hits.
const LEG: f32 = 0.034;
const MAX_LEGS: f32 = 64.0;
const MAX_HITS: u32 = 3;
// In metres per second. A slower hit is a particle that lies or rolls.
const LEAST_HIT: f32 = 0.8;

// The bits of an event's kind.
const EVENT_HIT: u32 = 1;
const EVENT_DEATH: u32 = 2;
const EVENT_SPLASH: u32 = 4;

// Its words are the position, the kind, the normal times the speed of the hit, and the particle's radius.
fn note(kind: u32, position: vec3f, blow: vec3f, radius: f32) {
    if (kind & now.reports) != 0u && atomicLoad(&counts[EVENT_COUNT]) < MAX_EVENTS {
        let number = atomicAdd(&counts[EVENT_COUNT], 1u);
        var words = vec4u(bitcast<vec3u>(position), kind);
        var later = bitcast<vec4u>(vec4f(blow, radius));
        for (var word = 0u; word < EVENT_WORDS && number < MAX_EVENTS; word++) {
            atomicStore(&counts[EVENTS + number * EVENT_WORDS + word], words.x);
            words = vec4u(words.yzw, later.x);
            later = later.yzwx;
        }
    }
}

fn acceleration_at(position: vec3f) -> vec3f {
    var sum = pull_at(position);
    if has_extras() {
        sum += push_at(now.forces, position * CELLS_PER_METRE, now.phases.y, 0u) / CELLS_PER_METRE;
    }
    if has_extras() && now.turbulence > 0.0 {
        sum += now.turbulence * turbulence_at(position / now.eddies, now.phases.x, now.seed, 0.25);
    }
    return sum;
}

// What is left of a leg.
struct Leg {
    way: vec3f,
    // At its start and at its end.
    velocities: mat2x3f,
    time: f32,
}

// Friction is Coulomb's: it takes speed along the surface in proportion to the blow.
fn rebound(leg: Leg, hit: Hit) -> Leg {
    let normal = hit.touch.normal;
    let arriving = mix(leg.velocities[0], leg.velocities[1], hit.touch.share) - hit.velocity / CELLS_PER_METRE;
    let ending = leg.velocities[1] - hit.velocity / CELLS_PER_METRE;
    let rising = max(-now.bounce * dot(arriving, normal), 0.0);
    // One that would land again within the leg stays down.
    let risen = max(rising + dot(ending - arriving, normal), 0.0);
    let along = ending - normal * dot(ending, normal);
    let slide = along * saturate(1.0 - now.friction * (risen - dot(ending, normal)) / max(length(along), 1e-6));
    let lift = select(vec2f(0.0), vec2f(rising, risen), risen > 0.0);
    let time = leg.time * (1.0 - hit.touch.share);
    // The last term keeps rounding from pointing the way into the surface.
    let way = (slide + normal * (0.5 * (lift.x + lift.y) + 1e-4 * length(slide))) * time;
    let carried = slide + hit.velocity / CELLS_PER_METRE;
    return Leg(way, mat2x3f(carried + normal * lift.x, carried + normal * lift.y), time);
}

// Its position is relative to `start`. Returns whether it still lives.
fn roam(particle: ptr<function, Particle>, start: vec3f, size: f32, time: f32) -> bool {
    let count = clamp(ceil(time / LEG), 1.0, MAX_LEGS);
    let radius = size * now.radius * CELLS_PER_METRE;
    // The obstacles make their whole move in the first leg.
    var moving = min(time, now.frame_delta);
    for (var done = 0.0; done < count; done += 1.0) {
        let before = *particle;
        let middle = start + before.position + before.velocity * (0.5 * time / count);
        let flown = fly(before, acceleration_at(middle), time / count);
        var leg = Leg(flown.position - before.position, mat2x3f(before.velocity, flown.velocity), time / count);
        for (var hits = 0u; hits < MAX_HITS; hits++) {
            let place = (start + particle.position) * CELLS_PER_METRE;
            let hit = sweep(now.obstacles, place, leg.way * CELLS_PER_METRE, radius, moving);
            moving = 0.0;
            if hit.touch.share > 1.0 {
                particle.position += leg.way;
                break;
            }
            particle.position = hit.point / CELLS_PER_METRE - start;
            let arriving = mix(leg.velocities[0], leg.velocities[1], hit.touch.share);
            let speed = dot(hit.velocity / CELLS_PER_METRE - arriving, hit.touch.normal);
            let dies = now.bounce < 0.0 || hit.tag != 0u;
            if dies || speed > LEAST_HIT {
                let kind = EVENT_HIT | select(0u, EVENT_DEATH, dies) | select(0u, EVENT_SPLASH, hit.tag != 0u);
                note(kind, start + particle.position, hit.touch.normal * max(speed, 1e-3), size * now.radius);
            }
            if dies {
                return false;
            }
            leg = rebound(leg, hit);
            // Friction holds it.
            if all(leg.way == vec3f(0.0)) {
                break;
            }
        }
        particle.velocity = leg.velocities[1];
    }
    return true;
}
