//! RenderingDevice objects, each with one owner that frees it.

use std::thread::JoinHandle;

use fluid_shaders::{Binding, BindingKind, Program, Stage};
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
    pub fn new(device: &Gd<RenderingDevice>, create: impl FnOnce(&mut RenderingDevice) -> Rid) -> Self {
        let mut device = device.clone();
        Self { rid: create(&mut device), device }
    }

    pub fn buffer(device: &Gd<RenderingDevice>, bytes: usize) -> Self {
        Self::new(device, |device| device.storage_buffer_create(bytes as u32))
    }

    pub fn texture(device: &Gd<RenderingDevice>, size: UVec2) -> Self {
        Self::texture_of(device, size, DataFormat::R16G16B16A16_SFLOAT)
    }

    pub fn texture_of(device: &Gd<RenderingDevice>, size: UVec2, texel: DataFormat) -> Self {
        use TextureUsageBits as Usage;
        let mut format = RdTextureFormat::new_gd();
        format.set_format(texel);
        format.set_width(size.x);
        format.set_height(size.y);
        format.set_usage_bits(
            Usage::SAMPLING_BIT | Usage::STORAGE_BIT | Usage::CAN_COPY_FROM_BIT | Usage::CAN_COPY_TO_BIT,
        );
        Self::new(device, |device| device.texture_create(&format, &RdTextureView::new_gd()))
    }

    pub fn sampler(device: &Gd<RenderingDevice>) -> Self {
        Self::sampler_of(device, SamplerRepeatMode::REPEAT)
    }

    pub fn sampler_of(device: &Gd<RenderingDevice>, edges: SamplerRepeatMode) -> Self {
        let mut state = RdSamplerState::new_gd();
        state.set_min_filter(SamplerFilter::LINEAR);
        state.set_mag_filter(SamplerFilter::LINEAR);
        state.set_mip_filter(SamplerFilter::LINEAR);
        state.set_repeat_u(edges);
        state.set_repeat_v(edges);
        Self::new(device, |device| device.sampler_create(&state))
    }
}

/// A kernel as Godot's shader.
pub struct Shader {
    pub shader: Owned,
    pub program: &'static Program,
}

impl Shader {
    pub fn new(device: &Gd<RenderingDevice>, program: &'static Program) -> Self {
        let mut spirv = RdShaderSpirv::new_gd();
        for (stage, code) in program.stages {
            let stage = match stage {
                Stage::Compute => ShaderStage::COMPUTE,
                Stage::Vertex => ShaderStage::VERTEX,
                Stage::Fragment => ShaderStage::FRAGMENT,
            };
            spirv.set_stage_bytecode(stage, &(*code).into());
        }
        let name = format!("Fluid FX {}", program.name);
        let shader =
            Owned::new(device, |device| device.shader_create_from_spirv_ex(&spirv).name(&name).done());
        Self { shader, program }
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
                BindingKind::UniformBuffer => UniformType::UNIFORM_BUFFER,
            });
            uniform.add_id(resolve(binding));
            uniform
        };
        let uniforms: Array<_> = self.program.group(group).map(uniform).collect();
        UniformSet(Owned::new(&self.shader.device, |device| {
            device.uniform_set_create(&uniforms, self.shader.rid, group)
        }))
    }
}

/// A compiled compute kernel.
pub struct Pipeline {
    pub pipeline: Owned,
    shader: Shader,
}

impl Pipeline {
    /// Compiles kernels side by side. With nothing in its cache, a driver takes up to a second for one.
    pub fn compile(
        device: &Gd<RenderingDevice>,
        programs: impl IntoIterator<Item = &'static Program>,
    ) -> Vec<Self> {
        let id = device.instance_id();
        let start = |program| {
            let shader = Shader::new(device, program);
            let rid = shader.shader.rid;
            let compile = move || Gd::<RenderingDevice>::from_instance_id(id).compute_pipeline_create(rid);
            (std::thread::spawn(compile), shader)
        };
        let threads: Vec<_> = programs.into_iter().map(start).collect();
        let finish = |(thread, shader): (JoinHandle<Rid>, _)| Self {
            pipeline: Owned::new(device, |_| thread.join().unwrap_or(Rid::Invalid)),
            shader,
        };
        threads.into_iter().map(finish).collect()
    }
}

impl std::ops::Deref for Pipeline {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        &self.shader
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
