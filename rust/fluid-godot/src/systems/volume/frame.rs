//! A volume's frames: its memory, its place, and what it meets.

use std::collections::HashMap;

use fluid_gpu::Recording;
use fluid_sim::particles::Bounds;
use fluid_sim::volume::*;
use glam::{IVec3, Mat4, Vec3};
use godot::classes::Engine;
use godot::prelude::*;

use super::FluidVolume3D;
use super::display::Display;
use super::emitter::{Vent, Visit};
use super::firelight::Firelight;
use super::system::{KERNELS, run_aside, system};
use super::texture::Textures;
use crate::base::convert::{mat4, vec3};
use crate::gpu::{self, Allocation};
use crate::runtime::pace::{CATCH_UP_STEP, Pace, Timing};
use crate::runtime::{Listed, clock};
use crate::scene::cameras::Cameras;
use crate::scene::worlds::scenario_of;
use crate::systems::world_3d::{Meeting, Reach};

/// What a node holds. Each thing is dropped before what it shows.
#[derive(Default)]
pub struct Running {
    pub listed: Option<Listed>,
    pub display: Option<Display>,
    pub firelight: Option<Firelight>,
    pub textures: Option<Textures>,
    pub held: Option<(Simulation, Vec<Allocation>)>,
    /// What it is to hold from its next frame on.
    pub saved: Option<Snapshot>,
    /// From global metres, as of the last frame.
    pub to_grid: Option<Mat4>,
    /// With `world_space`, the middle of its box. That follows the node in steps of two cells.
    pub anchor: Option<Vec3>,
    pub visits: HashMap<InstanceId, Visit>,
    /// The seconds to simulate outside its frames.
    pub behind: f64,
    pace: Pace,
    /// A layout that the GPU had no memory for.
    refused: Option<Layout>,
}

impl Running {
    /// `None` while it is empty.
    pub fn awake(&self) -> Option<&Simulation> {
        self.held.as_ref().map(|it| &it.0).filter(|it| !it.is_sleeping())
    }

    /// It keeps what it holds.
    pub fn leave(&mut self) {
        (self.listed, self.display, self.firelight) = Default::default();
    }

    /// Has it hold `snapshot`, or nothing.
    pub fn replace(&mut self, snapshot: Option<Snapshot>) {
        self.textures.iter_mut().for_each(|it| it.show(None));
        (self.held, self.saved, self.behind) = (None, snapshot, 0.0);
        system().is_busy.set(true);
    }

    /// Returns whether it has that memory.
    pub fn extend(&mut self, extra: Extra) -> bool {
        let Some((simulation, allocations)) = &mut self.held else { return false };
        if !simulation.memory.has(extra) {
            allocations.push(Allocation::new(|recording| simulation.extend(recording, extra)).1);
        }
        true
    }
}

