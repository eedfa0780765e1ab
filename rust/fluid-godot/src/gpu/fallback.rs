//! The backend for Godot without a RenderingDevice: wgpu computes, and each frame's ink is copied back.

use std::collections::{HashMap, HashSet};

use fluid_core::{Extra, Fields, FieldsId, Frame, Layout, Texture, TextureId};
use fluid_wgpu::Runner;
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use super::Backend;
use super::texture::blank;
use crate::convert::uvec2;

pub struct Fallback {
    runner: Runner,
    layouts: HashMap<FieldsId, Layout>,
    /// Empty under `--headless`, where nothing is drawn.
    views: HashMap<Rid, (FieldsId, Texture)>,
    headless: bool,
}

impl Fallback {
    pub fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let mut runner = Runner::new()?;
        let headless = crate::scheduler::is_headless();
        // Where nothing is drawn, a late compile shows no hitch.
        if !headless {
            runner.compile_all();
        }
        Ok(Self { runner, layouts: HashMap::new(), views: HashMap::new(), headless })
    }

    fn image(&mut self, id: FieldsId, texture: Texture) -> Option<Gd<Image>> {
        let size = self.layouts[&id].size_of(texture).as_ivec2();
        Image::create_from_data(size.x, size.y, false, Format::RGBAH, &self.read(id, texture).into())
    }

    /// Copies a user's texture from Godot's GPU context into ours. Any texture may have changed.
    fn fetch(&mut self, id: TextureId) -> Option<()> {
        let shared = RenderingServer::singleton().texture_2d_get(Rid::new(id.0))?;
        let mut image = Image::new_gd();
        image.copy_from(&shared);
        image.decompress();
        image.clear_mipmaps();
        image.convert(Format::RGBA8);
        self.runner.set_picture(id, uvec2(image.get_size()), image.get_data().as_slice());
        Some(())
    }
}

impl Backend for Fallback {
    fn create(&mut self, fields: Fields) {
        self.layouts.insert(fields.id, fields.layout);
        self.runner.create(fields);
    }

    fn destroy(&mut self, id: FieldsId) {
        self.layouts.remove(&id);
        self.runner.destroy(id);
    }

    fn show(&mut self, view: Rid, id: FieldsId, texture: Texture) {
        if !self.headless {
            let mut server = RenderingServer::singleton();
            let copy = server.texture_2d_create(self.image(id, texture).as_ref());
            server.texture_replace(view, copy);
            self.views.insert(view, (id, texture));
        }
    }

    fn hide(&mut self, view: Rid) {
        if self.views.remove(&view).is_some() {
            RenderingServer::singleton().texture_replace(view, blank());
        }
    }

    fn run(&mut self, frame: &Frame) {
        let dispatches = || frame.stages().flatten();
        let pictures: HashSet<_> = dispatches()
            .flat_map(
                |dispatch| if let Extra::Pictures(pictures) = &dispatch.extra { &pictures[..] } else { &[] },
            )
            .filter(|id| **id != TextureId::default())
            .collect();
        for id in &pictures {
            self.fetch(**id);
        }
        self.runner.run(frame);
        pictures.into_iter().for_each(|id| self.runner.remove_picture(*id));

        let changed: HashSet<_> = dispatches().map(|dispatch| dispatch.fields).collect();
        for (view, (id, texture)) in
            self.views.clone().into_iter().filter(|(_, (id, _))| changed.contains(id))
        {
            RenderingServer::singleton().texture_2d_update(view, self.image(id, texture).as_ref(), 0);
        }
        if self.headless {
            // Nothing else paces the frames, which would pile up in the queue.
            self.runner.finish();
        }
    }

    fn read(&mut self, id: FieldsId, texture: Texture) -> Vec<u8> {
        self.runner.read_texture(id, texture)
    }
}
