//! One swarm's buffers, on the render thread.

use fluid_shaders::particles::shared::{
    BILLBOARD_ROWS, CENSUS, LIVE_COUNT, Life, MESH_ROWS, Particle, STEP_NUMBER,
};
use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;

use super::{Form, Tally};
use crate::gpu::objects::{Owned, Shader, UniformSet};

/// An indirect MultiMesh, with the uniform set of its draw commands.
struct MultiMesh {
    device: Gd<RenderingDevice>,
    rid: Rid,
    instances: Rid,
    commands: Rid,
    set: Option<UniformSet>,
}

impl MultiMesh {
    fn new(device: &Gd<RenderingDevice>, rid: Rid, shader: &Shader) -> Self {
        let server = RenderingServer::singleton();
        let instances = server.multimesh_get_buffer_rd_rid(rid);
        let commands = server.multimesh_get_command_buffer_rd_rid(rid);
        let set = commands.is_valid().then(|| shader.uniform_set(2, |_| commands));
        Self { device: device.clone(), rid, instances, commands, set }
    }
}

impl Drop for MultiMesh {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
        // Godot 4.6 leaks the commands. A version that frees them takes their uniform set along.
        if self.set.take().is_some_and(|mut set| set.is_alive()) {
            self.device.free_rid(self.commands);
        }
    }
}

/// A swarm's buffers, bound in advance.
pub struct Memory {
    // Objects are dropped in this order, each before what it refers to.
    set: UniformSet,
    /// The texture that it last read as the flow.
    pub flow: Option<(Rid, UniformSet)>,
    multimesh: MultiMesh,
    /// In the order of their bindings, before the instances.
    buffers: [Owned; 4],
    pub form: Form,
    on_report: Callable,
}

impl Memory {
    /// Takes over `multimesh`. `None` if the GPU is out of memory, which Godot has then reported.
    pub fn new(
        device: &Gd<RenderingDevice>,
        shader: &Shader,
        (form, multimesh, tally): (Form, Rid, Tally),
        old: Option<Self>,
    ) -> Option<Self> {
        let multimesh = MultiMesh::new(device, multimesh, shader);
        let bytes = form.layout.bytes();
        let buffers = bytes.map(|bytes| Owned::buffer(device, bytes));
        let rids = [buffers[0].rid, buffers[1].rid, buffers[2].rid, buffers[3].rid, multimesh.instances];
        (multimesh.set.is_some() && rids.iter().all(|rid| rid.is_valid())).then_some(())?;
        let mut device = device.clone();
        device.buffer_clear(rids[0], 0, bytes[0] as u32);
        if let Some(old) = old {
            let kept = old.form.layout.capacity.min(form.layout.capacity);
            for (index, size) in [size_of::<Life>(), size_of::<Particle>()].into_iter().enumerate() {
                device.buffer_copy(old.buffers[index].rid, rids[index], 0, 0, kept * size as u32);
            }
        }
        let set = shader.uniform_set(1, |binding| rids[binding.binding as usize]);
        let on_report = Callable::from_sync_fn("fluid_fx_particle_count", move |arguments| {
            let report = arguments[0].to::<PackedByteArray>();
            let word = |place: u32| report.decode_u32(4 * place as usize).unwrap_or(0);
            tally.set(word(STEP_NUMBER), word(LIVE_COUNT));
        });
        Some(Self { set, flow: None, multimesh, buffers, form, on_report })
    }

    /// Has the last step's count sent to the tally when the GPU gets there.
    pub fn ask_for_count(&self, device: &mut RenderingDevice) {
        let [_, _, counts, _] = &self.buffers;
        device.buffer_get_data_async_ex(counts.rid, &self.on_report).size_bytes(4 * CENSUS).done();
    }

    /// Its uniform sets 1 and 2.
    pub fn sets(&self) -> [Rid; 2] {
        [self.set.rid(), self.multimesh.set.as_ref().map_or(Rid::Invalid, UniformSet::rid)]
    }

    /// The rows of the instances that are drawn. It waits for the GPU.
    pub fn read(&self, device: &mut RenderingDevice) -> Vec<[f32; 4]> {
        let count = device.buffer_get_data(self.multimesh.commands).decode_u32(4).unwrap_or(0);
        if count == 0 {
            return Vec::new();
        }
        let rows = if self.form.is_billboard { BILLBOARD_ROWS } else { MESH_ROWS };
        let bytes = device.buffer_get_data_ex(self.multimesh.instances).size_bytes(16 * rows * count).done();
        bytemuck::pod_collect_to_vec(bytes.as_slice())
    }
}
