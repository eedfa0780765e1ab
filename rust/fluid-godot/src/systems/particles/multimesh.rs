//! An emitter's particles on the GPU, and the MultiMesh that shows them.

use fluid_shaders::particles::shared::{BILLBOARD_ROWS, MESH_ROWS, Step};
use fluid_sim::particles::{Buffers, Layout, Tally};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat as Format;
use godot::prelude::*;

use crate::gpu::{self, Allocation, IndirectMultiMesh};

/// Godot uploads its own copy of so many instances around one that is set, or of all if there are under four times as many.
const REGION: u32 = 512;
/// What every GPU can bind.
const MOST_BYTES: u64 = 128 << 20;

/// What a swarm is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub layout: Layout,
    pub mesh: Rid,
    /// At least one.
    pub surfaces: u32,
    /// Of an instance, as `draw.wgsl` describes them.
    pub rows: u32,
    /// Whether it has a second set of instances, as they were a step ago.
    pub has_motion: bool,
}

/// One emitter's particles, and the MultiMesh that shows them. Dropping it frees both.
pub struct Swarm {
    pub buffers: Buffers,
    _allocation: Allocation,
    multimesh: IndirectMultiMesh,
    form: Form,
    pub tally: Tally,
    /// How many steps it has been given.
    steps: u32,
    /// Where the instances start that are drawn.
    first_instance: u32,
}

impl Form {
    pub fn is_billboard(&self) -> bool {
        self.rows < MESH_ROWS
    }

    /// With motion, a region is left over for [`swap_halves`].
    fn instances(&self) -> u32 {
        let capacity = self.layout.capacity;
        if self.has_motion { (capacity.next_multiple_of(REGION) + 1).max(4 * REGION) } else { capacity }
    }

    /// Whether every GPU can hold its instances.
    pub fn fits(&self) -> bool {
        u64::from(self.instances()) * u64::from(16 * self.rows * (1 + u32::from(self.has_motion)))
            <= MOST_BYTES
    }
}

/// While any viewport has motion vectors, setting an instance has Godot keep two sets of them, and swap those once in
/// that frame. Nothing else does.
fn swap_halves(multimesh: Rid, form: Form) {
    let spare = form.instances() as i32 - 1;
    RenderingServer::singleton().multimesh_instance_set_transform(multimesh, spare, Transform3D::IDENTITY);
}

impl Swarm {
    /// It is empty until its first step, which follows in this frame. It takes over the particles of the `old` one, as
    /// far as they fit.
    pub fn new(form: Form, old: Option<Self>) -> Self {
        super::KERNELS.warm_up();
        let mut server = RenderingServer::singleton();
        let multimesh = server.multimesh_create();
        let format = if form.rows == BILLBOARD_ROWS { Format::TRANSFORM_2D } else { Format::TRANSFORM_3D };
        server
            .multimesh_allocate_data_ex(multimesh, form.instances() as i32, format)
            .color_format(!form.is_billboard())
            .custom_data_format(form.rows > MESH_ROWS)
            .use_indirect(true)
            .done();
        server.multimesh_set_mesh(multimesh, form.mesh);
        if form.has_motion {
            // With any box of its own, Godot does not look through the instances for one.
            server.multimesh_set_custom_aabb(multimesh, Aabb::new(Vector3::ZERO, Vector3::ONE));
            swap_halves(multimesh, form);
        }
        let multimesh = IndirectMultiMesh::new(multimesh);
        let (drawn, old_buffers) =
            ([multimesh.instances, multimesh.draw_commands], old.as_ref().map(|old| old.buffers));
        let (buffers, allocation) =
            Allocation::new(|recording| Buffers::create(recording, form.layout, drawn, old_buffers));
        let (tally, steps) = old.map(|old| (old.tally, old.steps)).unwrap_or_default();
        Self { buffers, _allocation: allocation, multimesh, form, tally, steps, first_instance: 0 }
    }

    pub fn multimesh(&self) -> Rid {
        self.multimesh.rid
    }

    /// The number of its latest step. They count from 1.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Fills in its own part of its next step. There is at most one in each frame that is drawn.
    pub fn number(&mut self, step: &mut Step) {
        (self.steps, step.last_instance) = (self.steps + 1, self.first_instance);
        if self.form.has_motion {
            swap_halves(self.multimesh.rid, self.form);
            self.first_instance = self.form.instances() - self.first_instance;
        }
        (step.number, step.first_instance) = (self.steps, self.first_instance);
        (step.surfaces, step.rows) = (self.form.surfaces, self.form.rows);
    }

    /// The rows of the instances that are drawn. It waits for the GPU.
    pub fn read(&self) -> Vec<[f32; 4]> {
        let commands: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu::read(self.multimesh.draw_commands, None));
        let (count, each) = (commands.get(1).filter(|count| **count > 0), 16 * self.form.rows);
        let bytes = count
            .map(|count| gpu::read(self.multimesh.instances, Some(each * (self.first_instance + count))));
        bytemuck::pod_collect_to_vec(
            bytes.unwrap_or_default().get((each * self.first_instance) as usize..).unwrap_or_default(),
        )
    }
}
