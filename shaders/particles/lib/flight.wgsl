// Moves particles by the exact solution of v' = acceleration - drag * v, so the frame rate does not show.

import package::particles::lib::input::{HAS_AIR, HAS_PLANE, Particle, now};

// The flow is taken as even over a step of at most this many seconds, in at most so many steps.
const FLOW_STEP: f32 = 0.017;
const MAX_FLOW_STEPS: f32 = 16.0;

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

// Its position is relative to `start`.
fn drift(moving: Particle, start: vec3f, time: f32) -> Particle {
    if now.has_flow == 0u {
        return fly(moving, now.gravity, time);
    }
    // The midpoint rule: with the flow at its start, a step would spiral out of every vortex.
    var particle = moving;
    let count = clamp(ceil(time / FLOW_STEP), 1.0, MAX_FLOW_STEPS);
    for (var done = 0.0; done < count; done += 1.0) {
        let middle = particle.position + particle.velocity * (0.5 * time / count);
        particle = fly(particle, pull_at(start + middle), time / count);
    }
    return particle;
}
