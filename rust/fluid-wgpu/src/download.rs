//! Copies a texture to the CPU in two steps, so that the caller need not wait for the GPU between them.

use fluid_core::{FieldsId, Texture};

use crate::Runner;

/// The bytes of an RGBA half-float texel.
const TEXEL_BYTES: u32 = 8;

/// A place in the GPU's queue.
pub struct Submission(Option<wgpu::SubmissionIndex>);

/// The way from one texture to the CPU. It can be used again and again.
pub struct Download {
    texture: wgpu::Texture,
    buffer: wgpu::Buffer,
    /// The bytes from one row to the next in the buffer.
    pitch: u32,
}

impl Download {
    /// The size of the texture as rows of RGBA half floats.
    pub fn bytes(&self) -> usize {
        self.row() * self.texture.height() as usize
    }

    fn row(&self) -> usize {
        (self.texture.width() * TEXEL_BYTES) as usize
    }
}

impl Runner {
    /// Allocates a download, and does not start it.
    pub fn new_download(&self, id: FieldsId, texture: Texture) -> Download {
        let texture = self.fields[&id].view(texture).texture().clone();
        let pitch = (texture.width() * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(pitch * texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Download { texture, buffer, pitch }
    }

    /// Has the GPU copy the textures, as the work that is submitted so far leaves them.
    pub fn start_downloads<'a>(&self, downloads: impl IntoIterator<Item = &'a Download>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for Download { texture, buffer, pitch } in downloads {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(*pitch), ..Default::default() };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        }
        self.queue.submit([encoder.finish()]);
    }

    /// Fills `texels` from a download that was started before `submission`. A lost device leaves them alone.
    pub fn finish_download(&self, download: &Download, submission: &Submission, texels: &mut [u8]) {
        download.buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait_for(submission);
        let Ok(padded) = download.buffer.get_mapped_range(..) else { return };
        for (row, line) in texels.chunks_mut(download.row()).zip(padded.chunks(download.pitch as usize)) {
            row.copy_from_slice(&line[..row.len()]);
        }
        drop(padded);
        download.buffer.unmap();
    }

    /// The end of the work that is submitted so far.
    pub fn mark(&self) -> Submission {
        Submission(self.queue.submit([]))
    }

    /// Waits until the work before `submission` is done and its probes are answered.
    pub fn wait_for(&self, submission: &Submission) {
        // It only fails on a lost device, where there is nothing left to wait for.
        let _ =
            self.device.poll(wgpu::PollType::Wait { submission_index: submission.0.clone(), timeout: None });
    }

    /// A texture as rows of RGBA half floats. It waits for the GPU.
    pub fn read_texture(&self, id: FieldsId, texture: Texture) -> Vec<u8> {
        let download = self.new_download(id, texture);
        self.start_downloads([&download]);
        let mut texels = vec![0; download.bytes()];
        self.finish_download(&download, &self.mark(), &mut texels);
        texels
    }
}
