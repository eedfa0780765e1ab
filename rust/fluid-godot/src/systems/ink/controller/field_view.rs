//! Draws a field of the flow over a previewed controller's ink.

use fluid_sim::ink::Area;
use glam::Affine2;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use crate::base::convert::{transform2d, vector2};
use crate::base::owned::Owned;
use crate::runtime::preview::View;

/// A child of the controller's canvas item, which is no node.
pub struct FieldView {
    item: Owned,
    material: Owned,
}

impl FieldView {
    pub fn new(controller: &CanvasItem) -> Self {
        let item = Owned::item(controller.get_canvas_item());
        let material = Owned::material(include_str!("field.gdshader"));
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_material(item.0, material.0);
        // Under the controller's own children.
        server.canvas_item_set_draw_index(item.0, -1);
        Self { item, material }
    }

    /// Shows `view` of a controller's canvas `texture` over `area`, which `to_local` takes to its space.
    pub fn show(&self, view: View, texture: Rid, area: Area, to_local: Affine2, hdr: bool) {
        let (mut server, item) = (RenderingServer::singleton(), self.item.0);
        server.canvas_item_clear(item);
        server.canvas_item_set_transform(item, transform2d(to_local));
        server.canvas_item_add_texture_rect(
            item,
            Rect2::new(vector2(area.origin), vector2(area.size)),
            texture,
        );
        server.material_set_param(self.material.0, "view", &(view as i32).to_variant());
        server.material_set_param(self.material.0, "area_size", &vector2(area.size).to_variant());
        server.material_set_param(self.material.0, "hdr", &hdr.to_variant());
    }
}
