//! Turns each command into the RenderingDevice's calls.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fluid_gpu::{
    Binding, Call, Command, Dimension, Format, Id, Program, Reader, Recording, Resource, Workgroups,
};
use glam::UVec3;
use godot::classes::rendering_device::DrawFlags;
use godot::classes::{FramebufferCacheRd, RenderingServer};
use godot::prelude::*;
use parking_lot::Mutex;

use super::Runner;
use super::objects::Object;
use super::uniform_sets::Member;

/// The most uniform sets of a kernel.
const GROUPS: usize = 4;

/// Which GPU timestamps are taken.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum TimestampLevel {
    Off,
    /// Those that recordings name.
    Total,
    /// Also one after each run of one kernel.
    Passes,
}

static TIMESTAMP_LEVEL: AtomicU8 = AtomicU8::new(TimestampLevel::Off as u8);

pub fn set_timestamp_level(level: TimestampLevel) {
    TIMESTAMP_LEVEL.store(level as u8, Relaxed);
}

/// An open compute list, and what is bound in it. Godot puts barriers between lists, so a stage is one list.
struct List {
    id: i64,
    program: &'static Program,
    sets: [Rid; GROUPS],
}

/// One recording on its way into the device.
pub struct Encoder<'a> {
    runner: &'a mut Runner,
    list: Option<List>,
    members: Vec<Member>,
    timestamps: u8,
    /// Whether anything has been uploaded, cleared or copied since the last timestamp.
    has_transferred: bool,
    /// Whether a fence has been put since the last timestamp.
    is_fenced: bool,
}

impl<'a> Encoder<'a> {
    pub fn new(runner: &'a mut Runner) -> Self {
        let timestamps = TIMESTAMP_LEVEL.load(Relaxed);
        Self { runner, list: None, members: Vec::new(), timestamps, has_transferred: false, is_fenced: false }
    }

    /// `None` if the command is skipped.
    pub fn encode(&mut self, command: Command, recording: &Recording) -> Option<()> {
        if !matches!(command, Command::Dispatch { starts_stage: false, .. }) {
            self.end_list();
        }
        match command {
            Command::Create(id, descriptor) => self.runner.create(id, descriptor),
            Command::Free(id) => self.runner.free(id),
            Command::Upload { to, at, bytes } => self.upload(to, at, recording.bytes(&bytes))?,
            Command::Clear(resource) => self.clear(resource)?,
            Command::CopyBuffer { from, from_offset, to, to_offset, bytes } => {
                let (from, to) = (self.rid(from)?, self.rid(to)?);
                self.runner.device.buffer_copy(from, to, from_offset, to_offset, bytes);
            }
            Command::CopyTexture { from, from_origin, to, to_origin, size } => {
                self.copy_texture([(from, from_origin), (to, to_origin)], size)?
            }
            Command::Dispatch { call, workgroups, .. } => self.dispatch(&call, workgroups, recording)?,
            Command::Draw { call, color, depth, vertices } => {
                self.draw(&call, color, depth, vertices, recording)?
            }
            Command::ReadBack { from, part, reader } => self.read_back(from, part, reader)?,
            Command::Prepare { program, group, resources } => {
                self.uniform_set(program, group, recording.resources(resources))?;
            }
            Command::Timestamp(name) if self.timestamps >= TimestampLevel::Total as u8 => {
                self.timestamp(name)
            }
            Command::Timestamp(_) => {}
        }
        Some(())
    }

    pub fn end_list(&mut self) {
        if let Some(list) = self.list.take() {
            self.runner.device.compute_list_end();
            self.time_pass(list.program.name);
        }
    }

    fn timestamp(&mut self, name: &str) {
        self.runner.device.capture_timestamp(name);
        self.is_fenced = false;
    }

    fn times_passes(&self) -> bool {
        self.timestamps == TimestampLevel::Passes as u8
    }

    fn time_pass(&mut self, name: &str) {
        if self.times_passes() {
            self.timestamp(&format!("fluid_fx:{name}"));
        }
    }