impl FluidVolume3D {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        let (node, running) = (self.to_gd().upcast(), &mut self.running);
        running.leave();
        if Engine::singleton().is_editor_hint() {
            running.replace(None);
            running.visits.clear();
        }
        if KERNELS.iter().all(|it| it.are_supported()) {
            running.listed = system().volumes.add(&node);
        }
        if running.listed.is_some() {
            KERNELS.iter().for_each(|it| it.warm_up());
            system().is_busy.set(true);
            if running.awake().is_none() && running.saved.is_none() {
                running.behind = running.behind.max(self.preprocess);
            }
        }
    }

    pub(super) fn scenario(&self) -> Rid {
        scenario_of(&self.base())
    }

    pub(super) fn run_frame(
        &mut self,
        recording: &mut Recording,
        vents: &[Vent],
        cameras: &mut Cameras,
    ) -> Option<Plan> {
        let system = system();
        if !(KERNELS.iter().all(|it| it.are_ready()) || clock::is_stepping()) {
            vents.iter().for_each(Vent::hold);
            system.is_busy.set(true);
            return None;
        }
        let node = self.to_gd().upcast::<Node3D>();
        if self.running.behind > 0.0 && node.can_process() {
            self.catch_up(vents);
        }
        let timing = Timing {
            is_active: self.simulation_active,
            ignores_time_scale: self.ignore_time_scale,
            max_fps: self.max_fps,
        };
        let mut pace = std::mem::take(&mut self.running.pace);
        let (passed, delta) = pace.next(&node, timing, || {
            self.off_screen_mode == Self::OFF_SCREEN_RUN || {
                let bounds = self.placed(node.get_global_transform()) * self.own_box();
                let bounds = Bounds { min: vec3(bounds.position), max: vec3(bounds.end()) };
                !cameras.audience_of(&node, self.scenario()).misses(bounds)
            }
        });
        self.running.pace = pace;
        let plan = self.step(recording, vents, delta, delta / passed.max(1e-6));
        if let Some(simulation) = self.running.awake() {
            system.is_busy.set(true);
            system.readings.borrow_mut().get_or_insert_default().extend(&simulation.report().readings);
        }
        plan
    }

    /// Runs the seconds that it is behind, and takes up a state that waits.
    pub(super) fn run_now(&mut self) {
        if self.running.listed.is_some() {
            self.catch_up(&system().vents());
            if self.running.saved.is_some() {
                self.step_aside(&[], 0.0);
            }
        }
    }

    fn catch_up(&mut self, vents: &[Vent]) {
        let behind = std::mem::take(&mut self.running.behind);
        let steps = (behind / CATCH_UP_STEP - 0.01).ceil();
        (0..steps as u32).for_each(|_| self.step_aside(vents, (behind / steps) as f32));
    }

    fn step_aside(&mut self, vents: &[Vent], delta: f32) {
        run_aside(|recording| {
            let plan = self.step(recording, vents, delta, 0.0);
            record(recording, Vec::from_iter(plan));
        });
    }

    /// Moves the grid with the node. Returns the way to it, and the cells by which it has moved through the air.
    fn follow(&mut self, layout: Layout, may_scroll: bool) -> Option<(Mat4, IVec3)> {
        let transform = self.to_gd().upcast::<Node3D>().get_global_transform_interpolated();
        let (mut placed, mut shift) = (mat4(self.placed(transform)), Vec3::ZERO);
        if !placed.is_finite() {
            let message = "is not finite. Check what sets the position and scale.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
            return None;
        }
        let (goal, cell) = (placed.w_axis.truncate(), layout.cell_size());
        let anchor = self.running.anchor.filter(|_| self.running.awake().is_some()).unwrap_or(goal);
        if self.world_space {
            shift = 2.0 * ((goal - anchor) / (2.0 * cell)).round() * f32::from(may_scroll);
            placed = Mat4::from_translation(anchor + shift * cell);
        }
        self.running.anchor = Some(placed.w_axis.truncate());
        let is_flattened =
            [placed.x_axis, placed.y_axis, placed.z_axis].iter().any(|axis| axis.length() < 1e-4);
        let to_grid =
            (placed * layout.to_local()).try_inverse().filter(|it| it.is_finite() && !is_flattened)?;
        Some((to_grid, shift.clamp(Vec3::splat(-1024.0), Vec3::splat(1024.0)).as_ivec3()))
    }

    /// Plans `delta` seconds, which are so many `frames`.
    fn step(&mut self, recording: &mut Recording, vents: &[Vent], delta: f32, frames: f32) -> Option<Plan> {
        let node = self.to_gd().upcast::<Node>();
        let layout =
            self.layout().map_err(|it| self.diagnostics.report(&node, "resolution", "too fine", it)).ok();
        let Some((layout, (to_grid, shift))) =
            layout.and_then(|it| Some((it, self.follow(it, delta > 0.0)?)))
        else {
            self.running.to_grid = None;
            return None;
        };
        let is_same = self.running.held.as_ref().is_some_and(|it| it.0.memory.layout == layout);
        let earlier = self.running.to_grid.replace(to_grid).filter(|_| is_same);
        let (scenario, visits) = (self.scenario(), &mut self.running.visits);
        let reaching = vents.iter().filter(|it| it.reaches(&node, scenario, self.collision_layer));
        let emitters: Vec<_> =
            reaching.filter_map(|it| it.emit(visits, (layout, to_grid, shift), delta)).collect();
        visits.retain(|id, _| id.lookup_validity());
        if emitters.len() > MAX_EMITTERS {
            let message =
                format!("holds over {MAX_EMITTERS} emitters, and the rest do nothing. Turn some off.");
            self.diagnostics.report(&node, "its box", "too many emitters", message);
        }
        self.allocate(layout, !emitters.is_empty());
        let was_awake = self.running.awake().is_some();
        (was_awake || (self.running.held.is_some() && !emitters.is_empty())).then_some(())?;

        let meeting = Meeting {
            node: &node,
            diagnostics: &self.diagnostics,
            scenario,
            collision_layer: self.collision_layer,
            collision_mask: self.collision_mask,
            reach: Reach::of_grid(layout.cells().as_vec3()),
            to_grid,
            // A grid that scrolls moves through the air, and not with it.
            earlier: if self.world_space { Some(to_grid) } else { earlier },
            frames,
        };
        let scene = meeting.scene(|_, _, _| 0);
        let input = Input { emitters: &emitters, scene: &scene, shift, delta, is_summarized: self.queryable };
        for extra in input.extras().chain(self.running.textures.is_some().then_some(Extra::Shown)) {
            self.running.extend(extra);
        }
        let (settings, palette) = (self.settings(to_grid), self.palette());
        let Running { held: Some((simulation, _)), textures, .. } = &mut self.running else { return None };
        textures.iter_mut().for_each(|it| it.show(Some(&simulation.memory)));
        simulation.set_palette(recording, &palette);
        let plan = simulation.plan(recording, &settings, input);
        if was_awake && simulation.is_sleeping() {
            system().emptied.borrow_mut().push(node.instance_id());
        }
        plan
    }

    /// Gives it memory of `layout` if it holds anything or `is_wanted`.
    fn allocate(&mut self, layout: Layout, is_wanted: bool) {
        let running = &mut self.running;
        if let Some((simulation, _)) =
            running.held.as_ref().filter(|it| it.1.iter().any(Allocation::has_failed))
        {
            running.refused = Some(simulation.memory.layout);
            running.replace(None);
            let message = "needs more video memory than there is. Lower it, or detail.";
            return self.diagnostics.report(&self.base(), "resolution", "no memory", message);
        }
        let old = running.held.take_if(|it| it.0.memory.layout != layout);
        if old.is_some() {
            running.textures.iter_mut().for_each(|it| it.show(None));
            running.visits.values_mut().for_each(Visit::break_trail);
        }
        let has_content = running.saved.is_some() || old.as_ref().is_some_and(|it| !it.0.is_sleeping());
        if running.held.is_none() && (is_wanted || has_content) && running.refused != Some(layout) {
            let (simulation, allocation) = Allocation::new(|recording| {
                let mut simulation = Simulation::new(Memory::create(recording, layout));
                old.iter().for_each(|it| simulation.take_over(recording, &it.0));
                running.saved.take().iter().for_each(|it| simulation.restore(recording, it));
                simulation
            });
            running.held = Some((simulation, vec![allocation]));
        }
    }

    /// All that it holds. It waits for the GPU.
    pub(super) fn snapshot(&mut self) -> Option<Snapshot> {
        if self.running.saved.is_none() || self.running.behind > 0.0 {
            self.run_now();
        }
        self.running.saved.clone().or_else(|| self.running.awake()?.snapshot(|id| gpu::read(id, None)))
    }
}
