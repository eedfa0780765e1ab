//! Holds a frame's work back until the viewports that it reads have been drawn.

use fluid_gpu::Recording;

use super::{Backend, Timing, device, fallback, recycle};
use crate::base::engine::renders_with_device;

/// A backend, and the work that waits for it.
pub(super) struct Queue {
    pub backend: Box<dyn Backend>,
    /// The recording that is held back, and then those that must follow it.
    held: Vec<Recording>,
}

impl Queue {
    /// `None` if no GPU can be used.
    pub fn open() -> Option<Self> {
        let backend: Box<dyn Backend> = if renders_with_device() {
            Box::new(device::Runner::new())
        } else {
            Box::new(fallback::Fallback::open()?)
        };
        Some(Self { backend, held: Vec::new() })
    }

    pub fn submit(&mut self, mut recording: Recording, timing: Timing) {
        match timing {
            Timing::Held => {
                self.run_held();
                self.held.push(recording);
            }
            Timing::InOrder if !self.held.is_empty() => self.held.push(recording),
            _ => {
                self.backend.run(&mut recording);
                recycle(recording);
            }
        }
    }

    pub fn run_held(&mut self) {
        for mut recording in self.held.drain(..) {
            self.backend.run(&mut recording);
            recycle(recording);
        }
    }
}
