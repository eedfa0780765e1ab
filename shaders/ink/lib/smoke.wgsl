// The ink that burning makes.

import package::ink::lib::input::rules;

// The motion texture holds 1, plus the fuel that was burnt times this.
const BURNT_SCALE: f32 = 1024.0;
// Burning this much fuel turns most of the ink that it was mixed with into smoke.
const CHARRING_FUEL: f32 = 0.2;

// The share of the ink that becomes smoke.
fn charred_share(burnt: f32) -> f32 {
    return 1.0 - exp(-burnt / CHARRING_FUEL);
}

fn with_smoke(ink: vec4f, burnt: f32) -> vec4f {
    let smoke = vec4f(rules().smoke.rgb, 1.0);
    return mix(ink, smoke * ink.a, charred_share(burnt)) + smoke * rules().smoke.a * burnt;
}
