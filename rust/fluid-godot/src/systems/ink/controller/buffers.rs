//! The owner of one simulation's memory on the GPU.

use fluid_gpu::Change;
use fluid_sim::ink::{Fields, Layout, Texture};
use godot::classes::image::Format;
use godot::classes::rendering_server::CanvasTextureChannel;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use crate::gpu::{self, Allocation, TextureView, Timing};

/// A set of fields. Dropping it frees them.
pub struct Buffers {
    fields: Fields,
    /// What a canvas item draws: the ink, with the velocity in the specular channel.
    canvas_texture: Rid,
    // Objects are dropped in this order, each before what it refers to.
    _views: [TextureView; 2],
    allocation: Allocation,
}

impl Buffers {
    pub fn new(layout: Layout) -> Self {
        let (fields, allocation) = Allocation::new(|recording| Fields::create(recording, layout));
        Self::showing(fields, allocation)
    }

    /// Takes over the `allocation` that holds `fields`.
    pub fn showing(fields: Fields, allocation: Allocation) -> Self {
        let mut server = RenderingServer::singleton();
        let canvas_texture = server.canvas_texture_create();
        let channels = [
            (CanvasTextureChannel::DIFFUSE, Texture::Ink),
            (CanvasTextureChannel::SPECULAR, Texture::Velocity),
        ];
        let views = channels.map(|(channel, texture)| {
            let mut view = TextureView::new();
            view.show(Some(fields.texture(texture)));
            server.canvas_texture_set_channel(canvas_texture, channel, view.rid());
            view
        });
        Self { fields, canvas_texture, _views: views, allocation }
    }

    pub fn fields(&self) -> Fields {
        self.fields
    }

    pub fn canvas_texture(&self) -> Rid {
        self.canvas_texture
    }

    /// Whether the GPU had no memory for them.
    pub fn have_failed(&self) -> bool {
        self.allocation.has_failed()
    }

    /// Empties what is shown of them.
    pub fn wipe(&self) {
        let mut recording = gpu::new_recording();
        for id in Texture::SHOWN.map(|texture| self.fields.texture(texture)) {
            recording.clear(id);
            recording.note(id, Change::Emptied);
        }
        gpu::submit(recording, Timing::InOrder);
    }

    /// Binds them for the kernels, if those were not yet compiled when they were made.
    pub fn prepare(&self) {
        let mut recording = gpu::new_recording();
        self.fields.prepare(&mut recording);
        gpu::submit(recording, Timing::AtOnce);
    }
}

/// A copy of one of the textures of `fields`, in half floats. It waits for the GPU; `None` without one.
pub fn read(fields: Fields, texture: Texture) -> Option<Gd<Image>> {
    let size = fields.layout.size_of(texture);
    // The texture may be a whole atlas's.
    let (copy, _allocation) = Allocation::new(|recording| {
        recording.create(fluid_gpu::Texture::flat(size, fluid_gpu::Format::Rgba16Float))
    });
    let mut recording = gpu::new_recording();
    let from = (fields.texture(texture).into(), fields.corner_of(texture).extend(0));
    recording.copy_texture(from, (copy.into(), glam::UVec3::ZERO), size.extend(1));
    gpu::submit(recording, Timing::InOrder);
    let bytes = Some(gpu::read(copy, None)).filter(|bytes| !bytes.is_empty())?;
    Image::create_from_data(size.x as i32, size.y as i32, false, Format::RGBAH, &bytes.into())
}

impl Drop for Buffers {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.canvas_texture);
    }
}
