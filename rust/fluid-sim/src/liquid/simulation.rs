//! One liquid from frame to frame: what a frame runs, and when it sleeps.

use std::sync::Arc;

use fluid_gpu::Recording;
use fluid_shaders::liquid::shared::SourceMode;
use parking_lot::Mutex;

use super::emitter::Poured;
use super::passes::Passes;
use super::report::{self, Question};
use super::{Emitter, Memory, Report, Scene, Settings};

/// It sleeps after so many seconds of calm.
const CALM_SECONDS: f32 = 1.0;

/// A liquid on the GPU, in a scene of either dimension.
pub struct Simulation<S> {
    pub(super) memory: Memory,
    pub(super) time: f64,
    pub(super) steps: u32,
    pub(super) seed: u32,
    /// The most particles that have ever been added, and the most that there are now.
    pub(super) added: f64,
    pub(super) most: u32,
    /// Whether its particles have changed outside a frame.
    pub(super) is_unsurveyed: bool,
    pub(super) is_restored: bool,
    poured: Poured,
    serial: u64,
    report: Arc<Mutex<Report>>,
    /// What is on the grid, and whether that has walls.
    placed: Option<(S, bool)>,
    /// What it was last read for.
    sensed: S,
    /// What has not changed since the frame `stirred_at`.
    steady: Option<(S, Settings, Vec<Emitter>)>,
    stirred_at: u64,
    calm_for: f32,
}

impl<S: Scene> Simulation<S> {
    /// An empty one.
    pub fn new(memory: Memory) -> Self {
        Self {
            memory,
            time: 0.0,
            steps: 0,
            seed: 0,
            added: 0.0,
            most: 0,
            is_unsurveyed: false,
            is_restored: false,
            poured: Poured::default(),
            serial: 0,
            report: Arc::default(),
            placed: None,
            sensed: S::default(),
            steady: None,
            stirred_at: 0,
            calm_for: 0.0,
        }
    }

    /// Its resources.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The latest that has come back from the GPU.
    pub fn report(&self) -> impl std::ops::Deref<Target = Report> {
        self.report.lock()
    }

    /// There are no more particles than this. Those up to it that do not exist have a position that is absurdly far.
    pub fn most_particles(&self) -> u32 {
        self.most
    }

    /// Whether it rests, and runs no step.
    pub fn is_sleeping(&self) -> bool {
        self.calm_for >= CALM_SECONDS || (self.most == 0 && !self.is_unsurveyed)
    }

    /// Has it stay awake for a while.
    pub fn stir(&mut self) {
        (self.calm_for, self.stirred_at) = (0.0, self.serial + 1);
    }

    /// Records a frame of `delta` seconds. Without any time it only fills, and reads the sensors.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        settings: &Settings,
        (emitters, scene): (&[Emitter], &S),
        delta: f32,
    ) {
        let layout = self.memory.layout;
        let (mut rules, steps, viscosity_rounds) = settings.rules(layout, delta);
        let (mut sources, adds) = self.poured.sources(emitters, layout, (&rules, steps));
        let fills = sources.iter().any(|it| it.mode == SourceMode::Fill as u32);
        let had_foam = self.take_stock(settings, (emitters, scene), adds, delta);
        let runs = !self.is_sleeping() && (steps > 0 || fills || self.is_unsurveyed);
        if !runs && (self.sensed.senses_as(scene) || self.serial == 0) {
            return;
        }
        [rules.has_solids, rules.has_forces] = scene.contents().map(u32::from);
        sources.iter_mut().for_each(|it| it.poured = it.poured.wrapping_add(self.seed.wrapping_mul(7919)));
        rules.source_count = sources.len() as u32;
        rules
            .bodies
            .iter_mut()
            .zip(scene.bodies())
            .for_each(|(slot, body)| *slot = body.centre.extend(body.radius));
        recording.timestamp("fluid_fx:solver_begin");
        recording.upload(self.memory.named("rules"), 0, &[rules]);
        recording.clear(self.memory.named("report"));
        if runs && !sources.is_empty() {
            recording.upload(self.memory.named("sources"), 0, &sources);
        }
        let passes = &mut Passes { recording, memory: &mut self.memory, rules, random: 0, most: self.most };
        for step in (0..steps.max(1)).filter(|_| runs) {
            passes.random = self.seed.wrapping_mul(0x9e37_79b9).wrapping_add(self.steps);
            let [from, to] = [step, step + 1].map(|step| step as f32 / steps.max(1) as f32);
            let placed = self.placed.as_ref().filter(|it| it.1 == settings.has_walls).map(|it| &it.0);
            if scene.place_solids(passes, placed, from..to) {
                passes.make_room();
                self.placed = Some((scene.clone(), settings.has_walls));
            }
            if step == 0 && rules.has_forces != 0 {
                scene.place_forces(passes, self.time, self.seed);
            }
            // Particles that are new do not move in a step, so this one only brings back the grid.
            if std::mem::take(&mut self.is_restored) {
                passes.step(viscosity_rounds);
            }
            if step == 0 && fills {
                passes.fill();
            }
            if steps > 0 {
                passes.pour(&sources, step);
                passes.step(viscosity_rounds);
                (self.steps, self.time) = (self.steps.wrapping_add(1), self.time + f64::from(rules.dt));
            }
        }
        let has_foam = settings.foam > 0.0 || had_foam;
        if runs {
            passes.survey();
            self.is_unsurveyed = false;
            if !scene.bodies().is_empty() {
                passes.weigh_bodies();
            }
            if has_foam {
                passes.move_foam();
            }
        }
        let sensors = scene.sense(passes);
        passes.recording.timestamp("fluid_fx:solver_end");
        if runs && layout.axes() == 2 {
            passes.draw(has_foam);
            passes.recording.timestamp("fluid_fx:solver_drawn");
        }
        (self.serial, self.sensed) = (self.serial + 1, scene.clone());
        let bodies = scene.bodies().to_vec();
        let question = Question {
            serial: self.serial,
            added: self.added,
            sensors,
            bodies,
            metre: settings.metre,
            is_whole: runs,
        };
        let (report, bytes) = (self.report.clone(), report::bytes(question.sensors.len()));
        recording.read_back(self.memory.named("report"), bytes as u32, move |answer| {
            report.lock().update(&question, answer)
        });
    }

    /// Brings the count of particles and the time of calm up to date. Returns whether there is foam.
    fn take_stock(
        &mut self,
        settings: &Settings,
        (emitters, scene): (&[Emitter], &S),
        adds: f64,
        delta: f32,
    ) -> bool {
        if settings.seed != 0 || self.seed == 0 {
            self.seed = if settings.seed != 0 { settings.seed } else { crate::fresh_seed() };
        }
        let (count, counted_at, is_calm, has_foam) = {
            let report = self.report.lock();
            (report.count, report.added, report.is_calm && report.serial >= self.stirred_at, report.has_foam)
        };
        self.added += adds;
        self.most = (f64::from(count) + self.added - counted_at)
            .ceil()
            .min(self.memory.layout.capacity.into()) as u32;
        let is_steady = |(then, had, drains): &(S, Settings, Vec<Emitter>)| {
            scene.is_near(then) && had == settings && drains == emitters
        };
        if adds > 0.0 || !self.steady.as_ref().is_some_and(is_steady) {
            self.steady = Some((scene.clone(), *settings, emitters.to_vec()));
            self.stir();
        } else if !self.is_sleeping() {
            self.calm_for = if is_calm { self.calm_for + delta } else { 0.0 };
        }
        // Foam outlives the last particle.
        self.is_unsurveyed |= has_foam && self.most == 0;
        has_foam
    }
}
