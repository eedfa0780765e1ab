//! The owner of kept resources.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fluid_gpu::{Id, Recording};

use super::{Timing, new_recording, submit, with_queue};

/// Resources on the GPU. Dropping it frees them, after the work that may still use them.
pub struct Allocation {
    ids: Arc<[Id]>,
    has_failed: Arc<AtomicBool>,
}

impl Allocation {
    /// Runs what `record` records, before any work that is held back, and owns all that it creates.
    pub fn new<T>(record: impl FnOnce(&mut Recording) -> T) -> (T, Self) {
        let mut recording = new_recording();
        let made = record(&mut recording);
        (made, Self::of(recording, Timing::AtOnce))
    }

    /// Runs a recording, and owns all that it creates.
    pub fn of(recording: Recording, timing: Timing) -> Self {
        let this = Self { ids: recording.created().collect(), has_failed: Arc::default() };
        submit(recording, timing);
        let (ids, has_failed) = (this.ids.clone(), this.has_failed.clone());
        with_queue(move |queue| has_failed.store(!ids.iter().all(|id| queue.backend.holds(*id)), Relaxed));
        this
    }

    /// Whether the GPU had no memory for some of it. A separate render thread tells that a frame later.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let mut recording = new_recording();
        self.ids.iter().for_each(|id| recording.free(*id));
        submit(recording, Timing::InOrder);
    }
}
