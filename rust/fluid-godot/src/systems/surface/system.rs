//! The surfaces as a system.

use std::cell::{Cell, RefCell};

use fluid_gpu::Recording;
use fluid_sim::ink;
use fluid_sim::space::Placed;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::FluidSurface3D;
use super::floating::Floating;
use super::frame::Touch;
use super::plane::Plane;
use crate::gpu::{self, Kernels, Timing};
use crate::runtime::{self, Compositor, Frame, Roll, System};
use crate::scene::cameras::Cameras;
use crate::systems::world_3d;

static OWN_KERNELS: Kernels = Kernels::on_device("waves on surfaces", fluid_sim::surface::PROGRAMS);
pub static KERNELS: [&Kernels; 3] = [&OWN_KERNELS, &world_3d::KERNELS, &crate::systems::ink::KERNELS];

/// A particle that has fallen in is within so many metres of the plane, besides its radius.
const SPLASH_REACH: f32 = 0.05;

#[derive(Default)]
pub struct Surfaces {
    pub(super) surfaces: Roll,
    pub(super) is_busy: Cell<bool>,
    /// Kept for its memory.
    film: RefCell<ink::Frame>,
    floating: RefCell<Floating>,
}

pub fn system() -> std::rc::Rc<Surfaces> {
    runtime::system()
}

impl Surfaces {
    fn each(&self, mut work: impl FnMut(&mut FluidSurface3D)) {
        self.surfaces.nodes().for_each(|mut it: Gd<FluidSurface3D>| work(&mut it.bind_mut()));
    }

    /// The ink of all that `work` plans runs side by side, after their waves.
    fn record(&self, recording: &mut Recording, work: impl FnOnce((&mut Recording, &mut ink::Frame))) {
        let mut film = self.film.take();
        recording.timestamp("fluid_fx:surface_begin");
        work((recording, &mut film));
        film.record(recording);
        recording.timestamp("fluid_fx:surface_end");
        self.film.replace(film);
    }

    fn run_frame(&self, recording: &mut Recording) {
        self.is_busy.set(false);
        if !self.surfaces.is_empty() {
            let mut cameras = Cameras::default();
            self.record(recording, |(recording, film)| {
                self.each(|it| it.run_frame((recording, film), &mut cameras))
            });
        }
    }
}

impl System for Surfaces {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["FluidSurface3D"], KERNELS.into())
    }

    fn is_busy(&self) -> bool {
        self.is_busy.get() && !Engine::singleton().is_editor_hint()
    }

    fn is_watchful(&self) -> bool {
        !self.surfaces.is_empty()
    }

    fn begin_tick(&self) {
        self.floating.borrow_mut().run_tick(self.surfaces.nodes());
    }

    fn simulate(&self, frame: &mut Frame) {
        self.run_frame(if frame.is_held() { &mut frame.early_recording } else { &mut frame.recording });
    }

    fn release(&self) {
        self.each(|it| it.running.retired.clear());
    }

    fn draw(&self, _compositor: &mut Compositor) {
        self.each(FluidSurface3D::draw);
    }

    fn shut_down(&self) {
        self.surfaces.clear();
    }
}

/// Runs what `work` plans now, outside a frame.
pub fn run_aside(work: impl FnOnce((&mut Recording, &mut ink::Frame))) {
    let mut recording = gpu::new_recording();
    system().record(&mut recording, work);
    gpu::submit(recording, Timing::AtOnce);
    world_3d::forget_survey();
}

/// Runs one more frame of the editor's preview now.
pub fn run_previewed_frame() {
    let mut cameras = Cameras::default();
    run_aside(|(recording, film)| system().each(|it| it.run_frame((recording, film), &mut cameras)));
}

/// The water of a world that is on a layer of `mask`, as of this frame.
fn watered(scenario: Rid, mask: i64) -> impl Iterator<Item = (Gd<FluidSurface3D>, Plane)> {
    system().surfaces.nodes().filter_map(move |node: Gd<FluidSurface3D>| {
        let it = node.bind();
        let is_met = it.kind == FluidSurface3D::KIND_WATER
            && it.collision_layer & mask != 0
            && it.scenario() == scenario;
        it.running.plane.filter(|_| is_met).map(|plane| (node.clone(), plane))
    })
}

/// The planes that particles fall into, in the world.
pub fn waters(scenario: Rid, mask: i64) -> impl Iterator<Item = Placed> {
    watered(scenario, mask).map(|(_, plane)| plane.shape())
}

/// Particles have fallen into water, each at a position, with a radius and a speed.
pub fn splash(scenario: Rid, mask: i64, drops: &[(Vec3, f32, f32)]) {
    for (mut node, plane) in watered(scenario, mask) {
        let mut surface = node.bind_mut();
        for &(position, radius, speed) in
            drops.iter().filter(|it| plane.own(it.0).y.abs() < it.1 + SPLASH_REACH)
        {
            surface.touch(position, radius, Touch::Splash { speed });
        }
    }
}
