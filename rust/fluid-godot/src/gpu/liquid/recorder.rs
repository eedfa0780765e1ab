//! Records a liquid's commands on the RenderingDevice.

use std::collections::HashMap;

use fluid_core::liquid::{Bound, Command, Resource, Scratch};
use fluid_shaders::liquid::Kernel;
use fluid_shaders::liquid::shared::{Call, View};
use glam::UVec2;
use godot::classes::rendering_device::{
    CompareOperator, DataFormat, RenderPrimitive, SamplerRepeatMode, TextureType, TextureUsageBits,
};
use godot::classes::{
    FramebufferCacheRd, RdPipelineColorBlendState, RdPipelineColorBlendStateAttachment,
    RdPipelineDepthStencilState, RdPipelineMultisampleState, RdPipelineRasterizationState, RdTextureFormat,
    RdTextureView, RenderingDevice, RenderingServer,
};
use godot::prelude::*;

use super::canvas::Eye;
use super::store::Store;
use crate::gpu::objects::{Owned, Pipeline, Shader, UniformSet};
use crate::profiler::{self, FluidProfiler};

/// What a plan refers to, and the recorder does not own.
pub struct Surroundings<'a> {
    pub eye: &'a Eye,
    pub particles: Rid,
    /// RenderingServer textures. Without a panorama the sky is white.
    pub panorama: Rid,
    pub cubemap: Rid,
}

type Rids = [Rid; size_of::<Bound>() / size_of::<Option<Resource>>()];

pub struct Recorder {
    // Objects are dropped in this order, each before what it refers to.
    /// With whether each was bound since the last sweep.
    sets: HashMap<(Kernel, Rids), (UniformSet, bool)>,
    /// By framebuffer format.
    composites: HashMap<i64, Owned>,
    composite: Shader,
    /// Of the kernels before [`Kernel::Composite`].
    pipelines: Vec<Pipeline>,
    view: Owned,
    sampler: Owned,
    white: Owned,
    blank_cube: Owned,
    spare: Owned,
    device: Gd<RenderingDevice>,
    bytes: PackedByteArray,
}

impl Recorder {
    pub fn new() -> Self {
        let mut device = super::device();
        let white = Owned::texture(&device, UVec2::ONE);
        device.texture_clear(white.rid, Color::WHITE, 0, 1, 0, 1);
        let mut cube = RdTextureFormat::new_gd();
        cube.set_texture_type(TextureType::CUBE);
        cube.set_array_layers(6);
        cube.set_format(DataFormat::R8G8B8A8_UNORM);
        cube.set_usage_bits(TextureUsageBits::SAMPLING_BIT | TextureUsageBits::CAN_COPY_TO_BIT);
        let blank_cube = Owned::new(&device, |device| device.texture_create(&cube, &RdTextureView::new_gd()));
        device.texture_clear(blank_cube.rid, Color::BLACK, 0, 1, 0, 6);
        Self {
            sets: HashMap::new(),
            composites: HashMap::new(),
            composite: Shader::new(&device, Kernel::Composite.program()),
            pipelines: Pipeline::compile(
                &device,
                &fluid_shaders::liquid::PROGRAMS[..Kernel::Composite as usize],
            ),
            view: Owned::new(&device, |device| device.uniform_buffer_create(size_of::<View>() as u32)),
            sampler: Owned::sampler_of(&device, SamplerRepeatMode::CLAMP_TO_EDGE),
            white,
            blank_cube,
            spare: Owned::buffer(&device, 16),
            device,
            bytes: vec![0; size_of::<View>().max(size_of::<Call>())].into(),
        }
    }

    /// Binds a user's buffer as particles. The set is dead if that is no storage buffer.
    pub fn bind_alone(&self, buffer: Rid) -> UniformSet {
        let resolve = |binding: &fluid_shaders::Binding| {
            if binding.name == "particles" { buffer } else { self.spare.rid }
        };
        self.pipelines[Kernel::SortParticles as usize].uniform_set(0, resolve)
    }

    /// Frees the uniform sets that the last frame did not use.
    pub fn sweep(&mut self) {
        self.sets.retain(|_, (_, used)| std::mem::take(used));
    }

