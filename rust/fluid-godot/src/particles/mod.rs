//! `VfxParticleSystem3D` and its emitters, and the frame that runs them all together.

mod camera;
mod emitter;
mod instance;
mod rules;
mod system;
mod wire;

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::prelude::*;

use self::system::VfxParticleSystem3D;
use crate::gpu::particles::Batch;

thread_local! {
    /// The systems that are visited in each frame: those in the tree that play, and in the editor all.
    static LISTED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
    /// The systems that have ended in this frame.
    static FINISHED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
    static BUSY: Cell<bool> = const { Cell::new(false) };
}

/// Whether any system needs the next frame to be drawn.
pub fn is_busy() -> bool {
    BUSY.get()
}

fn enlist(system: &Gd<Node3D>) {
    crate::scheduler::start(system);
    LISTED.with_borrow_mut(|listed| listed.push(system.instance_id()));
    BUSY.set(true);
}

/// Steps every system that plays. Returns the count of dispatches.
pub fn run_frame() -> usize {
    BUSY.set(false);
    if LISTED.with_borrow(Vec::is_empty) {
        return 0;
    }
    let mut listed = LISTED.take();
    let (mut batch, mut cameras) = (Batch::new(), camera::Cameras::default());
    listed.retain(|id| {
        let Ok(mut system) = Gd::<VfxParticleSystem3D>::try_from_instance_id(*id) else { return false };
        let outcome = system.bind_mut().run_frame(&mut batch, &mut cameras);
        BUSY.set(BUSY.get() || outcome.is_busy);
        FINISHED.with_borrow_mut(|finished| finished.extend(outcome.has_finished.then_some(*id)));
        outcome.stays_listed
    });
    // A mesh's or a texture's script may have started another system meanwhile.
    listed.append(&mut LISTED.take());
    LISTED.set(listed);
    batch.submit()
}

/// Emits this frame's signals. Any handler may free any system.
pub fn announce() {
    let systems = FINISHED.take().into_iter().flat_map(Gd::<Object>::try_from_instance_id);
    // A scene's connections are live in the editor too, and may lead to `queue_free`.
    for mut system in systems.filter(|_| !Engine::singleton().is_editor_hint()) {
        system.emit_signal("finished", &[]);
    }
}

pub fn shut_down() {
    LISTED.take();
    FINISHED.take();
    emitter::shut_down();
    crate::gpu::particles::shut_down();
}
