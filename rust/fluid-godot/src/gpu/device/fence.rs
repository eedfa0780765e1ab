//! Has a frame's kernels wait for those of the frame before.
//!
//! Godot puts no barrier between two frames that write the same buffer or image. It does put a global one wherever a
//! buffer changes its use, so an empty kernel reads one buffer and writes another, and the two swap places each time.
//! That kernel depends on nothing else, so Godot runs its barrier before all that is recorded after it.

use fluid_gpu::{Descriptor, Id, Program, Recording};
use fluid_shaders::runner::Kernel;
use glam::UVec3;

pub struct Fence {
    buffers: [Id; 2],
}

impl Fence {
    pub fn program() -> &'static Program {
        Kernel::Fence.program()
    }

    pub fn new(recording: &mut Recording) -> Self {
        Self { buffers: [(); 2].map(|()| recording.create(Descriptor::storage(size_of::<u32>()))) }
    }

    pub fn record(&mut self, recording: &mut Recording) {
        self.buffers.reverse();
        let buffer = |binding: &fluid_gpu::Binding| self.buffers[binding.binding as usize].into();
        recording.stage().dispatch(Self::program(), UVec3::ONE, &(), buffer);
    }
}
