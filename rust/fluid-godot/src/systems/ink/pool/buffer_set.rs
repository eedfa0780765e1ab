//! `FluidBufferSet`: a loan from the pool, as scripts see it.

use godot::prelude::*;

use super::Lease;

/// The GPU buffers that one [FluidSimulationController] needs.
///
/// Get one from [method FluidPool.acquire]. No effect can take it until it is given to
/// [method FluidPool.release], or until the last reference to it is gone.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct FluidBufferSet {
    size: Vector2i,
    iterations: i64,
    pub(super) lease: Option<Lease>,
}

impl FluidBufferSet {
    pub(super) fn holding(mut lease: Lease, size: Vector2i, iterations: i64) -> Gd<Self> {
        let mut set = lease
            .swap_handle(None)
            .unwrap_or_else(|| Gd::from_object(Self { size, iterations, lease: None }));
        set.bind_mut().lease = Some(lease);
        set
    }
}

#[godot_api]
impl FluidBufferSet {
    /// The [member FluidSimulationController.texture_size] that it is for.
    #[func]
    fn get_size(&self) -> Vector2i {
        self.size
    }

    /// The [member FluidSimulationController.pressure_iterations] that it is for.
    #[func]
    fn get_iterations(&self) -> i64 {
        self.iterations
    }

    /// Whether it is acquired and not yet released.
    #[func]
    fn is_in_use(&self) -> bool {
        self.lease.is_some()
    }
}
