//! Turns each command into wgpu's calls.

use fluid_gpu::{AddressMode, Binding, Call, Command, Id, Recording, Resource, Workgroups};
use glam::UVec3;

use crate::objects::{self, Object};
use crate::pipeline::{self, Pipeline};
use crate::{Download, Runner};

/// One recording on its way into the queue.
pub(crate) struct Encoder<'a> {
    runner: &'a mut Runner,
    /// The dispatches since the last other command. wgpu puts barriers between those that need them.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
}

impl<'a> Encoder<'a> {
    pub fn new(runner: &'a mut Runner) -> Self {
        Self { runner, pass: None, encoder: None }
    }

    /// `None` if the command is skipped.
    pub fn encode(&mut self, command: Command, recording: &Recording) -> Option<()> {
        match command {
            Command::Create(id, descriptor) => self.runner.create(id, descriptor),
            Command::Free(id) => _ = self.runner.kept.remove(&id),
            Command::Upload { to, at, bytes } => self.upload(&self.object(to)?, at, recording.bytes(&bytes)),
            Command::Clear(resource) => match self.object(resource)? {
                Object::Buffer(buffer) => self.encoder().clear_buffer(&buffer, 0, None),
                Object::Texture(view, _) => self.encoder().clear_texture(view.texture(), &Default::default()),
            },
            Command::CopyBuffer { from, from_offset, to, to_offset, bytes } => {
                let (from, to, bytes) = (self.object(from)?, self.object(to)?, u64::from(bytes));
                let (from, to) = (from.as_buffer()?, to.as_buffer()?);
                self.encoder().copy_buffer_to_buffer(from, from_offset.into(), to, to_offset.into(), bytes);
            }
            Command::CopyTexture { from, from_origin, to, to_origin, size } => {
                let (from, to) = (self.object(from)?, self.object(to)?);
                let (from, to) =
                    (objects::place(from.as_view()?, from_origin), objects::place(to.as_view()?, to_origin));
                self.encoder().copy_texture_to_texture(from, to, objects::extent(size));
            }
            Command::Dispatch { call, workgroups, .. } => self.dispatch(&call, workgroups, recording)?,
            Command::Draw { call, color, depth, vertices } => {
                self.draw(&call, color, depth, vertices, recording)?
            }
            Command::ReadBack { from, part, reader } => {
                Download::new(&self.runner.device, &self.object(from)?, part)
                    .deliver_to(reader, self.encoder());
            }
            // Bind groups are quick to make here, and the profiler takes its timestamps from Godot.
            Command::Prepare { .. } | Command::Timestamp(_) => {}
        }
        Some(())
    }

    /// Queues what is encoded so far.
    pub fn submit(&mut self) {
        self.pass = None;
        self.encoder.take().map(|encoder| self.runner.queue.submit([encoder.finish()]));
    }

    fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| self.runner.device.create_command_encoder(&Default::default()))
    }

    fn object(&self, resource: Resource) -> Option<Object> {
        self.runner.kept.get(&self.runner.transients.id_of(resource)?).cloned()
    }

    fn upload(&mut self, to: &Object, at: u32, bytes: &[u8]) {
        // The queue writes before anything that is submitted after this call.
        self.submit();
        match to {
            Object::Buffer(buffer) => self.runner.queue.write_buffer(buffer, at.into(), bytes),
            Object::Texture(view, texture) => self.runner.queue.write_texture(
                objects::place(view, UVec3::Z * at),
                bytes,
                objects::rows(texture, texture.row_bytes()),
                objects::extent(texture.layer_size()),
            ),
        }
    }

    fn dispatch(&mut self, call: &Call, workgroups: Workgroups, recording: &Recording) -> Option<()> {
        let Some(Pipeline::Compute(pipeline)) = self.runner.pipelines.get(&call.program.index)? else {
            return None;
        };
        let pipeline = pipeline.clone();
        let groups = self.bind_groups(call, recording, |group| pipeline.get_bind_group_layout(group))?;
        let indirect =
            if let Workgroups::Indirect(buffer, _) = workgroups { Some(self.object(buffer)?) } else { None };
        let open = self.pass.take();
        let mut pass =
            open.unwrap_or_else(|| self.encoder().begin_compute_pass(&Default::default()).forget_lifetime());
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(number, group)| pass.set_bind_group(number, group, &[]));
        if call.program.footprint.push_constant_bytes > 0 {
            pass.set_immediates(0, recording.data(call.push_constants));
        }
        match workgroups {
            Workgroups::Direct(UVec3 { x, y, z }) => pass.dispatch_workgroups(x, y, z),
            Workgroups::Indirect(_, offset) => {
                pass.dispatch_workgroups_indirect(indirect?.as_buffer()?, offset.into())
            }
        }
        self.pass = Some(pass);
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
        let view = |resource| self.object(resource)?.as_view().cloned();
        let (color, depth) = (view(color)?, depth.map_or(Some(None), |depth| view(depth).map(Some))?);
        let formats = (color.texture().format(), depth.as_ref().map(|depth| depth.texture().format()));
        let Runner { device, pipelines, linked, .. } = &mut *self.runner;
        let Some(Pipeline::Render(module)) = pipelines.get(&call.program.index)? else { return None };
        let pipeline = linked
            .entry((call.program.index, formats))
            .or_insert_with(|| pipeline::link(device, module, formats))
            .clone();
        let groups = self.bind_groups(call, recording, |group| pipeline.get_bind_group_layout(group))?;
        let store = wgpu::StoreOp::Store;
        let mut pass = self.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store },
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Load, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(number, group)| pass.set_bind_group(number, group, &[]));
        pass.draw(0..vertices, 0..1);
        Some(())
    }

    fn bind_groups(
        &self,
        call: &Call,
        recording: &Recording,
        layout_of: impl Fn(u32) -> wgpu::BindGroupLayout,
    ) -> Option<Vec<wgpu::BindGroup>> {
        let bind = |(number, resources): (u32, &[Resource])| {
            let entry = |(binding, resource): (&Binding, &Resource)| {
                Some(wgpu::BindGroupEntry {
                    binding: binding.binding,
                    resource: self.binding(binding, *resource)?,
                })
            };
            let bindings = call.program.groups[number as usize].bindings;
            let entries: &Vec<_> = &bindings.iter().zip(resources).map(entry).collect::<Option<_>>()?;
            let layout = &layout_of(number);
            Some(self.runner.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            }))
        };
        recording.groups(call).map(bind).collect()
    }

    fn binding(&self, binding: &Binding, resource: Resource) -> Option<wgpu::BindingResource<'_>> {
        let Runner { kept, users_textures, transients, samplers: [repeating, clamping], .. } = &*self.runner;
        let object = match resource {
            Resource::Sampler(AddressMode::Repeat) => return Some(wgpu::BindingResource::Sampler(repeating)),
            Resource::Sampler(AddressMode::ClampToEdge) => {
                return Some(wgpu::BindingResource::Sampler(clamping));
            }
            Resource::Texture { handle, .. } => {
                users_textures.get(&handle).or(kept.get(&Id::transparent(binding)))
            }
            _ => kept.get(&transients.id_of(resource)?),
        };
        Some(match object? {
            Object::Buffer(buffer) => buffer.as_entire_binding(),
            Object::Texture(view, _) => wgpu::BindingResource::TextureView(view),
        })
    }
}
