//! Where controllers get their buffers.

use fluid_core::Layout;

use crate::gpu::Buffers;

/// Buffers that a controller holds. Dropping it gives them back.
pub struct Lease(Buffers);

impl Lease {
    pub fn take(layout: Layout, _iterations: i64) -> Self {
        Self(Buffers::new(layout))
    }

    pub fn buffers(&self) -> &Buffers {
        &self.0
    }
}
