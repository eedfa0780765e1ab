//! Runs the frames that `fluid-core` plans on wgpu: for numerical tests, and where Godot has no RenderingDevice.

mod download;
mod fields;
mod limits;
mod pipeline;
mod transfer;

use std::collections::HashMap;
use std::sync::{Arc, Once};

use fluid_core::{Dispatch, Extra, Fields, FieldsId, Frame, Resource, TextureId};
use fluid_shaders::Kernel;
use glam::UVec2;

pub use crate::download::{Download, Submission};
use crate::fields::FieldSet;
use crate::pipeline::Pipeline;
pub use crate::transfer::Texels;

/// The input buffer's first size in bytes. It doubles as needed.
const INPUT_BYTES: u64 = 1 << 16;

/// A GPU, with the fields allocated on it.
pub struct Runner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    sampler: wgpu::Sampler,
    input: wgpu::Buffer,
    fence: wgpu::Buffer,
    pipelines: HashMap<Kernel, Pipeline>,
    fields: HashMap<FieldsId, FieldSet>,
    pictures: HashMap<TextureId, wgpu::TextureView>,
}

impl Runner {
    /// Opens the fastest GPU. The error says why none can be used.
    pub fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        }))?;
        limits::check(&adapter.limits())?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let input = fields::buffer(&device, INPUT_BYTES);
        let fence = fields::buffer(&device, 16);
        let (pipelines, fields, pictures) = Default::default();
        let mut runner = Self { device, queue, sampler, input, fence, pipelines, fields, pictures };
        runner.set_picture(
            TextureId::default(),
            &Texels { size: UVec2::ONE, levels: 1, half_floats: false, bytes: &[0; 4] },
        );
        Ok(runner)
    }

    /// Has the first error, such as a lack of memory, go to `report`, and later ones pass. Otherwise each panics.
    pub fn on_first_error(&self, report: fn(&dyn std::error::Error)) {
        let once = Once::new();
        self.device.on_uncaptured_error(Arc::new(move |error| once.call_once(|| report(&error))));
    }

    /// Allocates fields.
    pub fn create(&mut self, fields: Fields) {
        self.fields.insert(fields.id, FieldSet::new(&self.device, fields.layout));
    }

    /// Frees fields.
    pub fn destroy(&mut self, id: FieldsId) {
        self.fields.remove(&id);
    }

    /// Compiles every kernel now, side by side, so that no first use has to.
    pub fn compile_all(&mut self) {
        let device = &self.device;
        self.pipelines = std::thread::scope(|scope| {
            let start = |&kernel: &Kernel| (kernel, scope.spawn(move || Pipeline::new(device, kernel)));
            let threads: Vec<_> = Kernel::ALL.iter().map(start).collect();
            threads.into_iter().filter_map(|(kernel, thread)| Some((kernel, thread.join().ok()?))).collect()
        });
    }

    /// Submits a frame. Its probes are answered during a later call.
    pub fn run(&mut self, frame: &Frame) {
        let bytes = frame.input().len() as u64;
        if bytes > self.input.size() {
            self.input = fields::buffer(&self.device, bytes.next_power_of_two());
        }
        self.queue.write_buffer(&self.input, 0, frame.input());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for dispatch in frame.stages().flatten() {
            self.pipelines
                .entry(dispatch.kernel)
                .or_insert_with(|| Pipeline::new(&self.device, dispatch.kernel));
            pass.set_pipeline(&self.pipelines[&dispatch.kernel].pipeline);
            for group in 0..dispatch.kernel.program().group_count() {
                pass.set_bind_group(group, &self.bind_group(dispatch, group), &[]);
            }
            pass.set_immediates(0, bytemuck::bytes_of(&dispatch.call));
            pass.dispatch_workgroups(dispatch.groups.x, dispatch.groups.y, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        for probe in frame.probes().iter().cloned() {
            self.download(&self.fields[&probe.fields].report, move |report| probe.answer(report));
        }
        // It only fails on a lost device, where nothing is left to answer or to free.
        let _ = self.device.poll(wgpu::PollType::Poll);
    }

    fn bind_group(&self, dispatch: &Dispatch, group: u32) -> wgpu::BindGroup {
        let (fields, odd) = match dispatch.extra {
            Extra::Old(fields, odd) if group == 2 => (&self.fields[&fields], odd),
            _ => (&self.fields[&dispatch.fields], dispatch.odd),
        };
        let picture = |slot: usize| {
            let Extra::Pictures(pictures) = dispatch.extra else {
                unreachable!("a textured kernel has pictures")
            };
            self.pictures.get(&pictures[slot]).unwrap_or(&self.pictures[&TextureId::default()])
        };
        let entries: Vec<_> = dispatch
            .kernel
            .program()
            .group(group)
            .map(|binding| wgpu::BindGroupEntry {
                binding: binding.binding,
                resource: match Resource::of(binding, odd) {
                    Resource::Input => self.input.as_entire_binding(),
                    Resource::Fence => self.fence.as_entire_binding(),
                    Resource::Sampler => wgpu::BindingResource::Sampler(&self.sampler),
                    Resource::Texture(texture) => wgpu::BindingResource::TextureView(fields.view(texture)),
                    Resource::Grid => fields.grid.as_entire_binding(),
                    Resource::Report => fields.report.as_entire_binding(),
                    Resource::Picture(slot) => wgpu::BindingResource::TextureView(picture(slot)),
                },
            })
            .collect();
        let layout = &self.pipelines[&dispatch.kernel].groups[group as usize];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
