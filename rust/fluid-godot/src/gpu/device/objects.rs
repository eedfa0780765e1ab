//! RenderingDevice objects, each with one owner that frees it.

use fluid_gpu::{BufferUsage, Descriptor, Dimension, Format, Texture};
use fluid_shaders::{Binding, BindingKind, Program, Stage};
use godot::classes::rendering_device::{
    DataFormat, SamplerFilter, SamplerRepeatMode, ShaderStage, StorageBufferUsage, TextureType,
    TextureUsageBits, UniformType,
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

    pub fn sampler(device: &Gd<RenderingDevice>, edges: SamplerRepeatMode) -> Self {
        let mut state = RdSamplerState::new_gd();
        state.set_min_filter(SamplerFilter::LINEAR);
        state.set_mag_filter(SamplerFilter::LINEAR);
        state.set_mip_filter(SamplerFilter::LINEAR);
        state.set_repeat_u(edges);
        state.set_repeat_v(edges);
        state.set_repeat_w(edges);
        Self::new(device, |device| device.sampler_create(&state))
    }
}

/// A buffer or a texture that recordings name.
pub enum Object {
    Own(Owned, Descriptor),
    /// A buffer that something else owns.
    Imported(Rid),
}

impl Object {
    /// `None` if the GPU is out of memory.
    pub fn new(device: &Gd<RenderingDevice>, descriptor: Descriptor) -> Option<Self> {
        let owned = Owned::new(device, |device| match descriptor {
            Descriptor::Buffer(bytes, BufferUsage::Storage) => device.storage_buffer_create(bytes),
            Descriptor::Buffer(bytes, BufferUsage::Uniform) => device.uniform_buffer_create(bytes),
            Descriptor::Buffer(bytes, BufferUsage::Indirect) => {
                device.storage_buffer_create_ex(bytes).usage(StorageBufferUsage::DISPATCH_INDIRECT).done()
            }
            Descriptor::Texture(texture) => {
                device.texture_create(&format_of(texture), &RdTextureView::new_gd())
            }
        });
        owned.rid.is_valid().then_some(Self::Own(owned, descriptor))
    }

    pub fn rid(&self) -> Rid {
        match self {
            Self::Own(owned, _) => owned.rid,
            Self::Imported(rid) => *rid,
        }
    }

    pub fn descriptor(&self) -> Option<Descriptor> {
        if let Self::Own(_, descriptor) = self { Some(*descriptor) } else { None }
    }

    pub fn texture(&self) -> Option<Texture> {
        if let Descriptor::Texture(texture) = self.descriptor()? { Some(texture) } else { None }
    }
}

fn format_of(texture: Texture) -> Gd<RdTextureFormat> {
    use TextureUsageBits as Usage;
    let mut format = RdTextureFormat::new_gd();
    format.set_format(match texture.format {
        Format::Rgba16Float => DataFormat::R16G16B16A16_SFLOAT,
        Format::Rgba8Unorm => DataFormat::R8G8B8A8_UNORM,
        Format::R32Float => DataFormat::R32_SFLOAT,
        Format::Depth32Float => DataFormat::D32_SFLOAT,
    });
    format.set_texture_type(match texture.dimension {
        Dimension::D2 => TextureType::TYPE_2D,
        Dimension::D2Array => TextureType::TYPE_2D_ARRAY,
        Dimension::D3 => TextureType::TYPE_3D,
        Dimension::Cube => TextureType::CUBE,
    });
    format.set_width(texture.size.x);
    format.set_height(texture.size.y);
    format.set_depth(texture.layer_size().z);
    format.set_array_layers(texture.layers());
    let written = match texture.format {
        Format::Depth32Float => Usage::DEPTH_STENCIL_ATTACHMENT_BIT,
        _ if texture.is_attachment => Usage::COLOR_ATTACHMENT_BIT | Usage::CAN_UPDATE_BIT,
        _ if texture.is_storage() => Usage::STORAGE_BIT | Usage::CAN_UPDATE_BIT,
        _ => Usage::CAN_UPDATE_BIT,
    };
    format.set_usage_bits(written | Usage::SAMPLING_BIT | Usage::CAN_COPY_FROM_BIT | Usage::CAN_COPY_TO_BIT);
    format
}

/// A kernel as Godot's shader.
pub struct Shader {
    pub shader: Owned,
    pub program: &'static Program,
}

impl Shader {
    pub fn new(device: &Gd<RenderingDevice>, program: &'static Program) -> Self {
        Self { shader: Owned::new(device, |device| Self::create(device, program)), program }
    }

    /// The caller owns the RID. Any thread may call it.
    pub fn create(device: &mut RenderingDevice, program: &Program) -> Rid {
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
        device.shader_create_from_spirv_ex(&spirv).name(&name).done()
    }

    /// Binds a group, with an object for each of its bindings. `None` if Godot refuses one, which it then logs.
    pub fn uniform_set(&self, group: u32, objects: impl IntoIterator<Item = Rid>) -> Option<UniformSet> {
        let uniform = |(binding, object): (&Binding, Rid)| {
            let mut uniform = RdUniform::new_gd();
            uniform.set_binding(binding.binding as i32);
            uniform.set_uniform_type(match binding.kind {
                BindingKind::Sampler => UniformType::SAMPLER,
                BindingKind::Texture(_) => UniformType::TEXTURE,
                BindingKind::StorageTexture(_) => UniformType::IMAGE,
                BindingKind::Buffer | BindingKind::ReadOnlyBuffer => UniformType::STORAGE_BUFFER,
                BindingKind::UniformBuffer => UniformType::UNIFORM_BUFFER,
            });
            uniform.add_id(object);
            uniform
        };
        let uniforms: Array<_> =
            self.program.groups[group as usize].bindings.iter().zip(objects).map(uniform).collect();
        let set = Owned::new(&self.shader.device, |device| {
            device.uniform_set_create(&uniforms, self.shader.rid, group)
        });
        set.rid.is_valid().then(|| UniformSet(set))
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
