//! What a 2D and a 3D liquid do alike: their memory, their frames, their emitters and their states.

use std::collections::HashMap;

use fluid_gpu::Recording;
use fluid_sim::liquid::*;
use glam::{Mat4, Vec3, Vec4};
use godot::prelude::*;

use super::emitter::{Spout, Visit};
use super::{listed, run_aside, system};
use crate::base::diagnostics::{Diagnostics, path_in_scene, warn};
use crate::gpu::{self, Allocation, Kernels};
use crate::runtime::pace::{CATCH_UP_STEP, Pace, Timing};
use crate::runtime::{Listed, clock};
use crate::scene::immersion::Wetting;

/// A node's settings, in global units.
pub struct Config {
    pub layout: Result<Layout, String>,
    pub gravity: Vec3,
    pub viscosity: f32,
    pub density: f32,
    /// But for its gravity and its metre.
    pub settings: Settings,
    pub timing: Timing,
    pub pauses_off_screen: bool,
    pub collision_layer: i64,
}

/// Where a liquid's grid is.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub layout: Layout,
    pub from_global: Mat4,
}

impl Grid {
    /// A cell's side in global units.
    pub fn cell(self) -> f32 {
        self.from_global.determinant().abs().cbrt().recip()
    }
}

/// What a node holds.
#[derive(Default)]
pub struct Tank<S> {
    pub(super) listed: Option<Listed>,
    running: Option<(Simulation<S>, Allocation)>,
    /// As of the last frame.
    pub grid: Option<Grid>,
    /// What it is to hold from its next frame on.
    saved: Option<Snapshot>,
    /// The calls of `fill()` that wait: from the cube around the unit sphere to global units, and the colour.
    pub fills: Vec<(Mat4, Vec4)>,
    visits: HashMap<InstanceId, Visit>,
    /// Whether its next frame counts the emitters that fill as done.
    is_restored: bool,
    pace: Pace,
    /// The seconds to simulate outside its frames.
    pub behind: f64,
    has_warned: bool,
    /// A layout that the GPU had no memory for.
    refused: Option<Layout>,
}

impl<S: Scene> Tank<S> {
    pub fn simulation(&self) -> Option<&Simulation<S>> {
        self.running.as_ref().map(|it| &it.0)
    }

    pub fn is_sleeping(&self) -> bool {
        self.fills.is_empty() && self.saved.is_none() && self.simulation().is_none_or(Simulation::is_sleeping)
    }

    pub fn count(&self) -> usize {
        let counted = || self.simulation().map_or(0, |it| it.report().count as usize);
        self.saved.as_ref().map_or_else(counted, |saved| saved.positions().len())
    }

    /// Has it hold `snapshot`, or nothing.
    pub fn replace(&mut self, snapshot: Option<Snapshot>) {
        (self.is_restored, self.has_warned) = (snapshot.is_some(), false);
        (self.running, self.saved, self.behind) = (None, snapshot, 0.0);
        self.fills.clear();
        system().is_busy.set(true);
    }

    /// It waits for the GPU.
    fn read(&self) -> Option<Snapshot> {
        self.saved
            .clone()
            .or_else(|| Some(self.simulation()?.snapshot(|id, bytes| gpu::read(id, Some(bytes)))))
    }
}

/// The node of a liquid.
pub trait Liquid {
    type Scene: Scene;
    const AXES: u32;
    /// The global units in a metre.
    const METRE: f32;

    fn kernels() -> impl Iterator<Item = &'static Kernels>;
    fn node(&self) -> Gd<Node>;
    fn diagnostics(&self) -> &Diagnostics;
    fn tank(&self) -> &Tank<Self::Scene>;
    fn tank_mut(&mut self) -> &mut Tank<Self::Scene>;
    fn config(&self) -> Config;
    /// Its canvas or scenario, and the way from its own space to global units.
    fn place(&self) -> (Rid, Mat4);
    fn is_on_screen(&self) -> bool;
    /// What it meets in a step that is so many times as long as this frame. At 0, nothing has moved.
    fn meet(&mut self, grid: Grid, frames: f32) -> Self::Scene;
    /// Brings its drawing up to date with its memory.
    fn show(&mut self);

