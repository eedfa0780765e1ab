//! Copies a resource to the CPU in two steps, so that the caller need not wait for the GPU between them.

use fluid_gpu::{Id, Reader};
use glam::UVec3;

use crate::Runner;
use crate::objects::{self, Object};

/// A place in the GPU's queue.
pub struct Submission(Option<wgpu::SubmissionIndex>);

/// The way from a part of one resource to the CPU. It can be used again and again.
pub struct Download {
    source: Object,
    layer: u32,
    buffer: wgpu::Buffer,
    /// The bytes of a row, and those from one row to the next in the buffer.
    row: u32,
    pitch: u32,
}

impl Download {
    /// `part` is a count of a buffer's bytes, or a texture's layer.
    pub(crate) fn new(device: &wgpu::Device, source: &Object, part: u32) -> Self {
        let (row, pitch, rows) = match source {
            Object::Buffer(_) => (part, part, 1),
            Object::Texture(_, texture) => {
                let (row, size) = (texture.row_bytes(), texture.layer_size());
                (row, row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT), size.y * size.z)
            }
        };
        let buffer =
            objects::buffer(device, u64::from(pitch) * u64::from(rows), wgpu::BufferUsages::MAP_READ);
        Self { source: source.clone(), layer: part, buffer, row, pitch }
    }

    /// The size of what it reads.
    pub fn bytes(&self) -> usize {
        (self.buffer.size() / u64::from(self.pitch) * u64::from(self.row)) as usize
    }

    pub(crate) fn start(&self, encoder: &mut wgpu::CommandEncoder) {
        match &self.source {
            Object::Buffer(source) => {
                encoder.copy_buffer_to_buffer(source, 0, &self.buffer, 0, self.buffer.size())
            }
            Object::Texture(view, texture) => encoder.copy_texture_to_buffer(
                objects::place(view, UVec3::Z * self.layer),
                wgpu::TexelCopyBufferInfo {
                    buffer: &self.buffer,
                    layout: objects::rows(texture, self.pitch),
                },
                objects::extent(texture.layer_size()),
            ),
        }
    }

    /// Answers `reader` during a poll after `encoder` is submitted.
    pub(crate) fn deliver_to(self, mut reader: Reader, encoder: &mut wgpu::CommandEncoder) {
        self.start(encoder);
        encoder.map_buffer_on_submit(&self.buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let mut bytes = vec![0; self.bytes()];
            mapped.iter().for_each(|()| self.unpack(&mut bytes));
            reader.answer(if mapped.is_ok() { &bytes } else { &[] });
        });
    }

    /// A lost device leaves `bytes` alone.
    fn unpack(&self, bytes: &mut [u8]) {
        let Ok(padded) = self.buffer.get_mapped_range(..) else { return };
        for (row, line) in bytes.chunks_mut(self.row as usize).zip(padded.chunks(self.pitch as usize)) {
            row.copy_from_slice(&line[..row.len()]);
        }
        drop(padded);
        self.buffer.unmap();
    }
}

impl Runner {
    /// Allocates a download of a whole buffer or of a texture's first layer, and does not start it.
    pub fn new_download(&self, id: Id) -> Option<Download> {
        let source = self.kept.get(&id)?;
        Some(Download::new(&self.device, source, source.as_buffer().map_or(0, |buffer| buffer.size() as u32)))
    }

    /// Has the GPU copy the resources, as the work that is submitted so far leaves them.
    pub fn start_downloads<'a>(&self, downloads: impl IntoIterator<Item = &'a Download>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        downloads.into_iter().for_each(|download| download.start(&mut encoder));
        self.queue.submit([encoder.finish()]);
    }

    /// Fills `bytes` from a download that was started before `submission`.
    pub fn finish_download(&self, download: &Download, submission: &Submission, bytes: &mut [u8]) {
        download.buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait_for(submission);
        download.unpack(bytes);
    }

    /// The end of the work that is submitted so far.
    pub fn mark(&self) -> Submission {
        Submission(self.queue.submit([]))
    }

    /// Waits until the work before `submission` is done and its read-backs are answered.
    pub fn wait_for(&self, submission: &Submission) {
        // It only fails on a lost device, where there is nothing left to wait for.
        let _ =
            self.device.poll(wgpu::PollType::Wait { submission_index: submission.0.clone(), timeout: None });
    }
}
