//! The runner on Godot's own RenderingDevice. No pixel leaves the GPU.

mod commands;
mod fence;
mod objects;
mod pipelines;
mod uniform_sets;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fluid_gpu::{Command, Descriptor, HashMap, Id, Program, Recording, Runner as _, Transients};
use fluid_shaders::runner::Kernel;
use godot::classes::rendering_device::SamplerRepeatMode;
use godot::classes::{RenderingDevice, RenderingServer};
use godot::global::Error;
use godot::prelude::*;

use self::commands::Encoder;
pub use self::commands::{TimestampLevel, set_timestamp_level};
use self::fence::Fence;
use self::objects::{Object, Owned, Shader, UniformSet};
use self::pipelines::Pipelines;
use self::uniform_sets::{Member, UniformSets};
use super::Backend;
use super::texture::blank;

/// Reused for uploads, as long as it is no larger than this or in use.
const STAGING_BYTES: usize = 1 << 20;

pub struct Runner {
    // Objects are dropped in this order, each before what it refers to.
    sets: UniformSets,
    /// The users' buffers, each with a set that Godot frees with it, and the flag that is then raised.
    watched: Vec<(Id, UniformSet, Arc<AtomicBool>)>,
    watcher: Option<Shader>,
    kept: HashMap<Id, Object>,
    transients: Transients,
    pipelines: Pipelines,
    fence: Fence,
    /// Repeating, and clamping.
    samplers: [Owned; 2],
    /// Four bytes to copy to and to read.
    word: Owned,
    device: Gd<RenderingDevice>,
    /// Godot takes bytes only in such arrays.
    staging: PackedByteArray,
    push_constants: PackedByteArray,
}

impl Runner {
    pub fn new() -> Self {
        let device = RenderingServer::singleton().get_rendering_device().expect("Godot draws with a device");
        let most_pushed = fluid_shaders::Limit::PushConstantBytes.guaranteed() as usize;
        let mut first = Recording::constants();
        let mut runner = Self {
            sets: UniformSets::default(),
            watched: Vec::new(),
            watcher: None,
            kept: HashMap::default(),
            transients: Transients::default(),
            pipelines: Pipelines::default(),
            fence: Fence::new(&mut first),
            samplers: [SamplerRepeatMode::REPEAT, SamplerRepeatMode::CLAMP_TO_EDGE]
                .map(|it| Owned::sampler(&device, it)),
            word: Owned::new(&device, |device| device.storage_buffer_create(4)),
            device,
            staging: PackedByteArray::new(),
            push_constants: vec![0; most_pushed].into(),
        };
        runner.compile(std::slice::from_ref(Fence::program()), Arc::default());
        runner.run(&mut first);
        runner
    }

    /// It stays missing if the GPU is out of memory, which Godot has then reported.
    fn create(&mut self, id: Id, descriptor: Descriptor) {
        self.kept.extend(Object::new(&self.device, descriptor).map(|object| (id, object)));
    }

    pub fn free(&mut self, id: Id) {
        self.sets.forget(id);
        self.watched.retain(|(known, ..)| *known != id);
        self.kept.remove(&id);
    }

    /// Gives an id to a buffer that something else owns.
    pub fn import(&mut self, id: Id, buffer: Rid) {
        self.kept.extend(buffer.is_valid().then_some((id, Object::Imported(buffer))));
    }

    /// The same for a user's. Returns a flag that is raised once it is freed, or `None` if it is no storage buffer.
    pub fn import_watched(&mut self, id: Id, buffer: Rid) -> Option<Arc<AtomicBool>> {
        let (set, is_freed) = (self.watch(buffer)?, Arc::<AtomicBool>::default());
        self.watched.push((id, set, is_freed.clone()));
        self.import(id, buffer);
        Some(is_freed)
    }

    /// Lets go of an imported buffer, and frees it unless `free_owner` has.
    pub fn free_if_left_by(&mut self, id: Id, free_owner: impl FnOnce()) {
        let buffer = self.kept.get(&id).map(Object::rid);
        let watched = buffer.and_then(|buffer| Some((buffer, self.watch(buffer)?)));
        self.free(id);
        free_owner();
        if let Some((buffer, mut set)) = watched
            && set.is_alive()
        {
            self.device.free_rid(buffer);
        }
    }

