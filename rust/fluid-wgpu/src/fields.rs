//! The textures and buffers of one simulation.

use fluid_core::{Layout, Resource, Texture};
use glam::UVec2;

pub(crate) struct FieldSet {
    pub layout: Layout,
    views: [wgpu::TextureView; Texture::ALL.len()],
    pub grid: wgpu::Buffer,
    pub report: wgpu::Buffer,
}

impl FieldSet {
    pub fn new(device: &wgpu::Device, layout: Layout) -> Self {
        let view = |kind| {
            let descriptor = describe(layout.size_of(kind), wgpu::TextureFormat::Rgba16Float);
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        Self {
            layout,
            views: Texture::ALL.map(view),
            grid: buffer(device, layout.grid_bytes() as u64),
            report: buffer(device, Resource::REPORT_BYTES as u64),
        }
    }

    pub fn view(&self, texture: Texture) -> &wgpu::TextureView {
        &self.views[texture as usize]
    }
}

pub(crate) fn describe(size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usage;
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub(crate) fn buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
