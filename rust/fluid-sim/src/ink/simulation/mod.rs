//! The running state of one simulation, and the planning of its frames.

mod step;

use std::collections::HashMap;
use std::sync::Arc;

use fluid_shaders::ink::shared::TRAIT_MARGIN;
use glam::Vec2;
use parking_lot::Mutex;

use crate::ink::artistic::REFERENCE_FPS;
use crate::ink::bins::Bins;
use crate::ink::passes::{Passes, Viscosity, pressure_effort};
use crate::ink::picture::Slots;
use crate::ink::segments::{Sheet, Slice, Stroke};
use crate::ink::sensor::{self, Mailbox};
use crate::ink::trail::Trail;
use crate::ink::{
    Area, BrushInput, Contact, Extra, Fields, ForceInput, Frame, ObstacleInput, Probe, Reading, SensorInput,
    Settings,
};

/// A longer frame is cut into several steps, so that a slow game shows the same flow as a fast one.
const LONGEST_STEP: f32 = 1.0 / 45.0;
/// Time beyond this many steps is dropped: a hitch must not cause another.
const MAX_STEPS: u32 = 3;
/// The most seconds that one frame simulates.
pub const LONGEST_FRAME: f32 = LONGEST_STEP * MAX_STEPS as f32;
/// The seconds between two looks for ink while nothing is emitted.
const LOOK_INTERVAL: f32 = 0.1;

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

/// Where a frame's forces, obstacles and sensors are in the input buffer. 0 stands for none.
struct Scene {
    force_bins: u32,
    solid_bins: u32,
    /// The first sensor, and the keys of all.
    sensors: (u32, Vec<u64>),
    /// Whether any brush or force reads a texture.
    textured: bool,
}

/// One simulation.
pub struct Simulation {
    fields: Fields,
    odd: bool,
    fill: Option<Fill>,
    /// The area of the last step.
    area: Option<Area>,
    time: f64,
    last_dt: f32,
    serial: u32,
    last_input: u32,
    since_look: f32,
    mailbox: Arc<Mutex<Mailbox>>,
    /// The wind that the flow holds.
    wind: Vec2,
    /// The decay rate of flow that no brush has touched: the lowest of any brush so far.
    least_drag: Option<f32>,
    trails: HashMap<(u64, u32), (Trail, u32)>,
    strokes: Vec<Stroke>,
    out_of_slots: bool,
}

impl Simulation {
    /// An empty simulation. Whatever `fields` hold is cleared in its first frame.
    pub fn new(fields: Fields) -> Self {
        Self {
            fields,
            odd: false,
            fill: Some(Fill::Nothing),
            area: None,
            time: 0.0,
            last_dt: 0.0,
            serial: 0,
            last_input: 0,
            since_look: 0.0,
            mailbox: Arc::default(),
            wind: Vec2::ZERO,
            least_drag: None,
            trails: HashMap::new(),
            strokes: Vec::new(),
            out_of_slots: false,
        }
    }

    /// The fields that it runs on.
    pub fn fields(&self) -> Fields {
        self.fields
    }

    /// The seconds that it has run.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The area that its fields cover, once it has taken a step.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// Removes all ink and flow in the next frame.
    pub fn clear(&mut self) {
        self.fill = Some(Fill::Nothing);
        self.least_drag = None;
        self.wind = Vec2::ZERO;
        self.forget_readings();
    }

    /// Starts every brush's stroke anew.
    pub fn lift_brushes(&mut self) {
        self.trails.clear();
    }

