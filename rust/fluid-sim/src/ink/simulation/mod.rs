//! The running state of one simulation.

mod history;
mod plan;
mod snapshot;
mod step;

use std::sync::Arc;

use glam::{BVec2, Vec2};
use parking_lot::Mutex;

use self::history::History;
pub use self::snapshot::Snapshot;
use crate::ink::segments::Stroke;
use crate::ink::sensor::Mailbox;
use crate::ink::solids::Solids;
use crate::ink::summary::Request;
use crate::ink::tiles::Tiling;
use crate::ink::trails::Trails;
use crate::ink::{
    Area, BrushInput, Edge, Extra, Fields, ForceInput, Frame, ObstacleInput, Reading, SensorInput, Settings,
    Summary,
};

/// The most seconds that one frame simulates. The rest is dropped: a hitch must not cause another.
pub const LONGEST_FRAME: f32 = 1.0 / 45.0 * 3.0;

/// What a simulation is given in a frame.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The seconds since the last frame. At 0 nothing moves, and brushes and forces are ignored.
    pub delta: f32,
    /// The area that it covers now.
    pub area: Area,
    /// Whether the ink stays in the domain when the area changes. Otherwise it goes with the area.
    pub anchored: bool,
    /// How the fluid behaves.
    pub settings: &'a Settings,
    /// The brushes, in painting order.
    pub brushes: &'a [BrushInput],
    /// The force fields.
    pub forces: &'a [ForceInput],
    /// The obstacles' forms. Those beyond the area cost a test each.
    pub obstacles: &'a [ObstacleInput],
    /// The sensors' forms.
    pub sensors: &'a [SensorInput],
}

/// What the fields must be filled with before the next step.
#[derive(Clone, Copy)]
enum Fill {
    Nothing,
    /// Other fields, with their pixels per area unit.
    Old(Extra, f32),
}

/// One simulation. Without fields it holds nothing, and only follows the brushes.
#[derive(Default)]
pub struct Simulation {
    fields: Option<Fields>,
    odd: bool,
    fill: Option<Fill>,
    /// The area of the last step.
    area: Option<Area>,
    history: History,
    /// Counts all its steps, and its requests for summaries. Answers from the GPU name them.
    serial: u32,
    summaries: u32,
    /// Whether the fields have changed since the last of those.
    is_summary_due: bool,
    last_input: u32,
    since_look: f32,
    mailbox: Arc<Mutex<Mailbox>>,
    trails: Trails,
    solids: Solids,
    tiling: Tiling,
    strokes: Vec<Stroke>,
    out_of_slots: bool,
    /// Whether the last frame read a sensor.
    has_sensed: bool,
}

impl Simulation {
    /// An empty simulation. Whatever `fields` hold is cleared in its first frame.
    pub fn new(fields: Fields) -> Self {
        let mut simulation = Self::default();
        simulation.start_in(Some(fields));
        simulation
    }

    /// Starts empty in other fields, or goes on without any.
    pub fn start_in(&mut self, fields: Option<Fields>) {
        (self.fields, self.area) = (fields, None);
        self.clear();
    }

    /// The fields that it runs on. It must have some.
    pub fn fields(&self) -> Fields {
        self.fields.expect("the simulation has fields")
    }

    /// The area that its fields cover, once it has taken a step.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// Removes all ink and flow in the next frame.
    pub fn clear(&mut self) {
        self.fill = Some(Fill::Nothing);
        self.history = History::default();
        self.forget_readings();
        self.forget_summary(None);
    }

    /// The world has moved by `offset` in the domain, and the ink is to move with it.
    pub fn shift(&mut self, offset: Vec2) {
        self.area.iter_mut().for_each(|area| area.origin += offset);
        self.history.shift_by(offset);
        self.trails.resume();
        self.forget_summary(Some(offset));
    }

    /// Has a copy for scripts made after `frame`, if the last one is out of date.
    pub fn summarize(&mut self, frame: &mut Frame) {
        if let Some(area) = self.area.filter(|_| std::mem::take(&mut self.is_summary_due)) {
            self.summaries += 1;
            let (number, mailbox) = (self.summaries, self.mailbox.clone());
            frame.summaries.push(Request { fields: self.fields(), area, number, mailbox });
        }
    }

    /// Asks the latest copy for scripts, if there is one. It is a few frames old.
    pub fn query<R>(&self, question: impl FnOnce(&Summary) -> R) -> Option<R> {
        self.mailbox.lock().summary.as_ref().map(question)
    }

    /// Drops the copies that are on their way. The latest one is dropped too, unless it is to be shifted.
    pub fn forget_summary(&mut self, shift: Option<Vec2>) {
        let mut mailbox = self.mailbox.lock();
        mailbox.summary = mailbox.summary.take().zip(shift).map(|(mut summary, offset)| {
            summary.shift(offset);
            summary
        });
        (mailbox.summarized_at, self.is_summary_due) = (self.summaries, true);
    }

    /// Starts every brush's stroke anew.
    pub fn lift_brushes(&mut self) {
        self.trails.lift();
    }

    /// Moves its ink and flow to `fields` of another layout in the next frame. The old fields are free after that
    /// frame. Neither may be in an atlas.
    pub fn move_to(&mut self, fields: Fields) {
        let old = self
            .area
            .map_or(Fill::Nothing, |area| Fill::Old(Extra::Old(self.fields(), self.odd), area.unit()));
        self.fill.get_or_insert(old);
        self.fields = Some(fields);
    }

    /// Moves exactly as it is to `fields` of the same layout, before anything else that `frame` does.
    pub fn relocate(&mut self, frame: &mut Frame, fields: Fields) {
        let (old, odd) = ((self.fields(), self.odd), frame.batches.odd);
        if self.fill.is_none() {
            frame.moves.push([old, (fields, odd)]);
        }
        (self.fields, self.odd) = (Some(fields), odd);
    }

    /// Whether a brush touches the area in this frame.
    pub fn is_touched(&self, brush: &BrushInput, area: Area, settings: &Settings) -> bool {
        self.trails.touches(brush, area, wraps(settings))
    }

    /// Whether any of the brushes begins a stroke in this frame.
    pub fn has_new_stroke(&self, brushes: &[BrushInput]) -> bool {
        brushes.iter().any(|brush| self.trails.is_new_stroke(brush))
    }

    /// Follows the brushes through a frame in which it sleeps, so that a stroke that comes in has no gap.
    pub fn watch(&mut self, brushes: &[BrushInput], delta: f32) {
        self.trails.follow(brushes, delta, |_, _| ());
    }

    /// Whether its next frame has work to do even if no time passes.
    pub fn is_unfilled(&self) -> bool {
        self.fill.is_some()
    }

    /// Whether a look at the ink after the last input found none that is visible.
    pub fn is_spent(&self) -> bool {
        self.mailbox.lock().empty_at > self.last_input
    }

    /// Visits the latest readings of the sensors that reach into the area. They are a few frames old.
    pub fn readings(&self, visit: impl FnMut(&Reading)) {
        self.mailbox.lock().readings.iter().for_each(visit);
    }

    /// Drops the readings, and those still on their way.
    fn forget_readings(&self) {
        let mut mailbox = self.mailbox.lock();
        mailbox.read_at = self.serial;
        mailbox.readings.clear();
    }

    /// Whether the last frame left out a brush or force, for want of a texture slot.
    pub fn is_out_of_slots(&self) -> bool {
        self.out_of_slots
    }
}

fn wraps(settings: &Settings) -> BVec2 {
    BVec2::new(settings.edges[0] == Edge::Wrap, settings.edges[2] == Edge::Wrap)
}
