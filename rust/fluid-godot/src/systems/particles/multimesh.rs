//! An emitter's particles on the GPU, and the MultiMesh that shows them.

use fluid_shaders::particles::shared::Step;
use fluid_sim::particles::{Buffers, Job, Layout, Tally};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat as Format;
use godot::prelude::*;

use crate::gpu::{self, Allocation, IndirectMultiMesh};

/// What a swarm is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub layout: Layout,
    pub mesh: Rid,
    /// At least one.
    pub surfaces: u32,
    pub is_billboard: bool,
}

/// One emitter's particles, and the MultiMesh that shows them. Dropping it frees both.
pub struct Swarm {
    buffers: Buffers,
    _allocation: Allocation,
    multimesh: IndirectMultiMesh,
    form: Form,
    tally: Tally,
    /// How many steps it has been given.
    steps: u32,
}

impl Swarm {
    /// Its MultiMesh is empty until the next step. It takes over the particles of the `old` one, as far as they fit.
    pub fn new(form: Form, old: Option<Self>) -> Self {
        super::KERNELS.warm_up();
        let mut server = RenderingServer::singleton();
        let multimesh = server.multimesh_create();
        let format = if form.is_billboard { Format::TRANSFORM_2D } else { Format::TRANSFORM_3D };
        server
            .multimesh_allocate_data_ex(multimesh, form.layout.capacity as i32, format)
            .color_format(!form.is_billboard)
            .use_indirect(true)
            .done();
        server.multimesh_set_mesh(multimesh, form.mesh);
        let multimesh = IndirectMultiMesh::new(multimesh);
        let (drawn, old_buffers) =
            ([multimesh.instances, multimesh.draw_commands], old.as_ref().map(|old| old.buffers));
        let (buffers, allocation) =
            Allocation::new(|recording| Buffers::create(recording, form.layout, drawn, old_buffers));
        let (tally, steps) = old.map(|old| (old.tally, old.steps)).unwrap_or_default();
        Self { buffers, _allocation: allocation, multimesh, form, tally, steps }
    }

    pub fn multimesh(&self) -> Rid {
        self.multimesh.rid
    }

    /// The number of its latest step. They count from 1.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The live count, if one has come back from step `since` or a later one.
    pub fn count_since(&self, since: u32) -> Option<u32> {
        self.tally.since(since)
    }

    /// Its next step, in which the RenderingServer texture `flow` or a volume's `air` carries the particles.
    pub fn job(&mut self, step: Step, flow: Option<Rid>, air: Option<fluid_gpu::Id>) -> Job {
        self.steps += 1;
        let step = Step { number: self.steps, surfaces: self.form.surfaces, ..step };
        Job { buffers: self.buffers, step, flow: flow.map(Rid::to_u64), air, tally: self.tally.clone() }
    }

    /// The instances that are drawn, each as so many `rows` of four floats. It waits for the GPU.
    pub fn read(&self, rows: u32) -> Vec<[f32; 4]> {
        let commands: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu::read(self.multimesh.draw_commands, None));
        let count = commands.get(1).filter(|count| **count > 0);
        let bytes = count.map(|count| gpu::read(self.multimesh.instances, Some(16 * rows * count)));
        bytemuck::pod_collect_to_vec(&bytes.unwrap_or_default())
    }
}