    /// Starts or stops running, on entering the tree and with the editor's preview.
    fn join(&mut self, preprocess: f64) {
        let node = self.node();
        let tank = self.tank_mut();
        tank.listed = None;
        if godot::classes::Engine::singleton().is_editor_hint() {
            *tank = Tank::default();
        }
        if Self::kernels().all(Kernels::are_supported) {
            tank.listed = listed(&node, |all| &all.liquids);
        }
        if tank.listed.is_some() {
            Self::kernels().for_each(Kernels::warm_up);
            if tank.running.is_none() && tank.saved.is_none() {
                tank.behind = tank.behind.max(preprocess);
            }
        }
        self.show();
    }

    fn run_frame(&mut self, recording: &mut Recording, spouts: &[Spout]) {
        let (node, config) = (self.node(), self.config());
        if !(Self::kernels().all(Kernels::are_ready) || clock::is_stepping()) {
            return system().is_busy.set(true);
        }
        if node.can_process() {
            self.catch_up(spouts);
        }
        let mut pace = std::mem::take(&mut self.tank_mut().pace);
        let is_seen = || !config.pauses_off_screen || self.is_on_screen();
        let (passed, delta) = pace.next(&node, config.timing, is_seen);
        self.tank_mut().pace = pace;
        self.step(recording, spouts, delta, delta / passed.max(1e-6));
        self.show();

        let (system, tank) = (system(), self.tank());
        system.is_busy.set(system.is_busy.get() || !tank.is_sleeping());
        if let (Some(simulation), Some(grid)) = (tank.simulation(), tank.grid) {
            let wetting = |reading: &Reading| Wetting {
                sensor: InstanceId::from_i64(reading.key as i64),
                liquid: node.instance_id(),
                submersion: reading.submersion,
                velocity: grid.from_global.inverse().transform_vector3(reading.velocity),
            };
            system.wettings.borrow_mut().extend(simulation.report().readings.iter().map(wetting));
        }
    }

    /// Runs the seconds that it is behind, and the fills that wait.
    fn run_now(&mut self) {
        if self.tank().listed.is_some() {
            self.catch_up(&system().spouts());
            if !self.tank().fills.is_empty() {
                run_aside(|recording| self.step(recording, &[], 0.0, 0.0));
            }
        }
    }

    fn catch_up(&mut self, spouts: &[Spout]) {
        let behind = std::mem::take(&mut self.tank_mut().behind);
        let steps = (behind / CATCH_UP_STEP - 0.01).ceil();
        for _ in 0..steps as u32 {
            // Its reports come too late to tell when it may sleep.
            self.tank_mut().running.iter_mut().for_each(|it| it.0.stir());
            run_aside(|recording| self.step(recording, spouts, (behind / steps) as f32, 0.0));
        }
    }

    /// All that it holds. It waits for the GPU.
    fn snapshot(&mut self) -> Option<Snapshot> {
        self.run_now();
        self.tank().read()
    }

    /// Its grid and its canvas or scenario, unless it has too many cells or no size.
    fn grid(&self, config: &Config) -> Option<(Grid, Rid)> {
        let (node, (space, to_global)) = (self.node(), self.place());
        let report = |subject, kind, message: &str| self.diagnostics().report(&node, subject, kind, message);
        let layout =
            *config.layout.as_ref().map_err(|message| report("cell_size", "too many cells", message)).ok()?;
        if !to_global.is_finite() {
            report("transform", "not finite", "is not finite. Check what sets the position and scale.");
        }
        let is_flattened =
            [to_global.x_axis, to_global.y_axis, to_global.z_axis].iter().any(|axis| axis.length() < 1e-4);
        let from_global =
            (to_global * layout.to_local()).try_inverse().filter(|it| it.is_finite() && !is_flattened)?;
        Some((Grid { layout, from_global }, space))
    }