    /// Moves its ink and flow to `fields` in the next frame. The old fields are free after that frame.
    pub fn move_to(&mut self, fields: Fields) {
        let old =
            self.area.map_or(Fill::Nothing, |area| Fill::Old(Extra::Old(self.fields, self.odd), area.unit()));
        self.fill.get_or_insert(old);
        self.fields = fields;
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

    /// Adds this frame's work to `frame`.
    pub fn plan(&mut self, frame: &mut Frame, input: &Input) {
        let mut passes = Passes {
            frame,
            fields: self.fields,
            odd: self.odd,
            stage: 0,
            call: Default::default(),
            solids: false,
        };
        if let Some(fill) = self.fill.take() {
            let area = self.area.filter(|_| matches!(fill, Fill::Old(..))).unwrap_or(input.area);
            let (call, step) = step::geometry(self.fields.layout, area, input.settings);
            passes.begin(call, &step);
            passes.fill(if let Fill::Old(old, unit) = fill { Some((old, unit)) } else { None });
            self.area = Some(area);
        }
        if input.delta > 0.0 {
            self.plan_steps(&mut passes, input);
        }
        self.odd = passes.odd;
    }

    fn plan_steps(&mut self, passes: &mut Passes, input: &Input) {
        let count = ((input.delta / LONGEST_STEP).ceil() as u32).min(MAX_STEPS);
        let dt = (input.delta / count as f32).min(LONGEST_STEP);
        let emitting = input.brushes.iter().any(|brush| brush.contact != Contact::Lifted);
        let mut bins = std::mem::take(&mut passes.frame.bins);
        let mut slots = Slots::default();
        let mut sheet =
            Sheet { frame: passes.frame, slots: &mut slots, area: input.area, layout: self.fields.layout };
        let scene = self.write_scene(&mut sheet, &mut bins, input, dt * count as f32);
        let pictures = Extra::Pictures(slots.textures);
        self.out_of_slots = slots.overflowed;

        let mut looked = false;
        for index in 0..count {
            let (mut call, mut step) = self.next_step(input, dt, emitting || scene.force_bins != 0);
            let margin = step.max_speed * dt + TRAIT_MARGIN as f32 * call.cell.max_element();
            let slice = Slice { index, count, dt, margin, wraps: call.wrap.cmpne(glam::IVec2::ZERO) };
            let mut sheet = Sheet {
                frame: passes.frame,
                slots: &mut slots,
                area: input.area,
                layout: self.fields.layout,
            };
            bins.reset(call.extent);
            self.strokes.iter().for_each(|stroke| stroke.cut(&mut sheet, &slice, &mut bins));
            call.segment_bins = bins.write(passes.frame);
            passes.solids = scene.solid_bins != 0;
            step.force_bins = scene.force_bins;
            if emitting {
                (self.last_input, self.since_look) = (self.serial, 0.0);
            } else if index + 1 == count && self.is_look_due(input.delta) {
                (step.visible_above, looked) = (input.settings.visible_above, true);
            }

            let viscosity = Viscosity::new(input.settings.viscosity, dt, call.cell);
            let (cycles, relaxation) = pressure_effort(input.settings.pressure_iterations, passes.solids);
            (step.viscosity, step.relaxation) = (viscosity.fused, relaxation);
            passes.begin(call, &step);
            if index == 0 && passes.solids {
                passes.place_solids(scene.solid_bins, pictures);
            }
            passes.time_step(if scene.textured { pictures } else { Extra::None }, &viscosity, cycles);
        }
        passes.frame.bins = bins;

        let (first, keys) = scene.sensors;
        if keys.is_empty() {
            self.forget_readings();
        } else {
            passes.sense(first, keys.len(), pictures);
        }
        if looked || !keys.is_empty() {
            let (report, serial, mailbox) = (self.fields.report(), self.serial, self.mailbox.clone());
            passes.frame.probes.push(Probe { report, serial, looked, keys, mailbox });
        }
    }

    /// Writes what all the steps of a frame of `delta` seconds share.
    fn write_scene(&mut self, sheet: &mut Sheet, bins: &mut Bins, input: &Input, delta: f32) -> Scene {
        self.follow_brushes(sheet, input.brushes, delta);
        bins.reset(input.area.extent());
        for force in input.forces {
            force.write(sheet, bins);
        }
        let (force_bins, textured) = (bins.write(sheet.frame), sheet.slots.used > 0);
        bins.reset(input.area.extent());
        for obstacle in input.obstacles {
            obstacle.write(sheet, bins, delta);
        }
        Scene {
            force_bins,
            textured,
            solid_bins: bins.write(sheet.frame),
            sensors: sensor::write(sheet, input.sensors),
        }
    }

    fn follow_brushes(&mut self, sheet: &mut Sheet, brushes: &[BrushInput], delta: f32) {
        self.strokes.clear();
        for brush in brushes {
            let (trail, seen) = self.trails.entry(brush.key).or_insert_with(|| (Trail::new(brush), 0));
            *seen = self.serial;
            let path = match brush.contact {
                Contact::Stamp | Contact::Splat(_) => trail.stamp(brush),
                Contact::Lifted | Contact::Stroke(_) => trail.follow(brush, delta),
            };
            if brush.contact != Contact::Lifted {
                self.least_drag =
                    Some(self.least_drag.map_or(brush.push.drag, |drag| drag.min(brush.push.drag)));
                self.strokes.extend(Stroke::new(sheet, brush, path, delta));
            }
        }
        self.trails.retain(|_, (_, seen)| *seen == self.serial);
    }

    /// Whether this frame should look for visible ink.
    fn is_look_due(&mut self, delta: f32) -> bool {
        self.since_look += delta;
        let due = self.since_look >= LOOK_INTERVAL;
        if due {
            self.since_look = 0.0;
        }
        due
    }

    /// Advances the clock by `dt`, and says whether it passed a tick of the 60 Hz clock.
    fn tick(&mut self, dt: f32) -> bool {
        // Ticks fall between the frames of a game at 60 or 120 a second, so rounding never skips one.
        let ticks = |time: f64| (time * f64::from(REFERENCE_FPS) + 0.1).floor();
        let before = ticks(self.time);
        self.time += f64::from(dt);
        self.serial += 1;
        ticks(self.time) > before
    }
}
