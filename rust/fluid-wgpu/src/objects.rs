//! Buffers and textures as wgpu has them.

use fluid_gpu::{BufferUsage, Descriptor, Dimension, Format, Texture};
use glam::UVec3;

#[derive(Clone)]
pub(crate) enum Object {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView, Texture),
}

impl Object {
    pub fn new(device: &wgpu::Device, descriptor: Descriptor) -> Self {
        use wgpu::BufferUsages as Usage;
        match descriptor {
            Descriptor::Buffer(bytes, usage) => {
                let usage = match usage {
                    BufferUsage::Storage => Usage::STORAGE,
                    BufferUsage::Uniform => Usage::UNIFORM,
                    BufferUsage::Indirect => Usage::STORAGE | Usage::INDIRECT,
                };
                Self::Buffer(buffer(device, bytes.into(), usage | Usage::COPY_SRC))
            }
            Descriptor::Texture(texture) => Self::view(&device.create_texture(&describe(texture)), texture),
        }
    }

    pub fn view(made: &wgpu::Texture, texture: Texture) -> Self {
        let dimension = Some(match texture.dimension {
            Dimension::D2 => wgpu::TextureViewDimension::D2,
            Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
            Dimension::D3 => wgpu::TextureViewDimension::D3,
            Dimension::Cube => wgpu::TextureViewDimension::Cube,
        });
        Self::Texture(
            made.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }),
            texture,
        )
    }

    pub fn as_buffer(&self) -> Option<&wgpu::Buffer> {
        if let Self::Buffer(buffer) = self { Some(buffer) } else { None }
    }

    pub fn as_view(&self) -> Option<&wgpu::TextureView> {
        if let Self::Texture(view, _) = self { Some(view) } else { None }
    }
}

/// A buffer that can be copied into.
pub(crate) fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub(crate) fn describe(texture: Texture) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usage;
    let mut usage = Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
    usage.set(Usage::STORAGE_BINDING, texture.is_storage());
    usage.set(Usage::RENDER_ATTACHMENT, texture.is_attachment);
    wgpu::TextureDescriptor {
        label: None,
        size: extent(texture.size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: match texture.dimension {
            Dimension::D3 => wgpu::TextureDimension::D3,
            _ => wgpu::TextureDimension::D2,
        },
        format: match texture.format {
            Format::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
            Format::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
            Format::R32Float => wgpu::TextureFormat::R32Float,
            Format::Depth32Float => wgpu::TextureFormat::Depth32Float,
        },
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub(crate) fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

/// A texture from one of its texels on.
pub(crate) fn place(view: &wgpu::TextureView, UVec3 { x, y, z }: UVec3) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..view.texture().as_image_copy() }
}

/// Rows of a texture that are `pitch` bytes apart.
pub(crate) fn rows(texture: &Texture, pitch: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(pitch),
        rows_per_image: Some(texture.size.y),
    }
}
