//! Draws a 2D liquid's pictures on its canvas item.

use fluid_gpu::Id;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::FluidLiquid2D;
use crate::base::convert::{vec4, vector2};
use crate::base::owned::{self, Code, Owned};
use crate::base::relay::Relay;
use crate::gpu::TextureView;
use crate::systems::ink::material::{Blending, Target, users_material};

macro_rules! shader {
    ($($first:expr),*) => {
        concat!("shader_type canvas_item;\nrender_mode blend_premul_alpha;\n", $($first,)* include_str!("liquid.gdshaderinc"))
    };
}

const PLAIN: Code = shader!();
const REFRACTING: Code = shader!("#define REFRACTS\n");
const STYLED: Code = shader!(include_str!("../../ink/material/style.gdshaderinc"));

/// The material is dropped before the textures that it shows.
#[derive(Default)]
pub struct Display {
    material: Option<Owned>,
    /// The surface's picture, and the views of that and of the colours.
    shown: Option<(Id, [TextureView; 2])>,
    /// The signals after which the drawing is out of date.
    changes: Vec<Relay>,
}

impl FluidLiquid2D {
    /// Draws new memory in this very frame, which `queue_redraw` would be too late for.
    pub(super) fn show_memory(&mut self) {
        let pictures =
            self.tank.simulation().map(|it| ["surface", "colors"].map(|name| it.memory().named(name)));
        if pictures.map(|it| it[0]) == self.display.shown.as_ref().map(|it| it.0) {
            return;
        }
        let view = |id| {
            let mut view = TextureView::new();
            view.show(Some(id));
            view
        };
        let _old = std::mem::replace(&mut self.display.shown, pictures.map(|ids| (ids[0], ids.map(view))));
        self.draw_liquid();
        // What a script's `_draw` drew was cleared too.
        self.base_mut().queue_redraw();
    }

    pub(super) fn draw_liquid(&mut self) {
        let (mut server, this) = (RenderingServer::singleton(), self.to_gd().upcast::<CanvasItem>());
        let (item, users) = (this.get_canvas_item(), users_material(&this).map(|it| it.get_rid()));
        // Godot only clears what was drawn through the node.
        server.canvas_item_clear(item);
        let layout = self.tank.simulation().map(|it| it.memory().layout);
        let (Some((_, [surface, colors])), Some(layout), Some(viewport)) =
            (&self.display.shown, layout, this.get_viewport())
        else {
            server
                .canvas_item_set_material(item, this.get_material().map_or(Rid::Invalid, |it| it.get_rid()));
            self.display.material = None;
            return;
        };
        let (target, style) = (Target::of(&viewport), self.style.as_ref().map(|it| it.bind().drawing()));
        let code = match &style {
            Some(_) => STYLED,
            None if self.refraction > 0.0 && !target.is_transparent => REFRACTING,
            None => PLAIN,
        };
        let material = self.display.material.get_or_insert_with(|| Owned::material(code)).0;
        server.material_set_shader(material, owned::shader(code));
        let (size, is_linear) =
            (layout.inner().truncate() * layout.cell_size, f32::from(target.blending != Blending::Srgb));
        let color = |color: Color| Vector4::from_array(vec4(color).to_array());
        let own = [
            ("own_color", color(self.color)),
            ("depth_color", color(self.depth_color)),
            ("rim_color", color(self.rim_color)),
            ("foam_color", color(self.foam_color)),
            ("sizes", Vector4::new(size.x, size.y, layout.cell_size, self.rim_width as f32)),
            ("terms", Vector4::new(self.refraction as f32, self.glow as f32, is_linear, 0.0)),
            ("style_frame", Vector4::new(size.x, size.y, is_linear, 0.0)),
        ];
        for (name, value) in own.into_iter().chain(style.iter().flat_map(|it| it.uniforms)) {
            server.material_set_param(material, name, &value.to_variant());
        }
        if let Some(style) = &style {
            server.material_set_param(
                material,
                "style_palette",
                &PackedVector4Array::from(&style.palette[..]).to_variant(),
            );
        }
        server.material_set_param(material, "colors", &colors.rid().to_variant());
        server.material_set_param(material, "surface", &surface.rid().to_variant());
        server.canvas_item_set_use_parent_material(item, users.is_some() && this.get_use_parent_material());
        server.canvas_item_set_material(item, users.unwrap_or(material));
        server.canvas_item_add_texture_rect(
            item,
            Rect2::new(vector2(-0.5 * size), vector2(size)),
            surface.rid(),
        );

        let id = this.instance_id();
        let redraw = move || {
            Gd::<CanvasItem>::try_from_instance_id(id).into_iter().for_each(|mut it| it.queue_redraw())
        };
        // Godot emits the first whenever `material` is set, which also takes ours off the canvas item.
        self.display.changes = vec![Relay::new(&this, "property_list_changed", redraw)];
        self.display.changes.extend(self.style.iter().map(|style| Relay::new(style, "changed", redraw)));
    }
}
