//! MaskLayer and FinalLayer: the viewports, what is drawn in them, and the bundle that the pool keeps.

use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{RenderingServer, SubViewport};
use godot::prelude::*;

use super::Offscreen;
use crate::base::owned::{Code, Owned};

pub(super) const NAMES: [&str; 2] = ["MaskLayer", "FinalLayer"];
pub const SHADERS: [Code; 2] = [include_str!("mask.gdshader"), include_str!("erode.gdshader")];

pub(super) fn new_layer(name: &str, size: Vector2i) -> Gd<SubViewport> {
    let mut layer = SubViewport::new_alloc();
    layer.set_name(name);
    layer.set_size(size.coord_max(Offscreen::MIN_SIZE));
    layer.set_transparent_background(true);
    layer.set_disable_3d(true);
    layer.set_disable_input(true);
    layer
}

/// The parent of a pair of layers while no capture has them, and the keeper of the offscreen viewport that they show.
#[derive(GodotClass)]
#[class(init, internal, tool, base = Node)]
pub(super) struct FluidCaptureLayers {
    pub offscreen: Option<Offscreen>,
    base: Base<Node>,
}

/// A pair of layers for the pool, under an orphan node.
pub fn new_layers(size: Vector2i) -> Gd<Node> {
    let mut bundle = FluidCaptureLayers::new_alloc();
    bundle.bind_mut().offscreen = Some(Offscreen::new(size));
    NAMES.iter().for_each(|name| bundle.add_child(&new_layer(name, size)));
    bundle.upcast()
}

/// The offscreen's picture, drawn over the whole of a layer through a shader.
pub(super) struct Sheet {
    pub layer: Gd<SubViewport>,
    item: Owned,
    material: Owned,
    _canvas: Owned,
}

impl Sheet {
    /// `on_drawn` is called with whether the layer is being drawn, when that changes.
    pub fn new(
        layer: Gd<SubViewport>,
        shader: Code,
        picture: Rid,
        on_drawn: impl Fn(bool) -> Callable,
    ) -> Self {
        let mut server = RenderingServer::singleton();
        let (canvas, viewport) = (Owned(server.canvas_create()), layer.get_viewport_rid());
        let (item, material) = (Owned::item(canvas.0), Owned::material(shader));
        let unit = Rect2::new(Vector2::ZERO, Vector2::ONE);
        server.viewport_attach_canvas(viewport, canvas.0);
        // Under any nodes that the user puts in the layer.
        server.viewport_set_canvas_stacking(viewport, canvas.0, -1, 0);
        server.canvas_item_set_material(item.0, material.0);
        server.canvas_item_set_default_texture_filter(item.0, CanvasItemTextureFilter::NEAREST);
        server.canvas_item_add_texture_rect(item.0, unit, picture);
        server.canvas_item_set_visibility_notifier(item.0, true, unit, &on_drawn(true), &on_drawn(false));
        Self { layer, item, material, _canvas: canvas }
    }

    /// Covers a layer of `size`.
    pub fn stretch(&self, size: Vector2i) {
        let stretch = Transform2D::IDENTITY.scaled(size.to_vector2());
        RenderingServer::singleton().canvas_item_set_transform(self.item.0, stretch);
    }

    pub fn set(&self, uniform: &str, value: &Variant) {
        RenderingServer::singleton().material_set_param(self.material.0, uniform, value);
    }
}
