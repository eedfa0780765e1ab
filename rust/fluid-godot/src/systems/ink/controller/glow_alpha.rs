//! Gives glow an alpha in targets that have their own: a transparent viewport, or a `CanvasGroup`.
//!
//! The ink adds its glow as colour without alpha, which is lost when Godot blends such a target by its alpha.
//! Godot's additive materials add alpha too. One draw cannot both cover and do that, so this is a second.

use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::display::Quad;

use crate::base::owned::Owned;
use crate::systems::ink::material::{SLOT_SIZE, UNIFORMS};

const CODE: &str = concat!(
    "shader_type canvas_item;\nrender_mode blend_add, unshaded;\n#define FLUID_UNIFORM uniform\n",
    include_str!("../material/slot.gdshaderinc"),
    include_str!("../../../../../../addons/fluid_fx/shaders/fluid_ink.gdshaderinc"),
    include_str!("glow_alpha.gdshaderinc"),
);

/// A canvas item under the controller's.
pub(super) struct GlowAlpha {
    item: Owned,
    material: Owned,
}

impl GlowAlpha {
    pub fn new(controller: &CanvasItem) -> Self {
        let (item, material) = (Owned::item(controller.get_canvas_item()), Owned::material(CODE));
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_material(item.0, material.0);
        // Its parent's layers decide.
        server.canvas_item_set_visibility_layer(item.0, u32::MAX);
        Self { item, material }
    }

    pub fn show(&self, controller: &Gd<CanvasItem>, quad: Quad, uniforms: [Vector4; 3]) {
        let mut server = RenderingServer::singleton();
        let filter = if crate::systems::ink::brush::is_unfiltered(controller) {
            CanvasItemTextureFilter::NEAREST
        } else {
            CanvasItemTextureFilter::LINEAR
        };
        server.canvas_item_set_default_texture_filter(self.item.0, filter);
        server.canvas_item_set_self_modulate(self.item.0, controller.get_self_modulate());
        server.canvas_item_clear(self.item.0);
        quad.draw(self.item.0);
        for (name, value) in UNIFORMS.into_iter().zip(uniforms).chain([(SLOT_SIZE, quad.slot_size())]) {
            server.material_set_param(self.material.0, name, &value.to_variant());
        }
    }
}