    /// Whether a buffer has at least so many bytes. Godot logs an error if it has not.
    pub fn reaches(&mut self, id: Id, bytes: usize) -> bool {
        self.forget_freed_buffers();
        let last = bytes.saturating_sub(4) as u32;
        self.kept
            .get(&id)
            .is_some_and(|it| self.device.buffer_copy(it.rid(), self.word.rid, last, 0, 4) == Error::OK)
    }

    pub fn trim(&mut self) {
        self.transients.trim();
        self.staging.resize(self.staging.len().min(STAGING_BYTES));
    }

    fn uniform_set(&mut self, program: &Program, group: u32, members: &[Member]) -> Option<Rid> {
        let Self { sets, kept, pipelines, .. } = self;
        sets.get(program.groups[group as usize].layout, members, || {
            let rid = |member: &Member| match *member {
                Member::Kept(id) => kept.get(&id).map(Object::rid),
                Member::Sampler(rid) | Member::Foreign(rid) => Some(rid),
            };
            let rids: Vec<_> = members.iter().map(rid).collect::<Option<_>>()?;
            pipelines.get(program)?.shader.uniform_set(group, rids)
        })
    }

    fn watch(&mut self, buffer: Rid) -> Option<UniformSet> {
        self.watcher
            .get_or_insert_with(|| Shader::new(&self.device, Kernel::Watch.program()))
            .uniform_set(0, [buffer])
    }

    fn forget_freed_buffers(&mut self) {
        while let Some(index) = self.watched.iter_mut().position(|(_, set, _)| !set.is_alive()) {
            let (id, _, is_freed) = self.watched.swap_remove(index);
            is_freed.store(true, Relaxed);
            self.free(id);
        }
    }
}

impl fluid_gpu::Runner for Runner {
    fn compile(&mut self, programs: &'static [Program], token: Arc<()>) {
        self.pipelines.compile(&self.device, programs, token);
    }

    fn holds(&self, id: Id) -> bool {
        self.kept.contains_key(&id)
    }

    fn run(&mut self, recording: &mut Recording) {
        self.forget_freed_buffers();
        self.pipelines.poll(&self.device);
        let mut calls = recording.commands().iter().filter_map(Command::call);
        let can_run = calls.all(|call| self.pipelines.is_ready(&self.device, call.program));
        let mut transients = std::mem::take(&mut self.transients);
        transients.assign(recording.transients(), |id, descriptor| self.create(id, descriptor));
        self.transients = transients;
        let mut encoder = Encoder::new(self);
        recording.drain(|command, recording| {
            if can_run || command.call().is_none() {
                encoder.encode(command, recording);
            }
        });
        encoder.end_list();
    }

    fn read(&mut self, id: Id, bytes: Option<u32>) -> Vec<u8> {
        // Godot might copy a buffer ahead of an earlier reader, which has the barrier. Textures have their own.
        if self.kept.get(&id).is_some_and(|it| it.texture().is_none()) {
            self.wait();
        }
        let read = |object: &Object| match object.texture() {
            Some(_) => self.device.texture_get_data(object.rid(), 0),
            None => self.device.buffer_get_data_ex(object.rid()).size_bytes(bytes.unwrap_or(0)).done(),
        };
        self.kept.get(&id).map(read).unwrap_or_default().to_vec()
    }

    fn wait(&mut self) {
        // A blocking read submits all that is recorded, and delivers the read-backs in flight.
        self.device.buffer_get_data(self.word.rid);
    }

    fn end_frame(&mut self) {
        self.forget_freed_buffers();
        self.transients.end_frame(|id| {
            self.sets.forget(id);
            self.kept.remove(&id);
        });
        self.sets.end_frame();
    }
}

impl Backend for Runner {
    fn show(&mut self, view: Rid, texture: Option<Id>) {
        let mut server = RenderingServer::singleton();
        let shown = texture
            .and_then(|id| self.kept.get(&id))
            .map_or_else(blank, |it| server.texture_rd_create(it.rid()));
        server.texture_replace(view, shown);
    }

    fn as_device(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // The read-backs' callbacks must not outlive this library.
        self.wait();
        self.pipelines.stop(&self.device);
    }
}
