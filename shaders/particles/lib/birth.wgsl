// A new particle, from the emitter's seed and the particle's number alone.

import package::particles::lib::input::{
    Life, Particle, SHAPE_BOX, SHAPE_CIRCLE, SHAPE_CONE, SHAPE_HEMISPHERE, SHAPE_SPHERE, SHAPE_SPHERE_SURFACE,
    TICKS_PER_SECOND, now, rotate, runs,
};

const TAU: f32 = 6.2831853;
// At least half of all tries on an ellipsoid succeed.
const SURFACE_TRIES: u32 = 16;

var<private> dice: u32;

struct Newborn {
    life: Life,
    // As it is at its birth, which is earlier than the end of the step.
    particle: Particle,
}

// The output function of O'Neill's PCG generator.
fn scramble(state: u32) -> u32 {
    let bits = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (bits >> 22u) ^ bits;
}

// From 0 to under 1.
fn random() -> f32 {
    dice = dice * 747796405u + 2891336453u;
    return f32(scramble(dice) >> 8u) / 16777216.0;
}

fn random3() -> vec3f {
    return vec3f(random(), random(), random());
}

fn within(range: vec2f) -> f32 {
    return range.x + (range.y - range.x) * random();
}

// A unit vector in the XZ plane.
fn random_heading() -> vec3f {
    let angle = TAU * (random() - 0.5);
    return vec3f(cos(angle), 0.0, sin(angle));
}

fn random_direction() -> vec3f {
    let y = 2.0 * random() - 1.0;
    return random_heading() * sqrt(max(1.0 - y * y, 0.0)) + vec3f(0.0, y, 0.0);
}

fn cube_root(value: f32) -> f32 {
    return pow(max(value, 1e-12), 1.0 / 3.0);
}

// Stretching a sphere crowds its tips, so a point is kept in proportion to the area around it.
fn on_ellipsoid(radii: vec3f) -> vec3f {
    let stretch = radii.yzx * radii.zxy;
    let most = max(stretch.x, max(stretch.y, stretch.z));
    var direction = random_direction();
    for (var tries = 1u; tries < SURFACE_TRIES && random() * most > length(direction * stretch); tries++) {
        direction = random_direction();
    }
    return direction * radii;
}

// The `index`th of `accepted` births. If the emitter has no room for all, those are picked evenly.
fn give_birth(index: u32, accepted: u32) -> Newborn {
    let picked = u32((f32(index) + 0.5) * (f32(now.births) / f32(accepted)));
    var number = select(min(picked, now.births - 1u), index, accepted == now.births);
    var range = now.runs;
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(range.x, middle), vec2u(middle, range.y), runs[middle].births_before <= number);
    }
    let run = runs[range.x];
    number -= run.births_before;
    dice = scramble(scramble(run.first_number + number) + now.seed);

    let span = max(u32(round(within(now.lifetime) * TICKS_PER_SECOND)), 1u);
    let sizes = vec2f(within(now.start_size), within(now.end_size));
    let angle = within(now.angle);
    let turning = vec2f(angle - TAU * round(angle / TAU), within(now.spin));
    var velocity = now.velocity_min + (now.velocity_max - now.velocity_min) * random3();
    var place = vec3f(0.0);
    let size = now.shape_size;
    if now.shape == SHAPE_SPHERE || now.shape == SHAPE_HEMISPHERE {
        place = random_direction() * cube_root(random()) * size;
        place.y = select(place.y, abs(place.y), now.shape == SHAPE_HEMISPHERE);
    } else if now.shape == SHAPE_SPHERE_SURFACE {
        place = on_ellipsoid(size);
    } else if now.shape == SHAPE_BOX {
        place = (2.0 * random3() - 1.0) * size;
    } else if now.shape == SHAPE_CIRCLE {
        place = random_heading() * sqrt(random()) * size;
    } else if now.shape == SHAPE_CONE {
        // The further from the axis it starts, the more it leans outwards, evenly over the solid angle.
        let heading = random_heading();
        let outwards = random();
        place = (heading * sqrt(outwards) * size.x + vec3f(0.0, size.y, 0.0)) * cube_root(random());
        let half_sine_squared = 0.5 * outwards * (1.0 - now.cone_cosine);
        let axis = vec3f(heading.z, 0.0, -heading.x);
        velocity = rotate(vec4f(axis * sqrt(half_sine_squared), sqrt(1.0 - half_sine_squared)), velocity);
    }

    let along = f32(number) / f32(max(run.count - 1u, 1u));
    let rotation = normalize(mix(run.first_rotation, run.last_rotation, along));
    let axes = mat3x3f(run.axis_x, vec3f(0.0, 1.0, 0.0), run.axis_z);
    let offset = (run.last_position - run.first_position) * along + rotate(rotation, axes * place);
    let age = u32(round(mix(run.first_age, run.last_age, along) * TICKS_PER_SECOND));
    let particle = Particle(
        run.first_position + offset, pack2x16float(sizes), rotate(rotation, axes * velocity), pack2x16float(turning),
    );
    return Newborn(Life(now.clock - age, span), particle);
}