    /// Records nothing if the GPU is out of memory, which Godot has then reported.
    pub fn record(
        &mut self,
        commands: &[Command],
        view: &View,
        around: &Surroundings,
        passing: &mut Store,
        kept: &mut Store,
    ) {
        let panorama = self.texture(around.panorama).unwrap_or(self.white.rid);
        let cubemap = self.texture(around.cubemap).unwrap_or(self.blank_cube.rid);
        let (uniforms, sampler) = (self.view.rid, self.sampler.rid);
        let mut resolve = |resource| match resource {
            Resource::View => uniforms,
            Resource::Particles => around.particles,
            Resource::SceneColor => around.eye.color,
            Resource::SceneDepth => around.eye.depth,
            Resource::Panorama => panorama,
            Resource::Cubemap => cubemap,
            Resource::Sampler => sampler,
            Resource::Passing(scratch) => passing.get(scratch),
            Resource::Kept(scratch) => kept.get(scratch),
        };
        let size = self.stage(view);
        self.device.buffer_update(uniforms, 0, size, &self.bytes);
        for command in commands {
            let kernel = match *command {
                Command::Clear(buffer) => {
                    if let Resource::Passing(Scratch::Buffer(_, bytes)) = buffer {
                        self.device.buffer_clear(resolve(buffer), 0, bytes as u32);
                    }
                    continue;
                }
                Command::Dispatch { kernel, bound, call, groups } => {
                    let Some(set) = self.set(kernel, bound, &mut resolve) else { return };
                    self.dispatch(kernel, set, call, groups);
                    kernel
                }
                Command::Draw { kernel, bound, vertices } => {
                    let Some(set) = self.set(kernel, bound, &mut resolve) else { return };
                    self.draw(around.eye, set, vertices);
                    kernel
                }
            };
            if profiler::timestamps() == FluidProfiler::TIMESTAMPS_PASSES {
                self.device.capture_timestamp(&format!("fluid_fx:{kernel:?}"));
            }
        }
    }

    /// A RenderingServer texture as the device samples it, in linear light.
    fn texture(&self, texture: Rid) -> Option<Rid> {
        let find = || RenderingServer::singleton().texture_get_rd_texture_ex(texture).srgb(true).done();
        texture.is_valid().then(find).filter(|found| self.device.clone().texture_is_valid(*found))
    }

    /// Puts a value at the start of `bytes`, and gives its size.
    fn stage(&mut self, value: &impl bytemuck::Pod) -> u32 {
        let bytes = bytemuck::bytes_of(value);
        self.bytes.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
        bytes.len() as u32
    }

    fn set(
        &mut self,
        kernel: Kernel,
        bound: Bound,
        resolve: &mut impl FnMut(Resource) -> Rid,
    ) -> Option<Rid> {
        let rids = bound.map(|resource| resource.map_or(Rid::Invalid, &mut *resolve));
        let shader = self.pipelines.get(kernel as usize).map_or(&self.composite, |pipeline| pipeline);
        let bind = || (shader.uniform_set(0, |binding| rids[binding.binding as usize]), true);
        let (set, used) = self.sets.entry((kernel, rids)).or_insert_with(bind);
        *used = true;
        set.is_alive().then(|| set.rid())
    }

    fn dispatch(&mut self, kernel: Kernel, set: Rid, call: Option<Call>, groups: UVec2) {
        let list = self.device.compute_list_begin();
        self.device.compute_list_bind_compute_pipeline(list, self.pipelines[kernel as usize].pipeline.rid);
        self.device.compute_list_bind_uniform_set(list, set, 0);
        if let Some(call) = call {
            let size = self.stage(&call);
            self.device.compute_list_set_push_constant(list, &self.bytes, size);
        }
        self.device.compute_list_dispatch(list, groups.x, groups.y, 1);
        self.device.compute_list_end();
    }

    fn draw(&mut self, eye: &Eye, set: Rid, vertices: u32) {
        let framebuffer =
            FramebufferCacheRd::get_cache_multipass(&array![eye.color, eye.depth], &Array::new(), 1);
        let format = self.device.framebuffer_get_format(framebuffer);
        let create = || composite_pipeline(&self.device, &self.composite, format, eye);
        let pipeline = self.composites.entry(format).or_insert_with(create).rid;
        let list = self.device.draw_list_begin(framebuffer);
        self.device.draw_list_bind_render_pipeline(list, pipeline);
        self.device.draw_list_bind_uniform_set(list, set, 0);
        self.device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(vertices).done();
        self.device.draw_list_end();
    }
}

/// Replaces the colour, and writes the depth, where the liquid is nearer.
fn composite_pipeline(device: &Gd<RenderingDevice>, shader: &Shader, format: i64, eye: &Eye) -> Owned {
    let mut samples = RdPipelineMultisampleState::new_gd();
    samples.set_sample_count(eye.samples);
    let mut depth = RdPipelineDepthStencilState::new_gd();
    depth.set_enable_depth_test(true);
    depth.set_enable_depth_write(true);
    depth.set_depth_compare_operator(CompareOperator::GREATER);
    let mut blend = RdPipelineColorBlendState::new_gd();
    blend.set_attachments(&array![&RdPipelineColorBlendStateAttachment::new_gd()]);
    let (no_vertex_format, raster) = (-1, RdPipelineRasterizationState::new_gd());
    let (shader, triangles) = (shader.shader.rid, RenderPrimitive::TRIANGLES);
    Owned::new(device, |device| {
        device.render_pipeline_create(
            shader,
            format,
            no_vertex_format,
            triangles,
            &raster,
            &samples,
            &depth,
            &blend,
        )
    })
}
