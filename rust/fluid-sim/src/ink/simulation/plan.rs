//! Plans a simulation's frame: what fills its fields, its steps, and what is read back.

use fluid_shaders::ink::shared::{Call, Step, TILES_ALL_LIVE, TRAIT_MARGIN};
use glam::Vec4;

use super::{Fill, Input, LONGEST_FRAME, Simulation, step, wraps};
use crate::ink::artistic::REFERENCE_FPS;
use crate::ink::bins::Bins;
use crate::ink::passes::{Passes, Viscosity, pressure_effort};
use crate::ink::picture::Slots;
use crate::ink::segments::{Sheet, Slice, Stroke};
use crate::ink::solids::Placing;
use crate::ink::tiles::{self, Plan};
use crate::ink::{Extra, ForceMode, Form, Frame, Probe, sensor};

/// The seconds between two looks for ink while nothing is emitted.
const LOOK_INTERVAL: f32 = 0.1;
/// In area units per second. Slower flow keeps no tile active, even if the settings never stop it.
const QUIETEST_FLOW: f32 = 0.002;

/// What all the steps of a frame share.
struct Scene {
    /// Whether a brush touches the area, and whether one of those keeps it awake.
    emitting: bool,
    wakes: bool,
    /// Whether a force is turbulent.
    stirs: bool,
    /// Where the forces' bins are in the input buffer, or 0.
    force_bins: u32,
    placing: Placing,
    /// The first sensor, and the keys of all.
    sensors: (u32, Vec<u64>),
    /// Whether any brush or force reads a texture.
    textured: bool,
    /// For skipping tiles: the boxes of the forces, and of the obstacles that have changed.
    boxes: Vec<Vec4>,
}

impl Input<'_> {
    /// The most textures that it can name.
    fn most_pictures(&self) -> usize {
        let brushes = self
            .brushes
            .iter()
            .flat_map(|it| [it.stamp.is_some(), it.paint.is_some_and(|it| it.gradient.is_some())]);
        let outlines =
            self.obstacles.iter().map(|it| &it.outline).chain(self.sensors.iter().map(|it| &it.outline));
        let forms = outlines.map(|outline| matches!(outline.form, Form::Picture(..)));
        let forces = self.forces.iter().map(|force| matches!(force.mode, ForceMode::Texture(_)));
        brushes.chain(forms).chain(forces).filter(|reads| *reads).count()
    }
}

impl Simulation {
    /// Adds this frame's work to `frame`. It must have fields.
    pub fn plan(&mut self, frame: &mut Frame, input: &Input) {
        let fields = self.fields();
        self.history.choose_seed(input.settings);
        self.is_summary_due |= input.delta > 0.0;
        if fields.slot.is_some() && self.fill.is_some() {
            // After the fill it is in step with the others, and can share all their dispatches.
            self.odd = !frame.batches.odd;
        }
        let mut passes = Passes::new(frame, fields, self.odd);
        if let Some(fill) = self.fill.take() {
            let area = self.area.filter(|_| matches!(fill, Fill::Old(..))).unwrap_or(input.area);
            let (call, mut step) = step::geometry(fields.layout, area, input.settings);
            self.history.place_noise(&mut step, area, input.settings);
            passes.begin(call, &step);
            passes.fill(if let Fill::Old(old, unit) = fill { Some((old, unit)) } else { None });
            (self.area, self.solids, self.tiling) = (Some(area), Default::default(), Default::default());
        }
        if input.delta > 0.0 {
            self.plan_steps(&mut passes, input);
            passes.frame.batches.odd_votes +=
                i32::from(fields.slot.is_some()) * if passes.odd { 1 } else { -1 };
        }
        self.odd = passes.odd;
    }

    fn plan_steps(&mut self, passes: &mut Passes, input: &Input) {
        let (settings, layout) = (input.settings, passes.fields.layout);
        let count = ((input.delta / settings.longest_step).ceil() as u32).clamp(1, settings.max_steps);
        let dt = input.delta.min(LONGEST_FRAME) / count as f32;

        let mut bins = std::mem::take(&mut passes.frame.bins);
        bins.is_small = layout.ink.max_element() <= 256;
        let set = passes.fields.slot.map(|_| passes.frame.batches.pictures_with_room(input.most_pictures()));
        let shared = set.map_or(Slots::default(), |set| passes.frame.batches.pictures[set]);
        let mut slots = Slots { overflowed: false, is_read: false, ..shared };
        let mut sheet = Sheet { frame: passes.frame, slots: &mut slots, area: input.area, layout };
        let mut scene = self.write_scene(&mut sheet, &mut bins, input, dt * count as f32);
        set.inspect(|set| passes.frame.batches.pictures[*set] = slots);
        passes.pictures = (Extra::Pictures(slots.textures), set.unwrap_or(0));
        (self.out_of_slots, passes.solids) = (slots.overflowed, scene.placing.has_solids);

        let mut probe = None;
        for index in 0..count {
            let (mut call, mut step) = self.next_step(input, dt, scene.emitting || scene.force_bins != 0);
            let margin = step.max_speed * dt + TRAIT_MARGIN as f32 * call.cell.max_element();
            let slice = Slice { index, count, dt, margin, wraps: wraps(settings) };
            let mut sheet = Sheet { frame: passes.frame, slots: &mut slots, area: input.area, layout };
            bins.reset(call.extent);
            self.strokes.iter().for_each(|stroke| stroke.cut(&mut sheet, &slice, &mut bins));
            (call.segment_bins, step.force_bins) = (bins.write(passes.frame), scene.force_bins);

            let viscosity = Viscosity::new(settings.viscosity, dt, call.cell);
            let (cycles, relaxation) = pressure_effort(settings.pressure_iterations, passes.solids);
            (step.viscosity, step.relaxation) = (viscosity.fused, relaxation);
            let tiles = layout.has_tiles().then(|| {
                let boxes: Vec<_> = scene.boxes.iter().copied().chain(bins.boxes(margin)).collect();
                (
                    self.plan_tiles(
                        input,
                        (&call, &mut step),
                        boxes.len(),
                        index == 0 && scene.placing.changes_all,
                    ),
                    boxes,
                )
            });
            if scene.stirs {
                step.still_below = 0.0;
            }
            if scene.wakes {
                (self.last_input, self.since_look) = (self.serial, 0.0);
            }
            if index + 1 == count {
                probe = self.plan_probe(passes, input, &mut scene, &mut step);
            }

            passes.step = index;
            passes.begin(call, &step);
            scene
                .placing
                .arguments
                .filter(|_| index == 0)
                .inspect(|arguments| passes.place_solids(*arguments));
            passes.skips = matches!(tiles, Some((Plan::Skip(_), _)));
            match tiles {
                Some((Plan::Skip(flags), boxes)) => passes.list_tiles(&boxes, flags),
                Some((Plan::Resume, _)) => passes.list_tiles(&[], TILES_ALL_LIVE),
                _ => {}
            }
            if scene.stirs || step.turbulence > 0.0 || step.burns != 0 {
                passes.react();
            }
            passes.time_step(scene.textured, &viscosity, cycles);
        }
        passes.frame.bins = bins;
        let sensors = probe.as_ref().map_or(0, |probe| probe.keys.len());
        match (std::mem::replace(&mut self.has_sensed, sensors > 0), sensors) {
            (true, 0) => self.forget_readings(),
            (false, 0) => {}
            _ => passes.sense(scene.sensors.0, sensors),
        }
        passes.frame.probes.extend(probe);
    }

