//! RenderingDevice objects, each with one owner that frees it.

use std::rc::Rc;
use std::thread::JoinHandle;

use fluid_core::{Layout, Resource, Texture};
use fluid_shaders::{Binding, BindingKind, Kernel};
use glam::UVec2;
use godot::classes::rendering_device::{
    DataFormat, SamplerFilter, SamplerRepeatMode, ShaderStage, TextureUsageBits, UniformType,
};
use godot::classes::{
    RdSamplerState, RdShaderSpirv, RdTextureFormat, RdTextureView, RdUniform, RenderingDevice,
};
use godot::prelude::*;

/// An object that is freed on drop.
pub struct Owned {
    device: Gd<RenderingDevice>,
    pub rid: Rid,
}

impl Drop for Owned {
    fn drop(&mut self) {
        if self.rid.is_valid() {
            self.device.free_rid(self.rid);
        }
    }
}

impl Owned {
    fn new(device: &Gd<RenderingDevice>, create: impl FnOnce(&mut RenderingDevice) -> Rid) -> Self {
        let mut device = device.clone();
        Self { rid: create(&mut device), device }
    }

    pub fn buffer(device: &Gd<RenderingDevice>, bytes: usize) -> Self {
        Self::new(device, |device| device.storage_buffer_create(bytes as u32))
    }

    pub fn texture(device: &Gd<RenderingDevice>, size: UVec2) -> Self {
        use TextureUsageBits as Usage;
        let mut format = RdTextureFormat::new_gd();
        format.set_format(DataFormat::R16G16B16A16_SFLOAT);
        format.set_width(size.x);
        format.set_height(size.y);
        format.set_usage_bits(
            Usage::SAMPLING_BIT | Usage::STORAGE_BIT | Usage::CAN_COPY_FROM_BIT | Usage::CAN_COPY_TO_BIT,
        );
        Self::new(device, |device| device.texture_create(&format, &RdTextureView::new_gd()))
    }

    pub fn sampler(device: &Gd<RenderingDevice>) -> Self {
        let mut state = RdSamplerState::new_gd();
        state.set_min_filter(SamplerFilter::LINEAR);
        state.set_mag_filter(SamplerFilter::LINEAR);
        state.set_mip_filter(SamplerFilter::LINEAR);
        state.set_repeat_u(SamplerRepeatMode::REPEAT);
        state.set_repeat_v(SamplerRepeatMode::REPEAT);
        Self::new(device, |device| device.sampler_create(&state))
    }
}

/// A compiled kernel.
pub struct Pipeline {
    pub pipeline: Owned,
    shader: Owned,
    kernel: Kernel,
}

impl Pipeline {
    /// Compiles kernels side by side. With nothing in its cache, a driver takes up to a second for one.
    pub fn compile(device: &Gd<RenderingDevice>, kernels: &[Kernel]) -> Vec<Self> {
        let shader = |kernel: &Kernel| {
            let mut spirv = RdShaderSpirv::new_gd();
            spirv.set_stage_bytecode(ShaderStage::COMPUTE, &kernel.spirv().into());
            let name = format!("Fluid FX {kernel:?}");
            Owned::new(device, |device| device.shader_create_from_spirv_ex(&spirv).name(&name).done())
        };
        let shaders: Vec<_> = kernels.iter().map(shader).collect();
        let id = device.instance_id();
        let start = |shader: &Owned| {
            let shader = shader.rid;
            std::thread::spawn(move || {
                Gd::<RenderingDevice>::from_instance_id(id).compute_pipeline_create(shader)
            })
        };
        let threads: Vec<_> = shaders.iter().map(start).collect();
        let finish = |((thread, shader), kernel): ((JoinHandle<Rid>, _), &Kernel)| Self {
            pipeline: Owned::new(device, |_| thread.join().unwrap_or(Rid::Invalid)),
            shader,
            kernel: *kernel,
        };
        threads.into_iter().zip(shaders).zip(kernels).map(finish).collect()
    }

