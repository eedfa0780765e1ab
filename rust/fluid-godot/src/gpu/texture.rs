//! Godot textures that show a simulation's fields, and keep their RID when the fields are replaced.

use fluid_core::{Fields, FieldsId, Texture};
use glam::UVec2;
use godot::classes::image::Format;
use godot::classes::{ITexture2D, Image, RenderingServer, Texture2D};
use godot::prelude::*;

use super::{Route, on_render_thread, route, with_backend};

/// A RenderingServer texture. Dropping it frees it.
pub(super) struct View {
    rid: Rid,
    source: Option<(FieldsId, Texture)>,
}

/// A new RenderingServer texture of one transparent texel.
pub(super) fn blank() -> Rid {
    RenderingServer::singleton().texture_2d_create(Image::create_empty(1, 1, false, Format::RGBA8).as_ref())
}

impl View {
    pub fn new() -> Self {
        Self { rid: blank(), source: None }
    }

    pub fn rid(&self) -> Rid {
        self.rid
    }

    /// Shows a field, or nothing.
    pub fn show(&mut self, source: Option<(FieldsId, Texture)>) {
        let view = self.rid;
        if std::mem::replace(&mut self.source, source) != source {
            with_backend(move |backend| match source {
                Some((id, texture)) => backend.show(view, id, texture),
                None => backend.hide(view),
            });
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let rid = self.rid;
        let free = move || RenderingServer::singleton().free_rid(rid);
        if self.source.is_some() && route() == Route::Fallback {
            self.show(None);
        }
        on_render_thread(free);
    }
}

/// A live view of a [FluidSimulationController]'s ink or flow.
///
/// Get it from [method FluidSimulationController.get_dye_texture] or
/// [method FluidSimulationController.get_velocity_texture]. It stays valid when the controller is resized,
/// and is one transparent pixel while the controller has nothing to show. [method Texture2D.get_image] gives
/// nothing: use [method FluidSimulationController.get_dye_image].
#[derive(GodotClass)]
#[class(tool, base = Texture2D)]
pub struct FluidTexture {
    view: View,
    size: UVec2,
    base: Base<Texture2D>,
}

impl FluidTexture {
    /// Shows a texture of `fields`, or nothing. Returns whether its size changed.
    pub fn show(&mut self, fields: Option<Fields>, texture: Texture) -> bool {
        self.view.show(fields.map(|fields| (fields.id, texture)));
        let size = fields.map_or(UVec2::ONE, |fields| fields.layout.size_of(texture));
        std::mem::replace(&mut self.size, size) != size
    }
}

#[godot_api]
impl ITexture2D for FluidTexture {
    fn init(base: Base<Texture2D>) -> Self {
        Self { view: View::new(), size: UVec2::ONE, base }
    }

    fn get_width(&self) -> i32 {
        self.size.x as i32
    }

    fn get_height(&self) -> i32 {
        self.size.y as i32
    }

    fn get_rid(&self) -> Rid {
        self.view.rid()
    }
}
