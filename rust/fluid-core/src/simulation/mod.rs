//! The running state of one simulation, and the planning of its frames.

mod step;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use fluid_shaders::shared::TRAIT_MARGIN;

use crate::artistic::REFERENCE_FPS;
use crate::passes::{Passes, Viscosity, pressure_effort};
use crate::picture::Slots;
use crate::segments::{Sheet, Slice, Stroke};
use crate::trail::Trail;
use crate::{Area, BrushInput, Contact, Extra, Fields, ForceInput, Frame, Probe, Settings};

/// A longer frame is cut into several steps, so that a slow game shows the same flow as a fast one.
const LONGEST_STEP: f32 = 1.0 / 45.0;
/// Time beyond this many steps is dropped: a hitch must not cause another.
const MAX_STEPS: u32 = 3;
/// The most seconds that one frame simulates.
pub const LONGEST_FRAME: f32 = LONGEST_STEP * MAX_STEPS as f32;
/// The seconds between two looks for ink while nothing is emitted.
const PROBE_INTERVAL: f32 = 0.1;
/// The tightest that suction packs ink: in area units, and at least in texels.
const SQUEEZE_RADIUS: (f32, f32) = (0.014, 5.0);

/// What a simulation is given in a frame.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The seconds since the last frame. At 0 nothing moves, and brushes and forces are ignored.
    pub delta: f32,
    /// The paper that it covers now.
    pub area: Area,
    /// Whether the ink stays on the paper when the area changes. Otherwise it goes with the area.
    pub anchored: bool,
    /// How the fluid behaves.
    pub settings: &'a Settings,
    /// The brushes, in painting order.
    pub brushes: &'a [BrushInput],
    /// The force fields.
    pub forces: &'a [ForceInput],
}

/// What the fields must be filled with before the next step.
#[derive(Clone, Copy)]
enum Fill {
    Nothing,
    /// Other fields, with their pixels per area unit.
    Old(Extra, f32),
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
    since_probe: f32,
    empty_at: Arc<AtomicU32>,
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
            since_probe: 0.0,
            empty_at: Arc::default(),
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

    /// The paper that its fields cover, once it has taken a step.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// Removes all ink and flow in the next frame.
    pub fn clear(&mut self) {
        self.fill = Some(Fill::Nothing);
        self.least_drag = None;
    }

    /// Starts every brush's stroke anew.
    pub fn lift_brushes(&mut self) {
        self.trails.clear();
    }

    /// Moves its ink and flow to `fields` in the next frame. The old fields are free after that frame.
    pub fn move_to(&mut self, fields: Fields) {
        let old = self
            .area
            .map_or(Fill::Nothing, |area| Fill::Old(Extra::Old(self.fields.id, self.odd), area.unit()));
        self.fill.get_or_insert(old);
        self.fields = fields;
    }

    /// Whether its next frame has work to do even if no time passes.
    pub fn is_unfilled(&self) -> bool {
        self.fill.is_some()
    }

    /// Whether a look at the ink after the last input found none that is visible.
    pub fn is_spent(&self) -> bool {
        self.empty_at.load(Ordering::Relaxed) > self.last_input
    }

    /// Whether the last frame left out a brush or force, for want of a texture slot.
    pub fn is_out_of_slots(&self) -> bool {
        self.out_of_slots
    }

    /// Adds this frame's work to `frame`.
    pub fn plan(&mut self, frame: &mut Frame, input: &Input) {
        let mut passes =
            Passes { frame, fields: self.fields, odd: self.odd, stage: 0, call: Default::default() };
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
        let layout = self.fields.layout;
        let count = ((input.delta / LONGEST_STEP).ceil() as u32).min(MAX_STEPS);
        let dt = (input.delta / count as f32).min(LONGEST_STEP);
        let emitting = input.brushes.iter().any(|brush| brush.contact != Contact::Lifted);

        let mut slots = Slots::default();
        let mut bins = std::mem::take(&mut passes.frame.bins);
        let mut sheet = Sheet { frame: passes.frame, slots: &mut slots, area: input.area, layout };
        self.follow_brushes(&mut sheet, input.brushes, dt * count as f32);
        bins.reset(input.area.extent());
        let forced = input.forces.iter().filter_map(|force| force.write(&mut sheet, &mut bins)).count() > 0;
        let force_bins = bins.write(sheet.frame);
        let pictures = if slots.used == 0 { Extra::None } else { Extra::Pictures(slots.textures) };
        self.out_of_slots = slots.overflowed;

        for index in 0..count {
            let (mut call, mut step) = self.next_step(input, dt, emitting || forced);
            let margin = step.max_speed * dt + TRAIT_MARGIN as f32 * call.cell.max_element();
            let slice = Slice { index, count, dt, margin, wraps: call.wrap.cmpne(glam::IVec2::ZERO) };
            let mut sheet = Sheet { frame: passes.frame, slots: &mut slots, area: input.area, layout };
            bins.reset(call.extent);
            self.strokes.iter().for_each(|stroke| stroke.cut(&mut sheet, &slice, &mut bins));
            call.segment_bins = bins.write(passes.frame);
            step.force_bins = force_bins;
            if input.forces.iter().any(ForceInput::squeezes) {
                call.squeeze_radius = SQUEEZE_RADIUS.0.max(SQUEEZE_RADIUS.1 * call.texel.max_element());
            }
            if emitting {
                (self.last_input, self.since_probe) = (self.serial, 0.0);
            } else if index + 1 == count && self.probe(passes.frame, input.delta) {
                step.visible_above = input.settings.visible_above;
            }

            let viscosity = Viscosity::new(input.settings.viscosity, dt, call.cell);
            let (cycles, relaxation) = pressure_effort(input.settings.pressure_iterations);
            (step.viscosity, step.relaxation) = (viscosity.fused, relaxation);
            passes.begin(call, &step);
            passes.time_step(pictures, &viscosity, cycles);
        }
        passes.frame.bins = bins;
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

    /// Asks for a look at the ink after this step, if one is due.
    fn probe(&mut self, frame: &mut Frame, delta: f32) -> bool {
        self.since_probe += delta;
        let due = self.since_probe >= PROBE_INTERVAL;
        if due {
            self.since_probe = 0.0;
            frame.probes.push(Probe {
                fields: self.fields.id,
                serial: self.serial,
                empty_at: self.empty_at.clone(),
            });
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
