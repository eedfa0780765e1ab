//! Has a frame's kernels wait for the work of the frame before.
//!
//! Godot puts no barrier between two frames that write the same buffer or image. It does put a global one wherever a
//! buffer changes its use, so an empty kernel reads one buffer and writes another, and the two swap places each time.
//! Godot runs that kernel as early as it may, and its barrier also serves the commands that run beside it. A timestamp
//! keeps commands apart, so each needs a new fence.

use fluid_gpu::{Descriptor, Id, Program, Recording};
use fluid_shaders::runner::Kernel;

use super::Runner;
use super::uniform_sets::Member;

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
}

impl Runner {
    /// Call it outside a compute list. `None` if its kernel cannot run.
    pub(super) fn put_fence(&mut self) -> Option<()> {
        let program = Fence::program();
        self.pipelines.is_ready(&self.device, program).then_some(())?;
        self.fence.buffers.reverse();
        let set = self.uniform_set(program, 0, &self.fence.buffers.map(Member::Kept))?;
        let pipeline = self.pipelines.get(program)?.compute.rid;
        let list = self.device.compute_list_begin();
        self.device.compute_list_bind_compute_pipeline(list, pipeline);
        self.device.compute_list_bind_uniform_set(list, set, 0);
        self.device.compute_list_dispatch(list, 1, 1, 1);
        self.device.compute_list_end();
        Some(())
    }
}
