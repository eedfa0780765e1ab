//! The owner of the one [`Store`] that particles and surfaces share.

use fluid_gpu::Id;
use fluid_sim::space::Store;
use godot::prelude::*;

use super::World;
use crate::base::diagnostics::Diagnostics;
use crate::gpu::{self, Allocation, Timing};
use crate::runtime;

#[derive(Default)]
pub struct Shapes {
    store: Store,
    /// The last is the store's buffer. This frame's recording may still name the others.
    buffers: Vec<Allocation>,
}

impl Shapes {
    /// Call when the frame's recording has run.
    pub fn tidy(&mut self) {
        let kept = usize::from(!self.store.tidy());
        self.buffers.drain(..self.buffers.len().saturating_sub(kept));
    }
}

/// Lets `work` file the shapes that `node` meets.
pub fn with_store<R>((node, diagnostics): (&Node, &Diagnostics), work: impl FnOnce(&mut Store) -> R) -> R {
    let world = runtime::system::<World>();
    let result = work(&mut world.shapes.borrow_mut().store);
    if world.shapes.borrow_mut().store.take_overflow() {
        let message = "takes in more than 1,800,000 triangles, and some are left out. Give the obstacles simpler shapes.";
        diagnostics.report(node, "collision_mask", "too many triangles", message);
    }
    result
}

/// The buffer with all that has been filed.
pub fn stored_shapes() -> Id {
    let world = runtime::system::<World>();
    let Shapes { store, buffers } = &mut *world.shapes.borrow_mut();
    store.buffer().unwrap_or_else(|| {
        let mut recording = gpu::new_recording();
        let id = store.send(&mut recording);
        if recording.created().next().is_some() {
            buffers.push(Allocation::of(recording, Timing::AtOnce));
        } else {
            gpu::submit(recording, Timing::AtOnce);
        }
        id
    })
}