    /// Records `delta` seconds.
    fn step(&mut self, recording: &mut Recording, spouts: &[Spout], delta: f32, frames: f32) {
        let config = self.config();
        let Some((grid, space)) = self.grid(&config) else { return };
        let tank = self.tank_mut();
        let mut emitters = Vec::new();
        let is_restored = !spouts.is_empty() && std::mem::take(&mut tank.is_restored);
        for spout in spouts.iter().filter(|it| it.space == space && it.mask & config.collision_layer != 0) {
            emitters.extend(tank.visits.entry(spout.id).or_default().emit(spout, grid, delta, is_restored));
        }
        if delta > 0.0 {
            tank.visits.retain(|id, _| id.lookup_validity());
        }
        let room = MAX_EMITTERS.saturating_sub(emitters.len()).min(tank.fills.len());
        emitters.extend(tank.fills.drain(..room).map(|(region, color)| {
            let (transform, mode) = (grid.from_global * region, SourceMode::Fill);
            Emitter {
                key: 0,
                mode,
                transform,
                is_box: true,
                came_from: Vec3::ZERO,
                velocity: Vec3::ZERO,
                share: 1.0,
                color,
            }
        }));
        if emitters.len() > MAX_EMITTERS {
            let message =
                format!("holds over {MAX_EMITTERS} emitters, and the rest do nothing. Turn some off.");
            self.diagnostics().report(&self.node(), "its box", "too many emitters", message);
        }
        if !self.allocate(grid.layout, emitters.iter().any(|it| it.mode != SourceMode::Drain)) {
            return;
        }
        // Under Compatibility a picture is only copied if it is shown when it is painted.
        self.show();
        let scene = self.meet(grid, frames);
        let settings = Settings {
            gravity: grid.from_global.transform_vector3(config.gravity),
            metre: Self::METRE / grid.cell(),
            ..config.settings
        };
        let (node, tank) = (self.node(), self.tank_mut());
        let Some((simulation, _)) = &mut tank.running else { return };
        tank.grid = Some(grid);
        simulation.record(recording, &settings, (&emitters, &scene), delta);
        if simulation.report().was_full && !std::mem::replace(&mut tank.has_warned, true) {
            warn(format!(
                "{} \"{}\" holds its {} particles, so no more are added. Raise max_particles, or drain some.",
                node.get_class(),
                path_in_scene(&node),
                grid.layout.capacity
            ));
        }
    }

    /// Gives it memory of `layout` if it holds anything or `is_wanted`. Returns whether it has some.
    fn allocate(&mut self, layout: Layout, is_wanted: bool) -> bool {
        let tank = self.tank_mut();
        if tank.running.as_ref().is_some_and(|it| it.1.has_failed()) {
            tank.refused = tank.running.take().map(|it| it.0.memory().layout);
            let message = "needs more video memory than there is. Raise it, or lower size or max_particles.";
            self.diagnostics().report(&self.node(), "cell_size", "no memory", message);
            return false;
        }
        if tank.simulation().is_some_and(|it| it.memory().layout != layout) {
            (tank.saved, tank.running, tank.has_warned) = (tank.read(), None, false);
        }
        if tank.running.is_none() && (is_wanted || tank.saved.is_some()) && tank.refused != Some(layout) {
            tank.running = Some(Allocation::new(|recording| {
                let mut simulation = Simulation::new(Memory::create(recording, layout));
                tank.saved.take().iter().for_each(|saved| simulation.restore(recording, saved));
                simulation
            }));
        }
        tank.running.is_some()
    }

    /// Moves what it remembers in global units.
    fn shift(&mut self, offset: Vec3) {
        let tank = self.tank_mut();
        tank.fills.iter_mut().for_each(|fill| fill.0.w_axis += offset.extend(0.0));
        tank.grid.iter_mut().for_each(|grid| grid.from_global *= Mat4::from_translation(-offset));
    }
}
