// What a segment of a stroke does to the flow and to the traits that it carries.

import package::ink::lib::input::{
    BRUSH_CONTENT_MOTION, BRUSH_INKS, BRUSH_TEXTURED, Brush, SEGMENT_IMPULSE, Segment, bilinear, brushes, has, now,
    rules, transformed,
};
import package::ink::lib::fields::cargo;
import package::ink::lib::edges::flow_uv;
import package::common::numbers::{direction_of, luminance, noise, perpendicular};
import package::ink::lib::parcel::{Parcel, drive};
import package::ink::lib::stamp::textured_stamp;
import package::ink::lib::touch::{Touch, crossing_of, nearest_spot, painted, stamp_reach, touch_of};
import package::ink::lib::trace::unscrolled;

// Traits are laid this many cells beyond the stamp, so that a bilinear read at its edge finds them.
const TRAIT_MARGIN: u32 = 2;
// The flow that a stamp sets moving reaches beyond it. Its decay rate is laid this much wider.
const WAKE_REACH: f32 = 1.5;
// The width of the eddies that a stroke sheds, in brush radii.
const EDDY_SIZE: f32 = 1.4;
// How often per second a cone of spray changes its aim.
const SPRAY_FLICKER: f32 = 9.0;
// Movement in a live texture is measured over this many cells.
const MOTION_WINDOW: f32 = 4.0;

fn turned(v: vec2f, angle: f32) -> vec2f {
    return v * cos(angle) + perpendicular(v) * sin(angle);
}

fn pull(parcel: Parcel, brush: Brush, velocity: vec2f, seconds: f32) -> vec2f {
    let speed = length(velocity);
    let push = drive(parcel, direction_of(velocity), brush.pull * speed * seconds, brush.pull_cap * speed);
    let eddy = noise((rules().origin + parcel.point) / (EDDY_SIZE * brush.radius));
    return push + perpendicular(push) * brush.scatter * eddy;
}

fn spray(parcel: Parcel, brush: Brush, segment: Segment, seconds: f32) -> vec2f {
    // Across the nozzle the aim fans out, and over time it flickers within the cone.
    let offset = (parcel.point - segment.end) / brush.radius;
    let across = dot(offset, perpendicular(segment.spray_direction));
    let fan = select(clamp(across, -1.0, 1.0), 0.0, has(brush.flags, BRUSH_TEXTURED));
    let flicker = noise(0.35 * offset + vec2f(SPRAY_FLICKER * rules().time, 0.0));
    let aim = turned(segment.spray_direction, brush.spray_angle * clamp(0.6 * fan + 0.7 * flicker, -1.0, 1.0));
    return drive(parcel, aim, brush.spray * seconds, brush.spray_cap);
}

// What a live texture shows now, and showed a step ago.
fn content_at(brush: Brush, segment: Segment, point: vec2f) -> vec2f {
    let texel = textured_stamp(brush, transformed(segment.end_to_stamp, point - segment.end));
    let before = textureSampleLevel(cargo, bilinear, flow_uv(unscrolled(point)), 0.0).w;
    return vec2f(texel.a * (0.5 + 0.5 * saturate(luminance(texel.rgb))), before);
}

// Pulls the fluid along with what moves in a live texture. The shift is the normal optical flow
// (Horn and Schunck 1981): the change here, divided by the slope over a ring around here.
fn follow_content(parcel: ptr<function, Parcel>, brush: Brush, segment: Segment) {
    let here = content_at(brush, segment, (*parcel).point);
    (*parcel).content = max((*parcel).content, here.x);
    let change = here.x - here.y;
    if abs(change) < 0.01 {
        return;
    }
    let radius = MOTION_WINDOW * now.cell.x;
    var slope = vec2f(0.0);
    for (var n = 0.0; n < 8.0; n += 1.0) {
        let way = turned(vec2f(1.0, 0.0), n * 0.785398);
        slope += way * dot(content_at(brush, segment, (*parcel).point + radius * way), vec2f(0.125));
    }
    let shift = -change * radius * slope / (dot(slope, slope) + 0.01);
    (*parcel).push += pull(*parcel, brush, shift / now.dt, abs(change) * now.dt);
}

fn lay_traits(parcel: ptr<function, Parcel>, brush: Brush, touch: Touch) {
    let laid = brush.color.a * touch.after.a;
    let below = max((*parcel).density - brush.color.a * touch.before.a, 0.0) * (1.0 - brush.overwrite * touch.after.a);
    // The small term hands an empty cell to the brush, and leaves one with ink as it is.
    let share = (laid + 1e-5) / (laid + below + 1e-5);
    (*parcel).traits.fade = mix((*parcel).traits.fade, brush.traits.xyz, share);
    (*parcel).traits.cargo.x *= 1.0 - share;
    (*parcel).density = max((*parcel).density, laid);
}

fn apply_segment(parcel: ptr<function, Parcel>, segment: Segment) {
    let brush = brushes[segment.brush];
    let line = crossing_of(segment, (*parcel).point, (*parcel).travel);
    let miss = length(nearest_spot(painted(segment, line)));
    let per_unit = max(length(segment.end_to_stamp.xy), length(segment.end_to_stamp.zw));
    let margin = f32(TRAIT_MARGIN) * now.cell.x * per_unit;
    if miss > WAKE_REACH + margin {
        return;
    }
    let touch = touch_of(brush, segment, line);
    if has(brush.flags, BRUSH_INKS) && miss < stamp_reach(brush) + margin {
        lay_traits(parcel, brush, touch);
    }
    @if(textured)
    if has(brush.flags, BRUSH_CONTENT_MOTION) {
        follow_content(parcel, brush, segment);
    }
    if touch.after.a > 0.0 || !has(brush.flags, BRUSH_TEXTURED) {
        (*parcel).traits.cargo.z = brush.traits.w;
    }
    if touch.after.a <= 0.0 {
        return;
    }
    (*parcel).brushed = true;
    (*parcel).fuel = max((*parcel).fuel, brush.fuel * touch.after.a);
    // It warms or chills the fluid as far as its own temperature, and no further.
    let warmth = brush.temperature * touch.after.a;
    if (warmth - (*parcel).traits.cargo.y) * warmth > 0.0 {
        (*parcel).traits.cargo.y = warmth;
    }
    if has(segment.flags, SEGMENT_IMPULSE) {
        (*parcel).impulse += segment.velocity * touch.after.a;
        return;
    }
    let seconds = touch.exposure * segment.duration;
    (*parcel).push += pull(*parcel, brush, segment.velocity, seconds);
    if brush.spray > 0.0 {
        (*parcel).push += spray(*parcel, brush, segment, seconds);
    }
    (*parcel).source += brush.outflow * seconds / now.dt;
}
