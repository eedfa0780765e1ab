// How one segment of a stroke touches a parcel of fluid.
//
// Both move during a step, so the parcel draws a line across the stamp. Everything is measured
// along that line, which makes a stroke, and a jet through a resting brush, the same at any step size.

import package::ink::lib::input::{
    BRUSH_TEXTURED, Brush, SEGMENT_DOT, SEGMENT_FRESH, Segment, has, looks, transformed,
};
import package::ink::lib::stamp::{round_coverage, stamp, textured_stamp};

// The parcel's line in stamp space.
struct Crossing {
    start: vec2f,
    end: vec2f,
}

struct Touch {
    // The stamp where the line starts, and where it covers most: its colour, and coverage in alpha.
    before: vec4f,
    after: vec4f,
    // Where it covers most.
    spot: vec2f,
    // The mean coverage along the line.
    exposure: f32,
    // False once the brush has passed and only moves away.
    arriving: bool,
}

// For the parcel that came to `point` over `travel`.
fn crossing_of(segment: Segment, point: vec2f, travel: vec2f) -> Crossing {
    let early = 1.0 - segment.during;
    return Crossing(
        transformed(segment.start_to_stamp, point - early.x * travel - segment.start),
        transformed(segment.end_to_stamp, point - early.y * travel - segment.end),
    );
}

// The share of the line, unclamped, at which it is nearest to the stamp's centre.
fn nearest_share(line: Crossing) -> f32 {
    let way = line.end - line.start;
    let length_squared = dot(way, way);
    return select(1.0, -dot(line.start, way) / length_squared, length_squared > 1e-10);
}

fn nearest_spot(line: Crossing) -> vec2f {
    return mix(line.start, line.end, saturate(nearest_share(line)));
}

// The shares of the line between which it is in the stamp's square. They cross if it misses.
fn clipped(line: Crossing) -> vec2f {
    let way = line.end - line.start;
    let slope = 1.0 / select(way, vec2f(1e-9), abs(way) < vec2f(1e-9));
    let a = (-1.0 - line.start) * slope;
    let b = (1.0 - line.start) * slope;
    let enters = min(a, b);
    let leaves = max(a, b);
    return vec2f(max(max(enters.x, enters.y), 0.0), min(min(leaves.x, leaves.y), 1.0));
}

fn round_touch(brush: Brush, line: Crossing) -> Touch {
    let spot = nearest_spot(line);
    let inside = clipped(line);
    // Three-point Gauss quadrature.
    let shares = mix(vec3f(inside.x), vec3f(inside.y), vec3f(0.1127, 0.5, 0.8873));
    let sum = 5.0 * round_coverage(brush, mix(line.start, line.end, shares.x))
        + 8.0 * round_coverage(brush, mix(line.start, line.end, shares.y))
        + 5.0 * round_coverage(brush, mix(line.start, line.end, shares.z));
    let after = vec4f(vec3f(1.0), round_coverage(brush, spot));
    return Touch(vec4f(0.0), after, spot, max(inside.y - inside.x, 0.0) * sum / 18.0, nearest_share(line) > 0.0);
}

fn textured_touch(brush: Brush, line: Crossing) -> Touch {
    var touch = Touch(vec4f(0.0), vec4f(0.0), line.end, 0.0, false);
    let inside = clipped(line);
    if inside.x > inside.y {
        return touch;
    }
    let look = looks[brush.look];
    let texels = length((line.end - line.start) * look.resolution) * (inside.y - inside.x);
    let count = clamp(ceil(texels), 1.0, look.samples);
    for (var n = 1.0; n <= count; n += 1.0) {
        let spot = clamp(mix(line.start, line.end, mix(inside.x, inside.y, n / count)), vec2f(-1.0), vec2f(1.0));
        let value = textured_stamp(brush, spot);
        touch.exposure += value.a * (inside.y - inside.x) / count;
        // Among equals the latest wins, as it would among separate stamps.
        if value.a >= touch.after.a {
            touch.after = value;
            touch.spot = spot;
        }
    }
    touch.arriving = true;
    return touch;
}

fn touch_along(brush: Brush, line: Crossing) -> Touch {
    @if(textured)
    if has(brush.flags, BRUSH_TEXTURED) {
        return textured_touch(brush, line);
    }
    return round_touch(brush, line);
}

// The part of a crossing during which the brush is down.
fn painted(segment: Segment, line: Crossing) -> Crossing {
    return Crossing(select(line.start, line.end, has(segment.flags, SEGMENT_DOT)), line.end);
}

fn touch_of(brush: Brush, segment: Segment, line: Crossing) -> Touch {
    var touch = touch_along(brush, painted(segment, line));
    if !has(segment.flags, SEGMENT_FRESH) {
        touch.before = stamp(brush, line.start);
        touch.arriving = touch.arriving && touch.before.a <= touch.after.a + 1e-4;
        touch.before.a = min(touch.before.a, touch.after.a);
    }
    return touch;
}

// The radius, in stamp space, beyond which a stamp covers nothing.
fn stamp_reach(brush: Brush) -> f32 {
    return select(1.0, 1.4143, has(brush.flags, BRUSH_TEXTURED));
}
