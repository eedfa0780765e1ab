//! The buffers that a liquid keeps on the GPU while it is drawn.

use std::sync::Arc;

use fluid_gpu::{Descriptor, Id};
use fluid_sim::liquid_renderer::ellipsoids_for;

use crate::gpu::{self, Allocation, Timing};

type Buffer = (Id, Allocation);

#[derive(Default)]
pub struct Buffers {
    /// With what was last uploaded, and the buffer's bytes.
    positions: Option<(Arc<[f32]>, usize, Buffer)>,
    ellipsoids: Option<(Descriptor, Buffer)>,
}

fn allocate(descriptor: Descriptor) -> Buffer {
    Allocation::new(|recording| recording.create(descriptor))
}

impl Buffers {
    /// A buffer that holds `floats`. They are uploaded unless they are the last ones.
    pub fn positions(&mut self, floats: &Arc<[f32]>) -> Id {
        let room = size_of_val(&**floats).next_power_of_two();
        let old = self.positions.take().filter(|(_, bytes, _)| (room..=2 * room).contains(bytes));
        let is_current = old.as_ref().is_some_and(|(known, ..)| Arc::ptr_eq(known, floats));
        let (bytes, buffer) =
            old.map_or_else(|| (room, allocate(Descriptor::storage(room))), |old| (old.1, old.2));
        if !is_current {
            let mut recording = gpu::new_recording();
            recording.upload_shared(buffer.0, floats.clone());
            gpu::submit(recording, Timing::AtOnce);
        }
        self.positions.insert((floats.clone(), bytes, buffer)).2.0
    }

    pub fn drop_positions(&mut self) {
        self.positions = None;
    }

    /// A buffer for the ellipsoids of so many particles, if there are any.
    pub fn ellipsoids(&mut self, count: Option<u32>) -> Option<Id> {
        let wanted = count.map(ellipsoids_for);
        self.ellipsoids.take_if(|(known, _)| Some(*known) != wanted);
        wanted.map(|wanted| self.ellipsoids.get_or_insert_with(|| (wanted, allocate(wanted))).1.0)
    }
}
