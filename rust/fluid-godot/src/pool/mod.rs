//! Where controllers get their buffers.

use fluid_core::Layout;
use godot::prelude::*;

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

/// A free pair of capture layers of `size`, under an orphan node.
pub fn take_layers(_size: Vector2i) -> Option<Gd<Node>> {
    None
}

/// Keeps an orphan node with a pair of capture layers for reuse, or frees it if there is no room.
pub fn give_layers(_size: Vector2i, mut layers: Gd<Node>) {
    layers.queue_free();
}
