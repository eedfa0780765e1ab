//! Writes a brush and its path as the kernels read them.

use std::f32::consts::{PI, SQRT_2};

use fluid_shaders::ink::shared::{self, *};
use glam::{Vec2, Vec3, Vec4};

use crate::ink::area::half_box;
use crate::ink::artistic::REFERENCE_FPS;
use crate::ink::bins::Bins;
use crate::ink::picture::{Slots, flag};
use crate::ink::trail::Path;
use crate::ink::{Area, BrushInput, Contact, Frame, Layout, MaskSource, Pose, Spray};

/// The speed that a spray reaches per unit of force and of its cap scale.
const SPRAY_SPEED: f32 = 2.4;
/// The speed at a brush's edge per unit of outflow force, before the cap.
const OUTFLOW_SPEED: f32 = 2.0;
/// The sideways share of the pull at a scatter of 1.
const SCATTER: f32 = 0.9;
/// Carried traits times their weight must fit a half float.
const MAX_TRAIT: f32 = 400.0;
/// Stronger sources would empty a cell many times over in one step.
const MAX_OUTFLOW: f32 = 60.0;

/// A brush's entry in the input buffer, and its path through the frame.
pub(crate) struct Stroke {
    path: Path,
    brush: u32,
    segments: u32,
    flags: u32,
    /// The velocity of a splat, in area units per second.
    impulse: Vec2,
    /// Whether it is laid at once, in the frame's last step.
    single: bool,
    textured: bool,
    /// How far its effects reach, in stamp radii.
    reach: f32,
}

/// One step's share of a frame.
pub(crate) struct Slice {
    pub index: u32,
    pub count: u32,
    pub dt: f32,
    /// How far from a stamp fluid may be and still cross it, in area units.
    pub margin: f32,
    pub wraps: glam::BVec2,
}

/// Where a frame's brushes and forces are written.
pub(crate) struct Sheet<'a> {
    pub frame: &'a mut Frame,
    pub slots: &'a mut Slots,
    pub area: Area,
    pub layout: Layout,
}

impl Sheet<'_> {
    /// The longer side of a flow cell, in pixels.
    pub fn cell_pixels(&self) -> f32 {
        (self.area.size / self.layout.flow.as_vec2()).max_element()
    }
}

impl Stroke {
    /// Writes the brush. `None` if it has no slot for its textures.
    pub fn new(sheet: &mut Sheet, input: &BrushInput, path: Path, delta: f32) -> Option<Self> {
        let unit = sheet.area.unit();
        let speed = path.length() / (unit * delta);
        let haste = (speed / input.push.full_speed.max(1e-6)).min(1.0);
        let radius = input.pose.basis.determinant().abs().sqrt() / unit;
        let segments = path.segments(input.quality);
        let mut brush = Brush {
            flags: flag(input.uniform, BRUSH_UNIFORM),
            hardness: input.hardness,
            temperature: input.temperature,
            fuel: input.fuel,
            // A texture's eddies are as small as its features, not as large as the whole of it.
            radius: if input.stamp.is_some() { radius.min(0.04) } else { radius },
            pull: input.push.pull,
            pull_cap: input.push.cap,
            scatter: SCATTER * input.push.scatter * haste,
            traits: Vec4::W * input.push.drag,
            ..Default::default()
        };
        if let Some(paint) = input.paint {
            let diffusivity = (paint.diffusivity + paint.fast_diffusivity * haste) / DIFFUSIVITY_UNIT;
            let fade = Vec3::new(paint.fade_rate, paint.evaporation, diffusivity);
            brush.traits = fade.min(Vec3::splat(MAX_TRAIT)).extend(input.push.drag);
            brush.flags |= BRUSH_INKS;
            brush.color = paint.color;
            brush.overwrite = 1.0 - paint.blend;
            brush.bleed = paint.bleed;
        }
        if let Some(spray) = input.spray {
            set_spray(&mut brush, &spray, speed, path.aim(1.0) != Vec2::ZERO);
        }
        set_look(sheet, &mut brush, input, segments)?;

        let (flags, impulse) = match input.contact {
            // The pressure takes half of what a round stamp adds.
            Contact::Splat(velocity) => (SEGMENT_IMPULSE, 2.0 * velocity / unit),
            _ => (flag(input.quality == 0, SEGMENT_DOT), Vec2::ZERO),
        };
        Some(Self {
            brush: sheet.frame.push(&brush),
            segments,
            flags: flags | flag(path.fresh, SEGMENT_FRESH),
            impulse,
            single: path.fresh || input.quality == 0,
            textured: input.stamp.is_some(),
            reach: 1.0 + BLEED_REACH * brush.bleed,
            path,
        })
    }

    /// Writes the segments that fall in `slice`, and files them in `bins`.
    pub fn cut(&self, sheet: &mut Sheet, slice: &Slice, bins: &mut Bins) {
        let frame_seconds = slice.dt * slice.count as f32;
        if self.single {
            if slice.index + 1 == slice.count {
                let seconds = if self.path.fresh { REFERENCE_FPS.recip() } else { frame_seconds };
                self.write(sheet, slice, bins, Vec2::new(0.0, 1.0), Vec2::ONE, seconds);
            }
            return;
        }
        let pieces = self.segments.div_ceil(slice.count);
        for piece in 0..pieces {
            let in_step = Vec2::new(piece as f32, piece as f32 + 1.0) / pieces as f32;
            let in_frame = (in_step + slice.index as f32) / slice.count as f32;
            self.write(sheet, slice, bins, in_frame, in_step, slice.dt / pieces as f32);
        }
    }

