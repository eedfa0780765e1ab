//! Moves fields and pictures between the CPU and the GPU. Reads wait for the GPU.

use std::sync::mpsc;

use fluid_core::{FieldsId, Texture, TextureId};
use glam::UVec2;

use crate::{Runner, fields};

/// The bytes of an RGBA half-float texel.
const TEXEL_BYTES: u32 = 8;

impl Runner {
    /// Uploads a user's texture, as rows of 8-bit RGBA.
    pub fn set_picture(&mut self, id: TextureId, size: UVec2, rgba: &[u8]) {
        let view = fields::texture(&self.device, size, wgpu::TextureFormat::Rgba8Unorm);
        self.upload(view.texture(), rgba);
        self.pictures.insert(id, view);
    }

    /// Frees a user's texture.
    pub fn remove_picture(&mut self, id: TextureId) {
        self.pictures.remove(&id);
    }

    /// Replaces a texture with rows of RGBA half floats.
    pub fn write_texture(&self, id: FieldsId, texture: Texture, texels: &[u8]) {
        self.upload(self.fields[&id].view(texture).texture(), texels);
    }

    /// A texture as rows of RGBA half floats.
    pub fn read_texture(&self, id: FieldsId, texture: Texture) -> Vec<u8> {
        let texture = self.fields[&id].view(texture).texture();
        let row = texture.width() * TEXEL_BYTES;
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = fields::buffer(&self.device, u64::from(pitch * texture.height()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.queue.submit([encoder.finish()]);
        let padded = self.read(&buffer);
        padded.chunks(pitch as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat()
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
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("an endless wait cannot time out");
    }

    fn upload(&self, texture: &wgpu::Texture, bytes: &[u8]) {
        let bytes_per_row = Some(bytes.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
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
