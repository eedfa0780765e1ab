//! Holds a frame back until the viewports that it reads have been drawn.

use fluid_core::{FieldsId, Frame};

use super::{Backend, recycle};

/// A backend, and the frame that waits for it.
pub(super) struct Waiting {
    pub backend: Box<dyn Backend>,
    /// The frame that waits, then the chores that must follow it.
    frames: Vec<Frame>,
    /// Fields that were let go while the frame waited. It may still use them.
    doomed: Vec<FieldsId>,
}

impl Waiting {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self { backend: Box::new(backend), frames: Vec::new(), doomed: Vec::new() }
    }

    /// Makes `frame` the one that waits, after running any earlier one.
    pub fn hold(&mut self, frame: Frame) {
        self.run();
        self.frames.push(frame);
    }

    /// Runs `frame` now, or after the one that waits, which it must not hurry.
    pub fn follow(&mut self, frame: Frame) {
        self.frames.push(frame);
        if self.frames.len() == 1 {
            self.run();
        }
    }

    /// Runs the frame that waits, if one does.
    pub fn run(&mut self) {
        for frame in self.frames.drain(..) {
            self.backend.run(&frame);
            recycle(frame);
        }
        self.doomed.drain(..).for_each(|id| self.backend.destroy(id));
    }

    pub fn destroy(&mut self, id: FieldsId) {
        if self.frames.is_empty() { self.backend.destroy(id) } else { self.doomed.push(id) }
    }
}
