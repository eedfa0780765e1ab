//! An off-screen picture of mirrored nodes.

use std::rc::Rc;

use fluid_sim::ink::Picture;
use glam::{Affine2, Vec2};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;

use super::mirror::Mirror;
use crate::base::convert::{transform2d, vec2, vector2};
use crate::base::engine::hdr_has_ten_bits;
use crate::base::owned::Owned;
use crate::scene::held::Owner;
use crate::scene::pictures;
use crate::scene::reads;

/// A transparent viewport that shows a mirror. It is drawn only in the frames that ask for it.
pub struct Offscreen {
    pub mirror: Mirror,
    backdrop: Option<Backdrop>,
    viewport: Rc<Owned>,
    canvas: Owned,
    texture: Rid,
    size: Vector2i,
    hdr: bool,
}

/// Another viewport's picture, behind the mirror.
struct Backdrop {
    item: Owned,
    material: Owned,
}

impl Offscreen {
    pub const MIN_SIZE: Vector2i = crate::runtime::MIN_VIEWPORT_SIZE;

    pub fn new(size: Vector2i) -> Self {
        let mut server = RenderingServer::singleton();
        let (viewport, canvas) = (Owned(server.viewport_create()), Owned(server.canvas_create()));
        server.viewport_set_update_mode(viewport.0, ViewportUpdateMode::DISABLED);
        server.viewport_set_disable_3d(viewport.0, true);
        server.viewport_set_transparent_background(viewport.0, true);
        server.viewport_attach_canvas(viewport.0, canvas.0);
        let mut offscreen = Self {
            mirror: Mirror::new(canvas.0),
            backdrop: None,
            texture: server.viewport_get_texture(viewport.0),
            viewport: Rc::new(viewport),
            canvas,
            size: Vector2i::ZERO,
            hdr: false,
        };
        offscreen.resize(size);
        offscreen
    }

    pub fn size(&self) -> Vector2i {
        self.size
    }

    pub fn texture(&self) -> Rid {
        self.texture
    }

    pub fn resize(&mut self, size: Vector2i) {
        let size = size.coord_max(Self::MIN_SIZE);
        if std::mem::replace(&mut self.size, size) != size {
            RenderingServer::singleton().viewport_set_size(self.viewport.0, size.x, size.y);
        }
    }

    /// `view` takes the mirror's canvas to the offscreen viewport's texels.
    pub fn look(&self, view: Affine2) {
        RenderingServer::singleton().viewport_set_canvas_transform(
            self.viewport.0,
            self.canvas.0,
            transform2d(view),
        );
    }

    /// Takes the size of `picture`, and its colour space unless that costs the alpha, and draws it behind the mirror.
    pub fn lay_over(&mut self, picture: &Picture) {
        let mut server = RenderingServer::singleton();
        let hdr = picture.linear && !hdr_has_ten_bits();
        if std::mem::replace(&mut self.hdr, hdr) != hdr {
            server.viewport_set_use_hdr_2d(self.viewport.0, hdr);
        }
        self.resize(vector2(picture.size).to_vector2i());
        let backdrop = self.backdrop.get_or_insert_with(|| {
            let (item, material) =
                (Owned::item(self.canvas.0), Owned::material(include_str!("backdrop.gdshader")));
            server.canvas_item_set_material(item.0, material.0);
            server.canvas_item_set_z_index(item.0, RenderingServer::CANVAS_ITEM_Z_MIN);
            Backdrop { item, material }
        });
        server.material_set_param(backdrop.material.0, "to_srgb", &(picture.linear && !hdr).to_variant());
        let whole = Rect2::new(Vector2::ZERO, self.size.to_vector2());
        server.canvas_item_clear(backdrop.item.0);
        server.canvas_item_add_texture_rect(backdrop.item.0, whole, Rid::new(picture.texture.0));
    }

    /// Has it drawn in this frame, before the viewport `parent`.
    pub fn draw_before(&self, parent: Rid) {
        crate::runtime::draw_once_before(self.viewport.0, parent);
    }

    /// Has it drawn before this frame's passes, and returns its top left `texels`.
    pub fn read(&self, texels: Vec2) -> Picture {
        reads::read(crate::runtime::ReadViewport::Internal(self.viewport.0));
        Picture {
            texture: pictures::rendered(self.texture, Owner::Offscreen(Rc::downgrade(&self.viewport))),
            texture_size: vec2(self.size.to_vector2()),
            origin: Vec2::ZERO,
            size: texels,
            premultiplied: true,
            linear: self.hdr,
            nearest: false,
        }
    }
}
