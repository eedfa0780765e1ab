// Lays a segment's ink.
//
// A stroke that has covered a parcel by c leaves  below * (1 - overwrite * c) + colour * c.
// Each segment takes the parcel from the coverage it had to the coverage it gets, so a stroke has one
// density however it is cut into frames, and only a second pass adds to the first.

import package::ink::lib::input::{BRUSH_TEXTURED, Brush, SEGMENT_FRESH, SEGMENT_IMPULSE, Segment, has};
import package::ink::lib::stamp::{ink_color, stamp};
import package::ink::lib::touch::{Crossing, Touch, nearest_spot, painted};

// Per second: a brush that rests replaces what is left of the ink below it, and so can change colour.
const DWELL_RATE: f32 = 6.0;
// How far beyond its edge, in stamp radii, a brush at full bleed tints the ink that is there.
const BLEED_REACH: f32 = 0.8;

// The share of the ink below that is left when coverage grows from `before` to `after`.
fn surviving(overwrite: f32, before: f32, after: f32) -> f32 {
    return (1.0 - overwrite * after) / max(1.0 - overwrite * before, 1e-4);
}

fn paint(ink: vec4f, brush: Brush, segment: Segment, line: Crossing, touch: Touch) -> vec4f {
    let laid = ink_color(brush, touch.spot, touch.after.rgb) * touch.after.a;
    if !touch.arriving {
        return ink + laid * saturate(1.0 - ink.a / max(laid.a, 1e-6));
    }
    let own = ink_color(brush, line.start, touch.before.rgb) * touch.before.a;
    let dwell = exp(-DWELL_RATE * brush.overwrite * touch.exposure * touch.before.a * segment.duration);
    var kept = surviving(brush.overwrite, touch.before.a, touch.after.a) * dwell;
    if has(segment.flags, SEGMENT_IMPULSE) {
        // A splat replaces no more than it lays, or a faint one would be an eraser.
        kept = max(kept, 1.0 - laid.a / max(ink.a, 1e-6));
    }
    return max(ink - own, vec4f(0.0)) * kept + laid;
}

// The stamp, blurred beyond its edge: its colour, and coverage in alpha.
fn halo(brush: Brush, spot: vec2f) -> vec4f {
    let reach = BLEED_REACH * brush.bleed;
    @if(textured)
    if has(brush.flags, BRUSH_TEXTURED) {
        // Taps on a golden-angle spiral.
        var sum = vec4f(0.0);
        for (var n = 0.5; n < 16.0; n += 1.0) {
            let tap = stamp(brush, spot + 0.5 * reach * sqrt(n / 16.0) * vec2f(cos(2.4 * n), sin(2.4 * n)));
            sum += vec4f(tap.rgb * tap.a, tap.a);
        }
        return vec4f(sum.rgb / max(sum.a, 1e-4), min(sum.a / 10.0, 1.0));
    }
    return vec4f(vec3f(1.0), 1.0 - smoothstep(0.6, 1.0 + reach, length(spot)));
}

// Tints the ink around the stamp without adding any, so an empty place stays empty.
fn bleed(ink: vec4f, brush: Brush, segment: Segment, line: Crossing) -> vec4f {
    let spot = nearest_spot(painted(segment, line));
    let after = halo(brush, spot);
    let before = select(min(halo(brush, line.start).a, after.a), 0.0, has(segment.flags, SEGMENT_FRESH));
    let color = ink_color(brush, spot, after.rgb);
    let tinted = ink.a * color.rgb / max(color.a, 1e-4);
    let kept = select(1.0, surviving(0.95 * sqrt(brush.bleed), before, after.a), color.a > 1e-3);
    return vec4f(mix(tinted, ink.rgb, kept), ink.a);
}
