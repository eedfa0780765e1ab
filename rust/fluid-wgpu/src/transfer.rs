//! Moves fields and pictures between the CPU and the GPU. Reads wait for the GPU.

use std::sync::mpsc;

use fluid_core::{FieldsId, Texture, TextureId};
use glam::UVec2;
use wgpu::util::DeviceExt;

use crate::{Runner, fields};

/// A user's texture, as rows of RGBA.
pub struct Texels<'a> {
    /// Its size.
    pub size: UVec2,
    /// How many mipmaps follow each other in `bytes`, the full size included.
    pub levels: u32,
    /// Whether a channel is a half float rather than a byte.
    pub half_floats: bool,
    /// Its content.
    pub bytes: &'a [u8],
}

impl Runner {
    /// Uploads a user's texture.
    pub fn set_picture(&mut self, id: TextureId, texels: &Texels) {
        use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: texels.levels,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            ..fields::describe(texels.size, if texels.half_floats { Rgba16Float } else { Rgba8Unorm })
        };
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), texels.bytes);
        self.pictures.insert(id, texture.create_view(&Default::default()));
    }

    /// Frees a user's texture.
    pub fn remove_picture(&mut self, id: TextureId) {
        if id != TextureId::default() {
            self.pictures.remove(&id);
        }
    }

    /// Replaces a texture with rows of RGBA half floats.
    pub fn write_texture(&self, id: FieldsId, texture: Texture, texels: &[u8]) {
        let texture = self.fields[&id].view(texture).texture();
        let bytes_per_row = Some(texels.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
    }

    /// Replaces one plane of the grid buffer.
    pub fn write_plane(&self, id: FieldsId, plane: u32, values: &[f32]) {
        let fields = &self.fields[&id];
        let offset = plane as usize * fields.layout.plane_len() * size_of::<f32>();
        self.queue.write_buffer(&fields.grid, offset as u64, bytemuck::cast_slice(values));
    }

    /// The whole grid buffer.
    pub fn read_grid(&self, id: FieldsId) -> Vec<f32> {
        bytemuck::pod_collect_to_vec(&self.read(&self.fields[&id].grid))
    }

    /// Waits until all submitted work is done and every probe is answered.
    pub fn finish(&self) {
        self.wait_for(&self.mark());
    }

    fn read(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        let (sender, receiver) = mpsc::channel();
        self.download(buffer, move |bytes| drop(sender.send(bytes.to_vec())));
        self.finish();
        receiver.try_recv().unwrap_or_else(|_| vec![0; buffer.size() as usize])
    }

    /// Calls `then` with the buffer's bytes during a later poll, unless the device is lost.
    pub(crate) fn download(&self, buffer: &wgpu::Buffer, then: impl FnOnce(&[u8]) + Send + 'static) {
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &buffer.slice(..), |result| {
            if let Ok(bytes) = result {
                then(&bytes);
            }
        });
    }
}