    fn write(
        &self,
        sheet: &mut Sheet,
        slice: &Slice,
        bins: &mut Bins,
        span: Vec2,
        during: Vec2,
        seconds: f32,
    ) {
        let area = sheet.area;
        let (from, to) = (self.path.pose(span.x), self.path.pose(span.y));
        let (Some(start_to_stamp), Some(end_to_stamp)) = (area.inverse(from.basis), area.inverse(to.basis))
        else {
            return;
        };
        let (start, end) = (area.place(from.centre()), area.place(to.centre()));
        let segment = shared::Segment {
            start_to_stamp,
            end_to_stamp,
            start,
            end,
            during,
            velocity: self.impulse + (end - start) / seconds,
            spray_direction: self.path.aim(span.y),
            duration: seconds,
            reach: if self.textured { self.reach * SQRT_2 } else { self.reach },
            brush: self.brush,
            flags: self.flags,
            ..Default::default()
        };
        let size = self.half_size(&from).max(self.half_size(&to)) / area.unit() + slice.margin;
        let (low, high) = (start.min(end) - size, start.max(end) + size);
        // Across a joined edge, the stamp comes in on the other side.
        let copies = |wraps: bool| if wraps { -1..=1 } else { 0..=0 };
        for y in copies(slice.wraps.y) {
            for x in copies(slice.wraps.x) {
                let shift = Vec2::new(x as f32, y as f32) * area.extent();
                if bins.overlaps(low + shift, high + shift) {
                    let index =
                        sheet.frame.push(&Segment { start: start + shift, end: end + shift, ..segment });
                    bins.add(index, low + shift, high + shift);
                }
            }
        }
    }

    fn half_size(&self, pose: &Pose) -> Vec2 {
        let round = Vec2::new(pose.basis.row(0).length(), pose.basis.row(1).length());
        if self.textured {
            half_box(pose.basis) * self.reach.min(SQRT_2)
        } else {
            round * self.reach.max(WAKE_REACH)
        }
    }
}

fn set_spray(brush: &mut Brush, spray: &Spray, speed: f32, aimed: bool) {
    let force = (spray.force * (1.0 + spray.speed_gain * speed)).min(spray.limit);
    // A fan is a jet plus an outflow. The pressure would cancel the outflow, so it is asked for as divergence.
    let all_round = spray.half_angle >= PI - 1e-3;
    let force = if aimed || all_round { force } else { 0.0 };
    let fanned = (spray.half_angle / PI).powi(2);
    brush.spray = force * (1.0 - fanned) * spray.add_scale * REFERENCE_FPS;
    brush.spray_cap = force * spray.cap_scale * SPRAY_SPEED;
    brush.spray_angle = spray.half_angle.min(0.5 * PI);
    let outward = (spray.outflow + 0.5 * force * fanned).min(spray.limit);
    let edge_speed = outward * (OUTFLOW_SPEED * spray.add_scale).min(spray.cap_scale * SPRAY_SPEED);
    brush.outflow = (2.0 * edge_speed / brush.radius).min(MAX_OUTFLOW);
}

fn set_look(sheet: &mut Sheet, brush: &mut Brush, input: &BrushInput, segments: u32) -> Option<()> {
    let gradient = input.paint.and_then(|paint| paint.gradient);
    if input.stamp.is_none() && gradient.is_none() {
        return Some(());
    }
    let mut look = Look::default();
    let basis = input.pose.basis;
    if let Some(stamp) = input.stamp {
        let ink_per_pixel = (sheet.layout.ink.as_vec2() / sheet.area.size).max_element();
        let on_ink = Vec2::new(basis.x_axis.length(), basis.y_axis.length()) * ink_per_pixel;
        look.stamp = sheet.slots.bind(&stamp.picture, (0.5 * stamp.picture.size / on_ink).min_element())?;
        look.resolution = on_ink.min(0.5 * stamp.picture.size);
        look.samples = (input.quality / segments).max(1) as f32;
        look.mask_threshold = stamp.mask.threshold;
        look.mask_softness = stamp.mask.softness;
        (look.mask_source, look.mask_color) = match stamp.mask.source {
            MaskSource::Alpha => (0, Vec4::ZERO),
            MaskSource::Luminance => (MASK_LUMINANCE, Vec4::ZERO),
            MaskSource::ColorRange(color, tolerance) => (MASK_COLOR_RANGE, color.extend(tolerance)),
            MaskSource::Saturation => (MASK_SATURATION, Vec4::ZERO),
        };
        brush.flags |= BRUSH_TEXTURED
            | flag(stamp.mask.inverted, BRUSH_MASK_INVERTED)
            | flag(stamp.colored, BRUSH_TEXTURE_COLOR)
            | flag(stamp.content_motion, BRUSH_CONTENT_MOTION);
    }
    if let Some(gradient) = gradient {
        look.gradient = sheet.slots.bind(&gradient.picture, 1.0)?;
        let axis = basis.transpose() * gradient.direction.unwrap_or(Vec2::X);
        look.gradient_axis = axis.normalize_or_zero();
        brush.flags |= BRUSH_GRADIENT | flag(gradient.direction.is_some(), BRUSH_LINEAR_GRADIENT);
    }
    brush.look = sheet.frame.push(&look);
    Some(())
}