    fn write_scene(&mut self, sheet: &mut Sheet, bins: &mut Bins, input: &Input, delta: f32) -> Scene {
        let (mut emitting, mut wakes) = (false, false);
        for brush in
            input.brushes.iter().filter(|it| self.trails.touches(it, input.area, wraps(input.settings)))
        {
            self.history.note_drag(brush.push.drag);
            self.history.burns |= u32::from(brush.fuel > 0.0);
            (emitting, wakes) = (true, wakes || brush.wakes());
        }
        self.strokes.clear();
        let mut seed = self.history.seed;
        self.trails.follow(input.brushes, delta, |brush, path| {
            if brush.flicker > 0.0 {
                seed = seed.wrapping_add(1);
                return self.strokes.extend(Stroke::new(
                    sheet,
                    &brush.flickered(self.history.time, seed),
                    path,
                    delta,
                ));
            }
            self.strokes.extend(Stroke::new(sheet, brush, path, delta))
        });

        bins.reset(input.area.extent());
        let written = input.forces.iter().filter(|force| force.write(sheet, bins).is_some());
        let stirs = written.fold(false, |any, force| any | matches!(force.mode, ForceMode::Turbulence(_)));
        let (force_bins, textured, mut boxes) = (bins.write(sheet.frame), sheet.slots.is_read, Vec::new());
        if sheet.layout.has_tiles() {
            boxes.extend(bins.boxes(0.0));
            self.solids.note_changes(input.obstacles, input.area, &mut boxes);
        }
        let placing = self.solids.write(sheet, bins, input.obstacles, delta);
        Scene {
            emitting,
            wakes,
            stirs,
            force_bins,
            textured,
            placing,
            boxes,
            sensors: sensor::write(sheet, input.sensors),
        }
    }

    fn plan_tiles(
        &mut self,
        input: &Input,
        (call, step): (&Call, &mut Step),
        boxes: usize,
        changes_all: bool,
    ) -> Plan {
        let layout = self.fields().layout;
        step.tile_states = layout.tile_states();
        step.quiet_below = input.settings.still_below.max(QUIETEST_FLOW);
        let allowed = tiles::allows_skipping(input.settings, call, step, boxes);
        self.tiling.plan(layout, self.serial, allowed, changes_all, self.mailbox.lock().active_tiles)
    }

    /// What is read back after the frame's last `step`, which is told to report it.
    fn plan_probe(
        &mut self,
        passes: &mut Passes,
        input: &Input,
        scene: &mut Scene,
        step: &mut Step,
    ) -> Option<Probe> {
        let looked = !scene.wakes && input.settings.ambient.color.w == 0.0 && self.is_look_due(input.delta);
        let (counted, keys) = (self.tiling.wants_count(self.serial), std::mem::take(&mut scene.sensors.1));
        (looked || counted || !keys.is_empty()).then_some(())?;
        let (report, words) =
            (passes.fields.report(), (sensor::report_bytes(keys.len()) / size_of::<u32>()) as u32);
        let start =
            passes.fields.slot.map_or(Some(0), |_| passes.frame.batches.reserve_report(report, words))?;
        step.report_start = start;
        step.visible_above = if looked { input.settings.visible_above } else { step.visible_above };
        Some(Probe {
            report,
            start,
            serial: self.serial,
            looked,
            counted,
            keys,
            mailbox: self.mailbox.clone(),
        })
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
    pub(super) fn tick(&mut self, dt: f32) -> bool {
        // Ticks fall between the frames of a game at 60 or 120 a second, so rounding never skips one.
        let ticks = |time: f64| (time * f64::from(REFERENCE_FPS) + 0.1).floor();
        let before = ticks(self.history.time);
        self.history.time += f64::from(dt);
        self.history.steps = self.history.steps.wrapping_add(1);
        self.serial += 1;
        ticks(self.history.time) > before
    }
}
