//! Holds a frame back until the viewports that it reads have been drawn.

use fluid_core::{FieldsId, Frame};

use super::{Backend, recycle};

/// A backend, and the frame that waits for it.
pub(super) struct Waiting {
    pub backend: Box<dyn Backend>,
    frame: Option<Frame>,
    /// Fields that were let go while the frame waited. It may still use them.
    doomed: Vec<FieldsId>,
}

impl Waiting {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self { backend: Box::new(backend), frame: None, doomed: Vec::new() }
    }

    /// Makes `frame` the one that waits, after running any earlier one.
    pub fn hold(&mut self, frame: Frame) {
        self.run();
        self.frame = Some(frame);
    }

    /// Runs the frame that waits, if one does.
    pub fn run(&mut self) {
        if let Some(frame) = self.frame.take() {
            self.backend.run(&frame);
            recycle(frame);
        }
        self.doomed.drain(..).for_each(|id| self.backend.destroy(id));
    }

    pub fn destroy(&mut self, id: FieldsId) {
        if self.frame.is_some() { self.doomed.push(id) } else { self.backend.destroy(id) }
    }
}
