//! Joins a brush's positions, one a frame, into a smooth path.

use glam::{Mat2, Vec2};

use crate::ink::{Aim, Bearing, BrushInput, Contact, Pose};

/// A path is cut so finely that it strays at most this many pixels from the curve.
const FLATNESS: f32 = 0.2;
/// The most that a stamp or a spray turns within one segment, in radians.
const TURN_PER_SEGMENT: f32 = 0.08;
/// The most segments in one frame's stroke, whatever its quality.
const MAX_SEGMENTS: u32 = 48;
/// A sharper turn between two frames is a corner, in radians.
const CORNER: f32 = 1.35;
/// How much tighter than the last frame's a bend may be. A sudden one is a corner, and must not bulge.
const BEND_GROWTH: f32 = 2.0;
/// The seconds over which velocity is averaged, and after which a resting brush forgets its bend.
const MEMORY: f32 = 0.1;
/// Slower than this, in pixels per second, a brush rests.
const RESTING_SPEED: f32 = 1.0;

/// What is remembered of a brush between frames.
pub(crate) struct Trail {
    pose: Pose,
    bearing: Option<Bearing>,
    mirrored: bool,
    contact: Contact,
    /// The last movement, and the curvature measured where it began.
    chord: Option<Vec2>,
    curvature: Option<f32>,
    rested: f32,
    velocity: Vec2,
    aim: Vec2,
}

/// A brush's path through one frame.
pub(crate) struct Path {
    from: Pose,
    to: Pose,
    /// The angle through which the pivot's arc turns.
    bend: f32,
    /// The angle through which the stamp turns, if it does so gradually.
    spin: Option<f32>,
    aim: Vec2,
    sweep: f32,
    /// Whether it starts a stroke, and so has no length.
    pub fresh: bool,
}

impl Trail {
    pub fn new(brush: &BrushInput) -> Self {
        Self {
            pose: brush.pose,
            bearing: brush.bearing,
            mirrored: brush.mirrored,
            contact: Contact::Lifted,
            chord: None,
            curvature: None,
            rested: 0.0,
            velocity: Vec2::ZERO,
            aim: Vec2::ZERO,
        }
    }

    /// The trail of a brush whose stroke has come from `pivot`.
    pub fn arriving(brush: &BrushInput, pivot: Vec2) -> Self {
        Self { pose: Pose { pivot, ..brush.pose }, contact: brush.contact, ..Self::new(brush) }
    }

    /// Where the stroke that `brush` continues was a frame ago.
    pub fn pivot_before(&self, brush: &BrushInput) -> Option<Vec2> {
        (self.contact == brush.contact).then(|| self.departure(brush).pivot)
    }

    /// A single stamp, which leaves the trail as it is.
    pub fn stamp(&self, brush: &BrushInput) -> Path {
        let aim = match brush.spray.map(|spray| spray.aim) {
            Some(Aim::Direction(direction)) => direction.normalize_or_zero(),
            _ => self.aim,
        };
        Path { from: brush.pose, to: brush.pose, bend: 0.0, spin: None, aim, sweep: 0.0, fresh: true }
    }

    /// Moves on to where the brush is `delta` seconds later.
    pub fn follow(&mut self, brush: &BrushInput, delta: f32) -> Path {
        let fresh = self.contact != brush.contact;
        if fresh {
            *self = Self { aim: self.aim, contact: brush.contact, ..Self::new(brush) };
        }
        let flipped = self.mirrored != brush.mirrored;
        // A character that turns around has not swept its brush across to the other side.
        let (from, to) = (if flipped { brush.pose } else { self.departure(brush) }, brush.pose);
        (self.pose, self.bearing, self.mirrored) = (brush.pose, brush.bearing, brush.mirrored);
        let chord = to.pivot - from.pivot;
        let moving = chord.length() > RESTING_SPEED * delta;
        self.rested = if moving { 0.0 } else { self.rested + delta };
        self.velocity = self.velocity.lerp(chord / delta, 1.0 - (-delta / MEMORY).exp());
        if self.rested > MEMORY {
            (self.chord, self.curvature) = (None, None);
        }
        let bend = if moving { self.bend(chord) } else { 0.0 };

        let last_aim = self.aim;
        self.steer(brush, if moving { chord } else { Vec2::ZERO });
        let sweeps = brush.spray.is_some_and(|spray| spray.sweeps) && !fresh && !flipped;
        let sweep = if sweeps && last_aim != Vec2::ZERO && self.aim != Vec2::ZERO {
            last_aim.angle_to(self.aim)
        } else {
            0.0
        };

        // A mirrored stamp has no gradual way to get there.
        let gradual = brush.interpolates_basis && from.basis.determinant() * to.basis.determinant() > 0.0;
        let spin = gradual.then(|| from.basis.x_axis.angle_to(to.basis.x_axis));
        Path { from, to, bend, spin, aim: self.aim, sweep, fresh }
    }

