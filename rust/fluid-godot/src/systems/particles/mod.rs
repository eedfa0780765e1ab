//! `VfxParticleSystem3D` and its emitters, and the frame that runs them all together.

mod emitter;
mod multimesh;
mod rules;
mod system;
mod wire;

use std::cell::{Cell, RefCell};

use fluid_sim::particles::{Job, Neighbours, PLAIN_PROGRAMS, Scenery, WORLD_PROGRAMS};
use godot::classes::{Engine, Mesh, Viewport};
use godot::prelude::*;

pub use self::emitter::VfxParticleEmitter3D;
pub use self::system::VfxParticleSystem3D;
use crate::gpu::Kernels;
use crate::runtime::{self, Frame, System};
use crate::scene::cameras::Cameras;

static KERNELS: Kernels = Kernels::on_device("3D particles", PLAIN_PROGRAMS);
static WORLD_KERNELS: Kernels =
    Kernels::on_device("collisions, forces or turbulence on 3D particles", WORLD_PROGRAMS);

#[derive(Default)]
pub struct Particles {
    /// The nodes that are visited in each frame: those in the tree that play, and in the editor all.
    listed: RefCell<Vec<InstanceId>>,
    /// Those that have ended in this frame.
    finished: RefCell<Vec<InstanceId>>,
    is_busy: Cell<bool>,
    /// Kept for its memory.
    batch: RefCell<Batch>,
    /// What every billboard is drawn as.
    quad: RefCell<Option<Gd<Mesh>>>,
}

/// The steps of one frame.
#[derive(Default)]
pub struct Batch {
    /// Of the emitters in still air.
    free: Vec<Job>,
    /// Of those that ride a flow, which must be this frame's, and the viewports that they are in.
    carried: Vec<Job>,
    carried_in: Vec<Gd<Viewport>>,
    scenery: Scenery,
    /// Emitters that stand close together share their part of that.
    met: Vec<(emitter::Search, Neighbours, bool)>,
}

impl Batch {
    fn add(&mut self, job: Job, emitter: &Node) {
        if job.flow.is_none() {
            return self.free.push(job);
        }
        self.carried.push(job);
        self.carried_in.extend(emitter.get_viewport());
    }

    fn record(&mut self, frame: &mut Frame) {
        let meets_world = self.free.iter().chain(&self.carried).any(Job::meets_world);
        let scenery = meets_world.then(|| (&self.scenery, crate::systems::world_3d::stored_shapes()));
        // The others are not held back with the flow, as a viewport that it waits for may show them.
        if frame.is_held() {
            fluid_sim::particles::record(&mut frame.recording, &mut self.carried, scenery);
            frame.shown_in.append(&mut self.carried_in);
        } else {
            self.free.append(&mut self.carried);
        }
        let recording = if frame.is_held() { &mut frame.early_recording } else { &mut frame.recording };
        fluid_sim::particles::record(recording, &mut self.free, scenery);
        self.scenery.clear();
        self.met.clear();
        self.free.clear();
        self.carried.clear();
        self.carried_in.clear();
    }
}

fn enlist(node: &Gd<Node3D>) {
    runtime::start(node);
    let particles = runtime::system::<Particles>();
    particles.listed.borrow_mut().push(node.instance_id());
    particles.is_busy.set(true);
}

impl System for Particles {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["VfxParticleSystem3D"], vec![&KERNELS, &WORLD_KERNELS])
    }

    fn is_busy(&self) -> bool {
        self.is_busy.get()
    }

    fn simulate(&self, frame: &mut Frame) {
        self.is_busy.set(false);
        if self.listed.borrow().is_empty() {
            return;
        }
        let (mut listed, mut batch, mut cameras) =
            (self.listed.take(), self.batch.take(), Cameras::default());
        listed.retain(|id| {
            let Ok(mut node) = Gd::<VfxParticleSystem3D>::try_from_instance_id(*id) else { return false };
            let outcome = node.bind_mut().run_frame(&mut batch, &mut cameras);
            self.is_busy.set(self.is_busy.get() || outcome.is_busy);
            self.finished.borrow_mut().extend(outcome.has_finished.then_some(*id));
            outcome.stays_listed
        });
        // A mesh's or a texture's script may have started another node meanwhile.
        listed.append(&mut self.listed.take());
        batch.record(frame);
        drop((self.listed.replace(listed), self.batch.replace(batch)));
    }

    fn announce(&self) {
        let nodes =
            self.finished.take().into_iter().flat_map(Gd::<VfxParticleSystem3D>::try_from_instance_id);
        // A scene's connections are live in the editor too, and may lead to `queue_free`.
        for node in nodes.filter(|_| !Engine::singleton().is_editor_hint()) {
            node.signals().finished().emit();
        }
    }

    fn shut_down(&self) {
        drop((self.listed.take(), self.finished.take(), self.quad.take()));
    }
}
