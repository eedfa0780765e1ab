//! Which obstacles and sensors one controller meets, in its own domain.

use fluid_sim::ink::{Area, Form, MAX_SENSORS, ObstacleInput, Outline, SensorInput, Simulation};
use glam::{Affine2, Vec2};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::{Present, ink};
use crate::base::diagnostics::Diagnostics;
use crate::scene::drawn::{self, Placement};
use crate::scene::forms::{Figure, Motion, Piece, Survey, Track};
use crate::systems::ink::controller::{Domain, Space};
use crate::systems::ink::sensor::Sample;

/// An obstacle that crosses this share of the area's shorter side in one frame was put there, and pushes nothing.
const JUMP: f32 = 0.5;
/// The share of a position that a few products of transforms may be off by.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// Thin forms are thickened, so those this many flow cells beyond the area may still reach into it.
const MARGIN_CELLS: f32 = 2.0;

/// An awake controller in one frame.
pub struct Meeting<'a> {
    pub controller: Gd<CanvasItem>,
    pub diagnostics: &'a Diagnostics,
    pub domain: &'a Domain,
    /// Whether the domain is of the same kind as in the last frame.
    pub same_space: bool,
    /// How many times as long as this frame its step is.
    pub frames: f32,
    pub layer: i64,
    pub mask: i64,
}

/// What a controller has met.
#[derive(Default)]
pub struct Reach {
    pub obstacles: Vec<ObstacleInput>,
    /// The obstacles that rigid bodies carry, by their index.
    pub carried: Vec<(usize, InstanceId)>,
    pub sensors: Vec<SensorInput>,
    /// Of the way from global pixels to the domain.
    track: Track,
}

/// The part of a canvas that a controller covers.
struct Window {
    canvas: Rid,
    /// With its margin.
    area: Area,
    /// The box around that in global pixels.
    bounds: Area,
    to_global: Affine2,
}

impl Reach {
    /// Finds this frame's obstacles and sensors, and passes on what `simulation` has read for the sensors.
    pub fn meet(&mut self, meeting: &Meeting, simulation: Option<&Simulation>) {
        self.clear();
        if meeting.layer | meeting.mask == 0 {
            return;
        }
        let ink = ink();
        let present = &mut *ink.world.present.borrow_mut();
        present.survey();
        if present.obstacles.pieces.is_empty() && present.sensors.pieces.is_empty() {
            return;
        }
        let Some(window) = Window::of(meeting) else { return };
        if meeting.domain.delta > 0.0 {
            self.meet_obstacles(meeting, &window, present);
        }
        self.meet_sensors(meeting, &window, &present.sensors);
        let (controller, Some(simulation)) = (meeting.controller.instance_id(), simulation) else { return };
        simulation.readings(|reading| {
            // A sensor that has gone since the GPU was asked hears nothing.
            if self.sensors.binary_search_by_key(&reading.key, |sensor| sensor.key).is_ok() {
                present.samples.push(Sample {
                    sensor: InstanceId::from_i64(reading.key as i64),
                    controller,
                    ink: reading.ink,
                    temperature: reading.temperature,
                    velocity: window.to_global.transform_vector2(reading.velocity),
                });
            }
        });
    }

    pub fn clear(&mut self) {
        self.obstacles.clear();
        self.carried.clear();
        self.sensors.clear();
    }

    fn meet_obstacles(&mut self, meeting: &Meeting, window: &Window, present: &Present) {
        if !meeting.same_space {
            self.track = Track::default();
        }
        let Domain { space, from_global, area, .. } = *meeting.domain;
        // A jump of the controller moves the world in its domain, unless the domain is the world's.
        let resets = if space != Space::Own { 0 } else { drawn::placement(&meeting.controller).resets };
        let domain = self.track.follow(present.number, Placement { transform: window.to_global, resets });
        let domain_before = domain
            .before
            .map(|before| if before == domain.now { from_global } else { drawn::inverse(before) });
        for (piece, body) in window.pieces(&present.obstacles, meeting) {
            let now = from_global * piece.motion.now;
            let before =
                domain_before.and_then(|then| departure(piece.motion, meeting.domain, then)).unwrap_or(now);
            let mut add = |outline: &Outline| {
                let (transform, before) = (now * outline.transform, before * outline.transform);
                let jumped = transform.translation.distance(before.translation) > JUMP * area.unit()
                    || meeting.frames == 0.0;
                let outline = Outline { form: outline.form.clone(), transform };
                let before = if jumped { transform } else { drawn_out(before, transform, meeting.frames) };
                self.carried.extend(body.map(|body| (self.obstacles.len(), body)));
                self.obstacles.push(ObstacleInput { outline, before });
            };
            match &piece.figure {
                Figure::Outline(outline) => add(outline),
                Figure::HalfPlane(space) => {
                    window.seen_from(now * *space).and_then(|seen| below(seen, *space)).iter().for_each(add)
                }
                Figure::Tiles(tiles) => match window
                    .seen_from(now)
                    .map(|seen| tiles.borrow_mut().within(seen))
                {
                    Some(Ok(Some(terrain))) => {
                        add(&Outline { form: Form::Terrain(terrain), transform: Affine2::IDENTITY })
                    }
                    Some(Err(message)) => {
                        meeting.diagnostics.report(&meeting.controller, "its area", "too many tiles", message)
                    }
                    _ => {}
                },
            }
        }
    }

