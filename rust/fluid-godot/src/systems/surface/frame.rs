//! A surface's frames: its memory, and what acts on it.

use fluid_gpu::Recording;
use fluid_sim::ink;
use fluid_sim::space::Shape;
use fluid_sim::surface::*;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use godot::classes::{Engine, RandomNumberGenerator};
use godot::prelude::*;

use super::FluidSurface3D;
use super::display::Display;
use super::meeting::Bodies;
use super::plane::{Plane, Window, level};
use super::system::{KERNELS, run_aside, system};
use crate::base::convert::vec4;
use crate::gpu::{self, Allocation, TextureView};
use crate::runtime::pace::{CATCH_UP_STEP, Pace, Timing};
use crate::runtime::{Listed, clock};
use crate::scene::cameras::Cameras;
use crate::scene::worlds::scenario_of;
use crate::systems::weather::{self, Rainfall};
use crate::systems::world_3d;

/// The drops that ring a square metre in a second of the heaviest rain, the most of a frame, and the depth of each.
const DROPS: f32 = 2.0;
const MOST_DROPS: f32 = 64.0;
const DROP_DEPTH: f32 = 0.012;
/// The depth of a splash over its speed, in seconds, and the most over its radius.
const SPLASH_TIME: f32 = 0.03;
const STEEPEST: f32 = 0.6;

/// What waits for the next step, in global metres.
#[derive(Clone, Copy)]
pub enum Touch {
    Ripple {
        depth: f32,
    },
    Ink {
        color: Vec4,
    },
    /// Something has fallen in.
    Splash {
        speed: f32,
    },
}

/// What a node holds. Each thing is dropped before what it shows.
#[derive(Default)]
pub struct Running {
    pub listed: Option<Listed>,
    pub display: Option<Display>,
    shown_banks: Option<TextureView>,
    held: Option<(Simulation, Allocation)>,
    /// The memory that this frame's recording takes the water and the ink from.
    pub retired: Vec<Allocation>,
    /// What it is to hold from its next frame on.
    pub saved: Option<Snapshot>,
    /// Both are as of the last frame.
    pub plane: Option<Plane>,
    pub window: Option<Window>,
    /// Each with its position and its radius.
    pub touches: Vec<(Vec3, f32, Touch)>,
    pub bodies: Bodies,
    /// The shapes that may float, each with its holder and its body.
    pub floaters: Vec<(InstanceId, InstanceId, Shape)>,
    /// The kind that it holds.
    kind: Option<i64>,
    /// The seconds to simulate outside its frames.
    pub behind: f64,
    /// For the material: its seconds, and the metres that the current has flowed.
    pub time: f64,
    pub drift: glam::DVec2,
    pace: Pace,
    dice: Option<Gd<RandomNumberGenerator>>,
}

impl Running {
    pub fn simulation(&self) -> Option<&Simulation> {
        self.held.as_ref().map(|it| &it.0)
    }

    pub fn is_sleeping(&self) -> bool {
        self.saved.is_none() && self.simulation().is_none_or(Simulation::is_sleeping)
    }

    /// Has it hold `snapshot`, or nothing.
    pub fn replace(&mut self, snapshot: Option<Snapshot>) {
        self.display.iter_mut().for_each(|it| it.show_pictures([None; 2]));
        (self.shown_banks, self.held, self.saved) = (None, None, snapshot);
        (self.behind, self.dice) = (0.0, None);
        self.touches.clear();
        system().is_busy.set(true);
    }

    /// Gives it memory of `layout`.
    fn allocate(&mut self, layout: Layout) -> &mut Simulation {
        let saved = self.saved.take().map(|it| Allocation::new(|recording| it.restore(recording)));
        let held = match saved.or(self.held.take()) {
            Some(held) if held.0.layout().cells == layout.cells => held,
            old => Allocation::new(|recording| {
                let mut new = Simulation::create(recording, layout);
                if let Some((old, allocation)) = old {
                    new.take_over(recording, old);
                    self.retired.push(allocation);
                    // Godot frees a view along with its texture.
                    self.display.iter_mut().for_each(|it| it.show_pictures([None; 2]));
                }
                new
            }),
        };
        self.shown_banks.get_or_insert_with(TextureView::new).show(Some(held.0.banks()));
        let simulation = &mut self.held.insert(held).0;
        simulation.set_cell(layout.cell);
        simulation
    }
}

