//! The owner of one simulation's memory on the GPU.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;

use fluid_core::{Fields, FieldsId, Layout, Texture};
use godot::classes::image::Format;
use godot::classes::rendering_server::CanvasTextureChannel;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use super::texture::View;
use super::{run_waiting, with_backend, with_waiting};

/// A set of fields. Dropping it frees them.
pub struct Buffers {
    fields: Fields,
    /// What a canvas item draws: the ink, with the velocity in the specular channel.
    canvas_texture: Rid,
    views: Vec<View>,
}

impl Buffers {
    pub fn new(layout: Layout) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let fields = Fields { id: FieldsId(NEXT_ID.fetch_add(1, Ordering::Relaxed)), layout };
        with_backend(move |backend| backend.create(fields));

        let mut server = RenderingServer::singleton();
        let canvas_texture = server.canvas_texture_create();
        let channels = [
            (CanvasTextureChannel::DIFFUSE, Texture::Ink),
            (CanvasTextureChannel::SPECULAR, Texture::Velocity),
        ];
        let views = channels.map(|(channel, texture)| {
            let mut view = View::new();
            view.show(Some((fields.id, texture)));
            server.canvas_texture_set_channel(canvas_texture, channel, view.rid());
            view
        });
        Self { fields, canvas_texture, views: views.into() }
    }

    pub fn fields(&self) -> Fields {
        self.fields
    }

    pub fn canvas_texture(&self) -> Rid {
        self.canvas_texture
    }

    /// A copy of a texture, in half floats. It waits for the GPU; `None` without one.
    pub fn read(&self, texture: Texture) -> Option<Gd<Image>> {
        let (sender, receiver) = mpsc::channel();
        let id = self.fields.id;
        run_waiting();
        with_backend(move |backend| drop(sender.send(backend.read(id, texture))));
        let size = self.fields.layout.size_of(texture).as_ivec2();
        Image::create_from_data(size.x, size.y, false, Format::RGBAH, &receiver.recv().ok()?.into())
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.canvas_texture);
        self.views.clear();
        let id = self.fields.id;
        with_waiting(move |waiting| waiting.destroy(id));
    }
}
