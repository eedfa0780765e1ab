//! Godot textures that show ours, and keep their RID when ours are replaced.

use fluid_gpu::Id;
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use super::{shows_copies, with_queue};
use crate::base::engine::on_render_thread;

/// A RenderingServer texture. Dropping it frees it.
pub struct TextureView {
    rid: Rid,
    source: Option<Id>,
}

/// A new RenderingServer texture of one transparent texel.
pub(super) fn blank() -> Rid {
    RenderingServer::singleton().texture_2d_create(Image::create_empty(1, 1, false, Format::RGBA8).as_ref())
}

impl TextureView {
    pub fn new() -> Self {
        Self { rid: blank(), source: None }
    }

    /// For a `sampler3D`. It must never be told to show nothing.
    pub fn new_3d() -> Self {
        let slices = Image::create_empty(1, 1, false, Format::RGBA8).into_iter().collect();
        Self {
            rid: RenderingServer::singleton().texture_3d_create(Format::RGBA8, 1, 1, 1, false, &slices),
            source: None,
        }
    }

    pub fn rid(&self) -> Rid {
        self.rid
    }

    /// Shows a kept texture, or nothing.
    pub fn show(&mut self, source: Option<Id>) {
        let view = self.rid;
        if std::mem::replace(&mut self.source, source) != source {
            with_queue(move |queue| queue.backend.show(view, source));
        }
    }
}

impl Drop for TextureView {
    fn drop(&mut self) {
        let rid = self.rid;
        if self.source.is_some() && shows_copies() {
            self.show(None);
        }
        on_render_thread(move || RenderingServer::singleton().free_rid(rid));
    }
}