    /// Binds a group, with the object that `resolve` gives for each binding.
    pub fn uniform_set(&self, group: u32, resolve: impl Fn(&Binding) -> Rid) -> UniformSet {
        let uniform = |binding: &Binding| {
            let mut uniform = RdUniform::new_gd();
            uniform.set_binding(binding.binding as i32);
            uniform.set_uniform_type(match binding.kind {
                BindingKind::Sampler => UniformType::SAMPLER,
                BindingKind::Texture => UniformType::TEXTURE,
                BindingKind::StorageTexture => UniformType::IMAGE,
                BindingKind::Buffer | BindingKind::ReadOnlyBuffer => UniformType::STORAGE_BUFFER,
            });
            uniform.add_id(resolve(binding));
            uniform
        };
        let uniforms: Array<_> = self.kernel.group(group).map(uniform).collect();
        UniformSet(Owned::new(&self.shader.device, |device| {
            device.uniform_set_create(&uniforms, self.shader.rid, group)
        }))
    }
}

/// Godot frees a uniform set by itself when something in it is freed.
pub struct UniformSet(Owned);

impl UniformSet {
    pub fn rid(&self) -> Rid {
        self.0.rid
    }

    pub fn is_alive(&mut self) -> bool {
        self.0.device.uniform_set_is_valid(self.0.rid)
    }
}

impl Drop for UniformSet {
    fn drop(&mut self) {
        if !self.is_alive() {
            self.0.rid = Rid::Invalid;
        }
    }
}

/// One simulation's textures and buffers, bound in advance for every kernel.
pub struct FieldSet {
    /// For each kernel, on even and on odd steps.
    sets: Vec<Rc<[UniformSet; 2]>>,
    textures: [Owned; Texture::ALL.len()],
    grid: Owned,
    pub report: Owned,
}

impl FieldSet {
    /// `None` if the GPU is out of memory, which Godot has then reported.
    pub fn new(device: &Gd<RenderingDevice>, layout: Layout, pipelines: &[Pipeline]) -> Option<Self> {
        let mut fields = Self {
            sets: Vec::new(),
            textures: Texture::ALL.map(|texture| Owned::texture(device, layout.size_of(texture))),
            grid: Owned::buffer(device, layout.grid_bytes()),
            report: Owned::buffer(device, Resource::REPORT_BYTES),
        };
        fields
            .textures
            .iter()
            .chain([&fields.grid, &fields.report])
            .all(|owned| owned.rid.is_valid())
            .then_some(())?;
        // These can be shown before the first frame has run.
        for shown in [Texture::Ink, Texture::Velocity] {
            device.clone().texture_clear(fields.texture(shown), Color::TRANSPARENT_BLACK, 0, 1, 0, 1);
        }
        for (index, pipeline) in pipelines.iter().enumerate() {
            // Builds of one kernel bind the same things, and a uniform set is slow to make.
            let twin = pipelines[..index]
                .iter()
                .position(|other| other.kernel.group(1).eq(pipeline.kernel.group(1)));
            let bind = |odd| pipeline.uniform_set(1, |binding| fields.resolve(binding, odd));
            let sets =
                twin.map_or_else(|| Rc::new([false, true].map(bind)), |twin| fields.sets[twin].clone());
            fields.sets.push(sets);
        }
        Some(fields)
    }

    pub fn texture(&self, texture: Texture) -> Rid {
        self.textures[texture as usize].rid
    }

    pub fn set(&self, kernel: Kernel, odd: bool) -> Rid {
        self.sets[kernel as usize][usize::from(odd)].rid()
    }

    pub fn resolve(&self, binding: &Binding, odd: bool) -> Rid {
        match Resource::of(binding, odd) {
            Resource::Texture(texture) => self.texture(texture),
            Resource::Grid => self.grid.rid,
            Resource::Report => self.report.rid,
            other => unreachable!("{other:?} is not one of the fields"),
        }
    }
}