    /// Where this frame's stroke starts. A camera that follows the brush shortens it, but no camera lengthens it.
    fn departure(&self, brush: &BrushInput) -> Pose {
        let Some((now, last)) = brush.bearing.zip(self.bearing).filter(|(now, last)| now.view != last.view)
        else {
            return self.pose;
        };
        let own = now.own_movement(&last);
        if own.length() <= brush.pose.pivot.distance(self.pose.pivot) {
            let shape = if now.view.matrix2 == last.view.matrix2 { self.pose } else { brush.pose };
            Pose { pivot: brush.pose.pivot - own, ..shape }
        } else {
            self.pose
        }
    }

    /// The turn of the arc over `chord`, from the circle through the last three positions.
    fn bend(&mut self, chord: Vec2) -> f32 {
        let Some(before) = self.chord.replace(chord) else { return 0.0 };
        let turn = before.angle_to(chord);
        let measured = if turn.abs() < CORNER { 2.0 * turn.sin() / (before + chord).length() } else { 0.0 };
        let trusted = match self.curvature.replace(measured) {
            None => measured,
            Some(last) if last * measured > 0.0 => {
                measured.abs().min(BEND_GROWTH * last.abs()).copysign(measured)
            }
            Some(_) => 0.0,
        };
        2.0 * (0.5 * trusted * chord.length()).clamp(-0.7, 0.7).asin()
    }

    fn steer(&mut self, brush: &BrushInput, movement: Vec2) {
        let Some(spray) = brush.spray else { return };
        let wanted = match spray.aim {
            Aim::Direction(direction) => direction,
            Aim::Motion => movement,
            Aim::Velocity if self.rested < MEMORY => self.velocity,
            Aim::Velocity => Vec2::ZERO,
        };
        // A brush moved by physics ticks stands still in some frames. That is no rest.
        let holds = spray.keeps_direction || (self.chord.is_some() && self.rested < 0.4 * MEMORY);
        self.aim = wanted.try_normalize().unwrap_or(if holds { self.aim } else { Vec2::ZERO });
    }
}

impl Path {
    /// How many straight segments draw it well.
    pub fn segments(&self, quality: u32) -> u32 {
        let length = self.from.pivot.distance(self.to.pivot);
        let for_bend = (length * self.bend.abs() / (8.0 * FLATNESS)).sqrt();
        let for_turns = self.spin.unwrap_or(0.0).abs().max(self.sweep.abs()) / TURN_PER_SEGMENT;
        (for_bend.max(for_turns).ceil() as u32).min(quality).clamp(1, MAX_SEGMENTS)
    }

    /// The pose after the share `t` of the frame.
    pub fn pose(&self, t: f32) -> Pose {
        let chord = self.to.pivot - self.from.pivot;
        let half = 0.5 * self.bend;
        let reach = if half.abs() > 1e-4 { (half * t).sin() / half.sin() } else { t };
        let pivot = self.from.pivot + Vec2::from_angle(half * (t - 1.0)).rotate(chord) * reach;
        let Some(spin) = self.spin else {
            // The stamp has its new shape at once, and its centre goes there in a straight line.
            let lag = self.from.basis * self.from.offset - self.to.basis * self.to.offset;
            let mirrored = self.from.basis.determinant() * self.to.basis.determinant() < 0.0;
            return Pose { pivot: if mirrored { pivot } else { pivot + lag * (1.0 - t) }, ..self.to };
        };
        let unturned = Mat2::from_angle(-spin) * self.to.basis;
        let basis = Mat2::from_angle(spin * t) * (self.from.basis * (1.0 - t) + unturned * t);
        Pose { pivot, basis, offset: self.from.offset.lerp(self.to.offset, t) }
    }

    /// The spray's direction after the share `t` of the frame, or zero.
    pub fn aim(&self, t: f32) -> Vec2 {
        Vec2::from_angle(self.sweep * (t - 1.0)).rotate(self.aim)
    }

    /// The pixels that the pivot moves.
    pub fn length(&self) -> f32 {
        self.from.pivot.distance(self.to.pivot)
    }
}
