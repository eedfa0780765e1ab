//! Runs any [`Recording`] on wgpu: for numerical tests, and where Godot has no RenderingDevice.

mod commands;
mod download;
mod limits;
mod objects;
mod pipeline;

use std::error::Error;
use std::sync::Arc;

use fluid_gpu::{
    Command, Compilation, Descriptor, HashMap, Id, Program, Recording, Runner as _, Texture, Transients,
};
use wgpu::util::DeviceExt;

use crate::commands::Encoder;
pub use crate::download::{Download, Submission};
use crate::objects::Object;
use crate::pipeline::{Attachments, Pipeline};

/// Takes an error of the GPU, such as a lack of memory or a kernel that does not compile.
pub type ErrorHandler = Arc<dyn Fn(&dyn Error) + Send + Sync>;

/// A GPU, with the resources that are kept on it.
pub struct Runner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    on_error: ErrorHandler,
    /// Repeating, and clamping.
    samplers: [wgpu::Sampler; 2],
    /// By the kernel's index. `None` for one that did not compile.
    pipelines: HashMap<usize, Option<Pipeline>>,
    compilations: Vec<Compilation<Result<Pipeline, wgpu::Error>>>,
    linked: HashMap<(usize, Attachments), wgpu::RenderPipeline>,
    kept: HashMap<Id, Object>,
    transients: Transients,
    /// By handle.
    users_textures: HashMap<u64, Object>,
}

impl Runner {
    /// Opens the fastest GPU. The error says why none can be used.
    pub fn new(on_error: ErrorHandler) -> Result<Self, Box<dyn Error>> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        }))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES | wgpu::Features::CLEAR_TEXTURE,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let handler = on_error.clone();
        device.on_uncaptured_error(Arc::new(move |error| handler(&error)));
        let sampler = |mode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        let samplers = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge].map(sampler);
        let (pipelines, compilations, linked, kept, transients, users_textures) = Default::default();
        let mut runner = Self {
            device,
            queue,
            on_error,
            samplers,
            pipelines,
            compilations,
            linked,
            kept,
            transients,
            users_textures,
        };
        runner.run(&mut Recording::constants());
        Ok(runner)
    }

    /// What a kept texture is.
    pub fn texture(&self, id: Id) -> Option<Texture> {
        if let Object::Texture(_, texture) = self.kept.get(&id)? { Some(*texture) } else { None }
    }

    /// Uploads the user's texture of this handle. `bytes` holds the rows of so many `levels` of mipmaps.
    pub fn set_users_texture(&mut self, handle: u64, texture: Texture, levels: u32, bytes: &[u8]) {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor =
            wgpu::TextureDescriptor { mip_level_count: levels, usage, ..objects::describe(texture) };
        let made = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), bytes);
        self.users_textures.insert(handle, Object::view(&made, texture));
    }

    /// Frees a user's texture.
    pub fn remove_users_texture(&mut self, handle: u64) {
        self.users_textures.remove(&handle);
    }

    /// It stays missing if the GPU is out of memory.
    fn create(&mut self, id: Id, descriptor: Descriptor) {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let object = Object::new(&self.device, descriptor);
        self.kept.extend(pollster::block_on(scope.pop()).is_none().then_some((id, object)));
    }

    fn keep_pipeline(&mut self, program: &Program, pipeline: Result<Pipeline, wgpu::Error>) {
        self.pipelines.insert(program.index, pipeline.inspect_err(|error| (self.on_error)(error)).ok());
    }

    /// Compiles a kernel unless that has been tried, and says whether it can run.
    fn is_ready(&mut self, program: &Program) -> bool {
        if let Some(index) = self.compilations.iter().position(|compilation| compilation.has(program)) {
            let compiled = self.compilations.swap_remove(index).finish();
            compiled.for_each(|(program, pipeline)| self.keep_pipeline(program, pipeline));
        }
        if !self.pipelines.contains_key(&program.index) {
            self.keep_pipeline(program, Pipeline::new(&self.device, program));
        }
        self.pipelines[&program.index].is_some()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.compilations.iter().for_each(Compilation::cancel);
        self.compilations.drain(..).flat_map(Compilation::finish).for_each(drop);
    }
}

impl fluid_gpu::Runner for Runner {
    fn compile(&mut self, programs: &'static [Program], token: Arc<()>) {
        let (new, device) =
            (programs.iter().filter(|it| !self.pipelines.contains_key(&it.index)), self.device.clone());
        self.compilations
            .push(Compilation::start(new, token, move |program| Pipeline::new(&device, program)));
    }

    fn holds(&self, id: Id) -> bool {
        self.kept.contains_key(&id)
    }

    fn run(&mut self, recording: &mut Recording) {
        let can_run =
            recording.commands().iter().filter_map(Command::call).all(|call| self.is_ready(call.program));
        let create = |id, descriptor| _ = self.kept.insert(id, Object::new(&self.device, descriptor));
        self.transients.assign(recording.transients(), create);
        let mut encoder = Encoder::new(self);
        recording.drain(|command, recording| {
            if can_run || command.call().is_none() {
                encoder.encode(command, recording);
            }
        });
        encoder.submit();
        // It only fails on a lost device, where nothing is left to answer or to free.
        let _ = self.device.poll(wgpu::PollType::Poll);
    }

    fn read(&mut self, id: Id, length: Option<u32>) -> Vec<u8> {
        let Some(download) = self.new_download(id) else { return Vec::new() };
        self.start_downloads([&download]);
        let mut bytes = vec![0; download.bytes()];
        self.finish_download(&download, &self.mark(), &mut bytes);
        length.inspect(|length| bytes.truncate(*length as usize));
        bytes
    }

    fn wait(&mut self) {
        self.wait_for(&self.mark());
    }

    fn end_frame(&mut self) {
        self.transients.end_frame(|id| _ = self.kept.remove(&id));
    }
}
