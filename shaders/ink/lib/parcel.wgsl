// A parcel of fluid at a cell's centre, as brushes and forces act on it during a step.

import package::ink::lib::traits::Traits;

struct Parcel {
    point: vec2f,
    travel: vec2f,
    // Its velocity as it came, and what is added to that.
    velocity: vec2f,
    push: vec2f,
    // What splats add. The speed limit does not apply to it until the pressure has taken its half.
    impulse: vec2f,
    // The divergence asked for here.
    source: f32,
    density: f32,
    // What brushes fill it with.
    fuel: f32,
    traits: Traits,
    // What live textures show here now; `traits` holds what they showed a step ago.
    content: f32,
    brushed: bool,
    forced: bool,
}

// The velocity to add so that the parcel gains `gain` along `direction`, less as it nears `top_speed`.
// It is the exact solution over any span of time, so the result does not depend on the frame rate.
fn drive(parcel: Parcel, direction: vec2f, gain: f32, top_speed: f32) -> vec2f {
    let room = max(top_speed - dot(parcel.velocity + parcel.push, direction), 0.0);
    return direction * room * (1.0 - exp(-gain / max(top_speed, 1e-6)));
}