    fn meet_sensors(&mut self, meeting: &Meeting, window: &Window, survey: &Survey) {
        let mut count = 0;
        for entry in
            survey.entries.iter().filter(|it| it.canvas == window.canvas && it.layers & meeting.layer != 0)
        {
            let pieces = &survey.pieces[entry.pieces.clone()];
            // The forms beyond the area count towards the mean too.
            if pieces.iter().any(|piece| window.touches(piece)) {
                count += 1;
                self.sensors.extend(pieces.iter().filter_map(|piece| {
                    let Figure::Outline(outline) = &piece.figure else { return None };
                    let transform = meeting.domain.from_global * piece.motion.now * outline.transform;
                    let outline = Outline { form: outline.form.clone(), transform };
                    Some(SensorInput { key: entry.id.to_i64() as u64, outline })
                }));
            }
        }
        if count > MAX_SENSORS {
            let message = format!(
                "holds over {MAX_SENSORS} sensors, and the rest read nothing. Disable some, or narrow their collision_mask."
            );
            meeting.diagnostics.report(&meeting.controller, "its area", "too many sensors", message);
        }
    }
}

impl Window {
    /// `None` while the controller is scaled to nothing.
    fn of(meeting: &Meeting) -> Option<Self> {
        let Domain { area, layout, from_global, .. } = *meeting.domain;
        let to_global =
            from_global.is_finite().then(|| drawn::inverse(from_global)).filter(Affine2::is_finite)?;
        let margin = MARGIN_CELLS * (area.size / layout.flow.as_vec2()).max_element();
        let area = Area { origin: area.origin - margin, size: area.size + 2.0 * margin };
        Some(Self { canvas: meeting.domain.canvas, area, bounds: area.bounds(to_global), to_global })
    }

    fn touches(&self, piece: &Piece) -> bool {
        piece.bounds.is_none_or(|other| other.overlaps(self.bounds))
    }

    fn pieces<'a>(
        &'a self,
        survey: &'a Survey,
        meeting: &Meeting,
    ) -> impl Iterator<Item = (&'a Piece, Option<InstanceId>)> {
        // The camera would drag an obstacle of another parallax layer through the ink.
        let (layer, mask) = ((self.canvas, meeting.domain.parallax), meeting.mask);
        let met = survey
            .entries
            .iter()
            .filter(move |entry| (entry.canvas, entry.parallax) == layer && entry.layers & mask != 0);
        met.flat_map(|entry| survey.pieces[entry.pieces.clone()].iter().map(|piece| (piece, entry.body)))
            .filter(|it| self.touches(it.0))
    }

    /// The box around the area in the space that `to_domain` starts from.
    fn seen_from(&self, to_domain: Affine2) -> Option<Area> {
        Some(self.area.bounds(drawn::inverse(to_domain)))
            .filter(|seen| seen.origin.is_finite() && seen.size.is_finite())
    }
}

/// Where an obstacle's move in the domain began, if it made one. `domain_before` is the last frame's `from_global`.
fn departure(motion: Motion, domain: &Domain, domain_before: Affine2) -> Option<Affine2> {
    let (now, before) = (domain.from_global * motion.now, domain_before * motion.before?);
    if domain_before == domain.from_global {
        return Some(before);
    }
    let way = |from: Affine2| from.translation.distance(now.translation);
    // A camera that follows the obstacle shortens its way over the screen, but no camera lengthens it.
    let own = domain.from_global * motion.before?;
    if domain.space == Space::Screen && way(own) <= way(before) {
        return Some(own);
    }
    // Two nodes that move together far from the origin differ by rounding alone.
    let rounding = ROUNDING * domain.from_global.translation.length();
    Some(if way(before) > rounding { before } else { Affine2 { translation: now.translation, ..before } })
}

/// Where a move from `before` to `now` would have begun, had it lasted so many times as long.
fn drawn_out(before: Affine2, now: Affine2, times: f32) -> Affine2 {
    if times <= 1.0 || before == now {
        return before;
    }
    let (matrix2, translation) = (
        now.matrix2 + (before.matrix2 - now.matrix2) * times,
        now.translation.lerp(before.translation, times),
    );
    Affine2 { matrix2, translation }
}

/// The part of `seen` that lies below the x axis. Both are in `space`.
fn below(seen: Area, space: Affine2) -> Option<Outline> {
    let (low, high) = (seen.origin.max(Vec2::new(f32::MIN, 0.0)), seen.origin + seen.size);
    let transform = space * Affine2::from_translation(0.5 * (low + high));
    (high.y > low.y).then_some(Outline { form: Form::Rectangle(high - low), transform })
}