    fn object(&self, resource: Resource) -> Option<&Object> {
        self.runner.kept.get(&self.runner.transients.id_of(resource)?)
    }

    fn rid(&self, resource: Resource) -> Option<Rid> {
        match resource {
            Resource::Attachment(handle) => Some(Rid::new(handle)),
            _ => self.object(resource).map(Object::rid),
        }
    }

    fn upload(&mut self, to: Resource, at: u32, bytes: &[u8]) -> Option<()> {
        let (rid, is_texture) = self.object(to).map(|object| (object.rid(), object.texture().is_some()))?;
        let Runner { device, staging, .. } = &mut *self.runner;
        if is_texture {
            device.texture_update(rid, at, &bytes.into());
        } else {
            staging.resize(staging.len().max(bytes.len()));
            staging.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
            device.buffer_update(rid, at, bytes.len() as u32, staging);
        }
        self.has_transferred = true;
        Some(())
    }

    fn clear(&mut self, resource: Resource) -> Option<()> {
        let (rid, descriptor) = self.object(resource).and_then(|it| Some((it.rid(), it.descriptor()?)))?;
        let device = &mut self.runner.device;
        match descriptor {
            fluid_gpu::Descriptor::Buffer(bytes, _) => _ = device.buffer_clear(rid, 0, bytes),
            fluid_gpu::Descriptor::Texture(texture) if texture.format == Format::Depth32Float => {
                let framebuffer = FramebufferCacheRd::get_cache_multipass(&array![rid], &Array::new(), 1);
                device
                    .draw_list_begin_ex(framebuffer)
                    .draw_flags(DrawFlags::CLEAR_DEPTH)
                    .clear_depth_value(0.0)
                    .done();
                device.draw_list_end();
            }
            fluid_gpu::Descriptor::Texture(texture) => {
                device.texture_clear(rid, Color::TRANSPARENT_BLACK, 0, 1, 0, texture.layers());
            }
        }
        self.has_transferred = true;
        Some(())
    }

    /// Godot copies one layer at a time.
    fn copy_texture(&mut self, [from, to]: [(Resource, UVec3); 2], size: UVec3) -> Option<()> {
        let is_volume = self.object(from.0)?.texture()?.dimension == Dimension::D3;
        let (source, target) = (self.rid(from.0)?, self.rid(to.0)?);
        let texels = |at: UVec3, z: u32| {
            Vector3::from_array(if is_volume { at } else { at.with_z(z) }.as_vec3().into())
        };
        let (start, end, extent) = (texels(from.1, 0), texels(to.1, 0), texels(size, 1));
        let layers = if is_volume { 0..1 } else { 0..size.z };
        for layer in layers {
            let [from_layer, to_layer] =
                [from.1.z, to.1.z].map(|first| if is_volume { 0 } else { first + layer });
            self.runner.device.texture_copy(source, target, start, end, extent, 0, 0, from_layer, to_layer);
        }
        Some(())
    }

    fn dispatch(&mut self, call: &Call, workgroups: Workgroups, recording: &Recording) -> Option<()> {
        let sets = self.uniform_sets(call, recording)?;
        let indirect =
            if let Workgroups::Indirect(buffer, _) = workgroups { self.rid(buffer)? } else { Rid::Invalid };
        let is_new_kernel = self.list.as_ref().is_none_or(|list| list.program.index != call.program.index);
        if is_new_kernel && self.times_passes() {
            self.end_list();
            if std::mem::take(&mut self.has_transferred) {
                self.time_pass("upload");
            }
        }
        if !std::mem::replace(&mut self.is_fenced, true) {
            self.runner.put_fence();
        }
        let Runner { device, pipelines, push_constants, .. } = &mut *self.runner;
        let (program, unbound) = (call.program, [Rid::Invalid; GROUPS]);
        let list =
            self.list.get_or_insert_with(|| List { id: device.compute_list_begin(), program, sets: unbound });
        if is_new_kernel {
            (list.program, list.sets) = (program, unbound);
            device.compute_list_bind_compute_pipeline(list.id, pipelines.get(program)?.compute.rid);
        }
        for (group, (set, bound)) in (0..).zip(sets.into_iter().zip(&mut list.sets)) {
            if std::mem::replace(bound, set) != set {
                device.compute_list_bind_uniform_set(list.id, set, group);
            }
        }
        let pushed = recording.data(call.push_constants);
        if !pushed.is_empty() {
            push_constants.as_mut_slice()[..pushed.len()].copy_from_slice(pushed);
            device.compute_list_set_push_constant(list.id, push_constants, pushed.len() as u32);
        }
        match workgroups {
            Workgroups::Direct(UVec3 { x, y, z }) => device.compute_list_dispatch(list.id, x, y, z),
            Workgroups::Indirect(_, offset) => {
                device.compute_list_dispatch_indirect(list.id, indirect, offset)
            }
        }
        Some(())
    }

