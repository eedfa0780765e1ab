//! The owner of kept resources.

use fluid_gpu::{Id, Recording};

use super::{Timing, new_recording, submit};

/// Resources on the GPU. Dropping it frees them, after the work that may still use them.
pub struct Allocation(Vec<Id>);

impl Allocation {
    /// Runs what `record` records, and owns all that it creates.
    pub fn new<T>(timing: Timing, record: impl FnOnce(&mut Recording) -> T) -> (T, Self) {
        let mut recording = new_recording();
        let made = (record(&mut recording), Self(recording.created().collect()));
        submit(recording, timing);
        made
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let mut recording = new_recording();
        self.0.iter().for_each(|id| recording.free(*id));
        submit(recording, Timing::InOrder);
    }
}
