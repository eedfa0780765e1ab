//! The owner of one simulation's memory on the GPU.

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
    _allocation: Allocation,
}

impl Buffers {
    pub fn new(layout: Layout) -> Self {
        crate::systems::ink::KERNELS.warm_up();
        let (fields, allocation) =
            Allocation::new(Timing::AtOnce, |recording| Fields::create(recording, layout));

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
        Self { fields, canvas_texture, _views: views, _allocation: allocation }
    }

    pub fn fields(&self) -> Fields {
        self.fields
    }

    pub fn canvas_texture(&self) -> Rid {
        self.canvas_texture
    }

    /// A copy of a texture, in half floats. It waits for the GPU; `None` without one.
    pub fn read(&self, texture: Texture) -> Option<Gd<Image>> {
        let bytes = Some(gpu::read(self.fields.texture(texture), None)).filter(|bytes| !bytes.is_empty())?;
        let size = self.fields.layout.size_of(texture).as_ivec2();
        Image::create_from_data(size.x, size.y, false, Format::RGBAH, &bytes.into())
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.canvas_texture);
    }
}