    fn draw(
        &mut self,
        call: &Call,
        color: Resource,
        depth: Option<Resource>,
        vertices: u32,
        recording: &Recording,
    ) -> Option<()> {
        let sets = self.uniform_sets(call, recording)?;
        let attachments = [Some(color), depth]
            .into_iter()
            .flatten()
            .map(|it| self.rid(it))
            .collect::<Option<Array<_>>>()?;
        let framebuffer = FramebufferCacheRd::get_cache_multipass(&attachments, &Array::new(), 1);
        let Runner { device, pipelines, .. } = &mut *self.runner;
        let pipeline = pipelines.link(device, call.program, framebuffer, attachments.at(0))?;
        let list = device.draw_list_begin(framebuffer);
        device.draw_list_bind_render_pipeline(list, pipeline);
        for (group, set) in (0..).zip(sets).filter(|(_, set)| set.is_valid()) {
            device.draw_list_bind_uniform_set(list, set, group);
        }
        device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(vertices).done();
        device.draw_list_end();
        self.time_pass(call.program.name);
        Some(())
    }

    fn read_back(&mut self, from: Resource, part: u32, reader: Reader) -> Option<()> {
        let (rid, is_texture) = self.object(from).map(|object| (object.rid(), object.texture().is_some()))?;
        let reader = Mutex::new(reader);
        let answer = &Callable::from_sync_fn("fluid_fx_read_back", move |arguments| {
            reader.lock().answer(arguments[0].to::<PackedByteArray>().as_slice());
        });
        if is_texture {
            self.runner.device.texture_get_data_async(rid, part, answer);
        } else {
            self.runner.device.buffer_get_data_async_ex(rid, answer).size_bytes(part).done();
        }
        Some(())
    }

    fn uniform_sets(&mut self, call: &Call, recording: &Recording) -> Option<[Rid; GROUPS]> {
        let mut sets = [Rid::Invalid; GROUPS];
        for (group, resources) in recording.groups(call) {
            sets[group as usize] = self.uniform_set(call.program, group, resources)?;
        }
        Some(sets)
    }

    fn uniform_set(&mut self, program: &Program, number: u32, resources: &[Resource]) -> Option<Rid> {
        let group = &program.groups[number as usize];
        self.members.clear();
        for (binding, resource) in group.bindings.iter().zip(resources) {
            self.members.push(member(self.runner, binding, *resource));
        }
        self.runner.uniform_set(program, number, &self.members)
    }
}

fn member(runner: &mut Runner, binding: &Binding, resource: Resource) -> Member {
    match resource {
        Resource::Kept(id) => Member::Kept(id),
        Resource::Transient(_) => {
            Member::Kept(runner.transients.id_of(resource).expect("transients are assigned"))
        }
        Resource::Sampler(mode) => Member::Sampler(runner.samplers[mode as usize].rid),
        Resource::Attachment(handle) => Member::Foreign(Rid::new(handle)),
        Resource::Texture { handle, decodes_srgb } => {
            let server = RenderingServer::singleton();
            let texture = server.texture_get_rd_texture_ex(Rid::new(handle)).srgb(decodes_srgb).done();
            if runner.device.texture_is_valid(texture) {
                Member::Foreign(texture)
            } else {
                Member::Kept(Id::transparent(binding))
            }
        }
    }
}