impl FluidSurface3D {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        let (node, running) = (self.to_gd().upcast(), &mut self.running);
        running.listed = None;
        if Engine::singleton().is_editor_hint() {
            running.replace(None);
        }
        running.listed = system().surfaces.add_always(&node);
        if running.listed.is_some() && self.can_simulate() {
            KERNELS.iter().for_each(|it| it.warm_up());
            if self.running.is_sleeping() {
                self.running.behind = self.running.behind.max(self.preprocess);
            }
        }
    }

    pub(super) fn can_simulate(&self) -> bool {
        KERNELS.iter().all(|it| it.are_supported()) && clock::runs(&self.base())
    }

    /// Water has no use for what fog has left, nor fog for water's.
    pub(super) fn follow_kind(&mut self) {
        if self.running.kind.replace(self.kind).is_some_and(|it| it != self.kind) {
            self.running.replace(None);
        }
    }

    pub(super) fn scenario(&self) -> Rid {
        scenario_of(&self.base())
    }

    pub(super) fn run_frame(&mut self, work: (&mut Recording, &mut ink::Frame), cameras: &mut Cameras) {
        self.follow_kind();
        let node = self.to_gd().upcast::<Node3D>();
        let is_ready =
            self.can_simulate() && (KERNELS.iter().all(|it| it.are_ready()) || clock::is_stepping());
        if is_ready && self.running.behind > 0.0 && node.can_process() {
            self.run_now();
        }
        let timing = Timing {
            is_active: self.simulation_active && clock::runs(&node),
            ignores_time_scale: self.ignore_time_scale,
            max_fps: self.max_fps,
        };
        let (mut pace, plane) = (std::mem::take(&mut self.running.pace), self.plane());
        let (passed, delta) = pace.next(&node, timing, || {
            let is_missed = |it: Plane| {
                cameras.audience_of(&node, self.scenario()).misses(it.bounds([-1.0, self.thickness() + 1.0]))
            };
            self.off_screen_mode == Self::OFF_SCREEN_RUN || !plane.is_some_and(is_missed)
        });
        let running = &mut self.running;
        (running.pace, running.time) = (pace, running.time + f64::from(passed));
        running.drift += plane.map_or(Vec2::ZERO, |it| it.current * passed).as_dvec2();
        if let Some(plane) = plane.filter(|_| passed > 0.0 || !self.simulation_active) {
            let near =
                self.met().into_iter().filter(|(it, _)| it.body.is_some() && Self::is_near(&plane, it));
            let floaters = near.filter_map(|(it, _)| Some((it.holder, it.body?, it.shape)));
            self.running.floaters = floaters.filter(|it| !it.2.is_land()).collect();
        }
        self.step(work, plane, if is_ready { (delta, delta / passed.max(1e-6)) } else { (0.0, 0.0) });
        if passed > 0.0 && (!self.running.is_sleeping() || self.base().is_visible_in_tree()) {
            system().is_busy.set(true);
        }
    }

    /// Runs the seconds that it is behind.
    pub(super) fn run_now(&mut self) {
        self.follow_kind();
        if self.running.listed.is_some() && self.can_simulate() {
            let behind = std::mem::take(&mut self.running.behind);
            let steps = (behind / CATCH_UP_STEP - 0.01).ceil();
            for _ in 0..steps as u32 {
                run_aside(|work| self.step(work, self.plane(), ((behind / steps) as f32, 0.0)));
            }
        }
    }

    fn settings(&self, plane: &Plane) -> Settings {
        let color = vec4(self.fog_color).truncate();
        let mist = Mist { color, recovery: self.fog_recovery as f32, turbulence: self.fog_turbulence as f32 };
        Settings {
            wave_speed: self.wave_speed as f32,
            damping: self.damping as f32,
            wake_height: self.wake_height as f32,
            current: plane.current,
            foam: self.foam as f32,
            foam_fade: self.foam_fade as f32,
            mist: (self.kind == Self::KIND_FOG).then_some(mist),
            max_steps: self.max_steps_per_frame as u32,
            seed: self.seed as u32,
        }
    }

    /// Plans `delta` seconds, which are so many `frames`.
    fn step(
        &mut self,
        work: (&mut Recording, &mut ink::Frame),
        plane: Option<Plane>,
        (delta, frames): (f32, f32),
    ) {
        let Some(plane) = plane else { return self.running.plane = None };
        let last =
            self.running.window.filter(|_| self.running.saved.is_none() && !self.running.is_sleeping());
        let (window, shift) = self.window(&plane, last.map(|it| it.anchor), delta > 0.0);
        (self.running.plane, self.running.window) = (Some(plane), Some(window));
        // A state that is set in a pause is shown after the shortest step.
        let delta =
            if delta == 0.0 && self.running.saved.is_some() && self.can_simulate() { 1e-6 } else { delta };
        if delta == 0.0 {
            return;
        }
        let (settings, crossing) = (self.settings(&plane), self.crossing(&window, (delta, frames)));
        let (mut ripples, blots) = self.take_touches(&window, &crossing.plunges);
        let rain = weather::rain_in(self.scenario()).filter(|_| settings.mist.is_none());
        rain.iter().for_each(|rain| self.add_drops(&mut ripples, &window, rain, delta));
        if ripples.len() > MAX_SOURCES || crossing.movers.len() > MAX_SOURCES {
            let message = format!(
                "meets over {MAX_SOURCES} ripples or moving shapes in a frame, and the rest make no waves."
            );
            self.diagnostics.report(&self.base(), "its plane", "too many sources", message);
        }
        let corners = [-0.5, 0.5].map(|side| {
            window.to_grid.transform_point3(plane.placed.transform_point3(level(side * plane.size))).xz()
        });
        let mut input = Input {
            delta,
            to_grid: window.to_grid,
            shift,
            walls: (self.boundary_mode == Self::BOUNDARY_WALLS).then_some((corners[0], corners[1]).into()),
            banks: &crossing.banks,
            movers: &crossing.movers,
            forces: &crossing.forces,
            ripples: &ripples,
            blots: &blots,
            roofs: rain.map(|it| it.roofs.to_u64()),
            shown_banks: 0,
        };
        if self.running.is_sleeping() && settings.mist.is_none() && !input.stirs() && blots.is_empty() {
            return;
        }
        let (node, running) = (self.to_gd().upcast::<Node>(), &mut self.running);
        running.allocate(window.layout);
        input.shown_banks = running.shown_banks.as_ref().map_or(0, |it| it.rid().to_u64());
        if let Some((simulation, _)) = &mut running.held {
            let filed =
                world_3d::with_store((&node, &self.diagnostics), |store| simulation.file(store, &input));
            simulation.plan(work, &settings, &input, (filed, world_3d::stored_shapes()));
        }
    }

    /// Those that lie on the grid.
    fn take_touches(&mut self, window: &Window, plunges: &[(Vec2, f32, f32)]) -> (Vec<Ripple>, Vec<Blot>) {
        let (cell, mut ripples, mut blots) = (window.layout.cell, Vec::new(), Vec::new());
        let own = self
            .running
            .touches
            .drain(..)
            .map(|it| (window.to_grid.transform_point3(it.0).xz(), it.1 / cell, it.2));
        let all = own
            .chain(plunges.iter().map(|&(centre, radius, speed)| (centre, radius, Touch::Splash { speed })));
        let is_near = |it: &(Vec2, f32, Touch)| {
            it.0.distance(it.0.clamp(Vec2::ZERO, window.layout.cells.as_vec2())) < 4.0 * it.1
        };
        for (centre, radius, touch) in all.filter(is_near) {
            match touch {
                Touch::Ripple { depth } => ripples.push(Ripple { centre, radius, depth, under_sky: None }),
                Touch::Ink { color } => {
                    blots.push(Blot { centre, radius, color, fade_rate: self.ink_fade as f32 })
                }
                Touch::Splash { speed } if ripples.len() < MAX_SOURCES / 2 => {
                    let depth = (speed * SPLASH_TIME).min(STEEPEST * radius * cell);
                    ripples.push(Ripple { centre, radius: radius.max(1.5), depth, under_sky: None });
                    let color =
                        Vec4::ONE.with_w(self.foam as f32 * (0.5 * speed - 0.5).min(1.5) * radius.min(1.0));
                    blots.extend((color.w > 0.0).then_some(Blot {
                        centre,
                        radius: 2.0 * radius,
                        color,
                        fade_rate: self.foam_fade as f32,
                    }));
                }
                Touch::Splash { .. } => {}
            }
        }
        (ripples, blots)
    }

    fn add_drops(&mut self, ripples: &mut Vec<Ripple>, window: &Window, rain: &Rainfall, delta: f32) {
        let dice = self.running.dice.get_or_insert_with(|| {
            let mut dice = RandomNumberGenerator::new_gd();
            dice.set_seed(if self.seed == 0 { fluid_sim::fresh_seed().into() } else { self.seed as u64 });
            dice
        });
        let expected = (DROPS * rain.intensity * window.size.element_product() * delta).min(MOST_DROPS);
        let (count, to_global) = ((expected + dice.randf()) as usize, window.to_grid.inverse());
        for _ in 0..count.min(MAX_SOURCES.saturating_sub(ripples.len())) {
            let offset = (Vec2::new(dice.randf(), dice.randf()) - 0.5) * window.size / window.layout.cell;
            let centre = 0.5 * window.layout.cells.as_vec2() + offset;
            let under_sky = rain.place_of(to_global.transform_point3(level(centre)));
            ripples.push(Ripple { centre, radius: 1.5, depth: DROP_DEPTH * (0.4 + dice.randf()), under_sky });
        }
    }

    /// All that it holds, as the bytes of a [`Snapshot`]. It waits for the GPU.
    pub(super) fn snapshot(&mut self) -> Vec<u8> {
        self.run_now();
        if let Some(saved) = &self.running.saved {
            return saved.bytes();
        }
        let Some((simulation, _)) = self.running.held.as_mut().filter(|it| !it.0.is_sleeping()) else {
            return Vec::new();
        };
        let mut recording = gpu::new_recording();
        let parts = simulation.save(&mut recording);
        let _copies = Allocation::of(recording, gpu::Timing::InOrder);
        parts
            .into_iter()
            .flat_map(|(bytes, ids)| [bytes].into_iter().chain(ids.into_iter().map(|id| gpu::read(id, None))))
            .collect::<Vec<_>>()
            .concat()
    }
}
