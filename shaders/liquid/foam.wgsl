// Moves the foam on by a frame. In air it is spray, which falls; at the surface it rides along and bursts in time; and
// deeper down it is a bubble, which rises (Ihmsen and others 2012).

import package::liquid::lib::rules::{THREADS, rules};
import package::liquid::lib::planes::{PLANE_FLOW, REPORT_FOAM};
import package::liquid::lib::fields::{plane_at, report};
import package::liquid::lib::particles::{Foam, foams};
import package::liquid::lib::collision::{has_left, moved};

// The fills between which it is foam.
const SURFACE: vec2f = vec2f(0.2, 0.75);
// A bubble's speed through the liquid, in metres per second.
const RISE: f32 = 0.9;
// Per second: how fast spray slows down in the air, and how fast the rest takes on the liquid's velocity.
const AIR_DRAG: f32 = 0.8;
const GRIP: f32 = 25.0;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= rules.foam_capacity || foams[id.x].life <= 0.0 {
        return;
    }
    var foam = foams[id.x];
    let flow = plane_at(PLANE_FLOW, foam.position);
    let sunk = saturate((flow.w - SURFACE.x) / (SURFACE.y - SURFACE.x));
    if flow.w < SURFACE.x {
        foam.velocity = foam.velocity * exp(-AIR_DRAG * rules.delta) + rules.gravity * rules.delta;
    } else {
        let rising = rules.up * (RISE * rules.metre * (0.4 + foam.size) * smoothstep(0.6, 1.0, sunk));
        foam.velocity = mix(flow.xyz + rising, foam.velocity, exp(-GRIP * rules.delta));
    }
    let motion = moved(foam.position, foam.velocity, foam.velocity * rules.delta, rules.delta);
    // A bubble lasts longer, and spray that hits a wall is soon gone.
    let has_hit = flow.w < SURFACE.x && any(motion.velocity != foam.velocity);
    foam.life -= rules.delta * select(select(1.0, 0.4, sunk == 1.0), 12.0, has_hit);
    let is_lost = motion.is_buried || has_left(motion.position);
    foams[id.x] = Foam(motion.position, select(foam.life, 0.0, is_lost), motion.velocity, foam.size);
    atomicStore(&report[REPORT_FOAM], 1);
}
