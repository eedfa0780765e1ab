//! Draws the ink on the controller's own canvas item.

use std::f64::consts::{PI, TAU};

use fluid_sim::ink::Area;
use glam::Affine2;
use godot::classes::{CanvasItem, RenderingServer, Viewport};
use godot::prelude::*;

use super::feed::Fed;
use super::field_view::FieldView;
use super::glow_alpha::GlowAlpha;
use super::ramps::{self, Ramp};
use super::{Domain, FluidSimulationController, lighting};
use crate::base::convert::{transform2d, vector2};
use crate::base::owned::{self, Code, Owned};
use crate::runtime::preview::{self, View};

/// The uniforms of `fluid_ink.gdshaderinc`, which says what is in them.
pub(super) const UNIFORMS: [&str; 3] = ["fluid_tone", "fluid_glow", "fluid_frame"];
/// The speed, in area units per second, at which a visibility scale of 1 makes ink opaque.
const OPAQUE_SPEED: f64 = 4.0;

macro_rules! ink_shader {
    ($($include:literal),+) => {
        concat!(
            "shader_type canvas_item;\nrender_mode blend_premul_alpha;\n#define FLUID_UNIFORM uniform\n",
            $(include_str!(concat!("../../../../../../addons/fluid_fx/shaders/", $include, ".gdshaderinc")),)+
            include_str!("ink_stages.gdshaderinc"),
        )
    };
}

pub const UNLIT_CODE: Code = ink_shader!("fluid_ink");
const LIT_CODE: Code = ink_shader!("fluid_ink", "lighting/models", "lighting/ink");

/// The user's material that an item is drawn with, its own or an ancestor's.
pub(super) fn users_material(item: &Gd<CanvasItem>) -> Option<Gd<godot::classes::Material>> {
    if !item.get_use_parent_material() {
        return item.get_material();
    }
    users_material(&item.get_parent()?.try_cast().ok()?)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quad {
    texture: Rid,
    area: Area,
    to_local: Affine2,
}

impl Quad {
    pub fn draw(self, item: Rid) {
        let mut server = RenderingServer::singleton();
        let rect = Rect2::new(vector2(self.area.origin), vector2(self.area.size));
        server.canvas_item_add_set_transform(item, transform2d(self.to_local));
        server.canvas_item_add_texture_rect(item, rect, self.texture);
        server.canvas_item_add_set_transform(item, Transform2D::IDENTITY);
    }
}

/// How the ink's target blends, numbered as `fluid_frame.z` is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blending {
    Srgb,
    Linear,
    /// In linear light, in a viewport whose alpha is used later.
    LinearTransparent,
}

/// What is drawn, so that only changes go to the RenderingServer.
#[derive(Default)]
pub(super) struct Display {
    quad: Option<Quad>,
    /// Ours, for while the user has set none, and whether it is lit. It is never put in `material`, so it is never saved.
    material: Option<(Owned, bool)>,
    glow_alpha: Option<GlowAlpha>,
    /// What the preview shows instead of the ink.
    field: Option<FieldView>,
    /// The values sent, and the user's material that they went to.
    sent: Option<([Vector4; 3], Option<Rid>)>,
    /// The same for lighting.
    lighting_sent: Option<([Vector4; 3], Option<Rid>)>,
    ramp: Ramp,
    /// The material that was given the ramps.
    ramps_sent: Option<Rid>,
    pub fed: Vec<Fed>,
    hue_phase: f64,
    pulse_phase: f64,
}

impl FluidSimulationController {
    /// Brings the drawing up to date in this very frame, which `queue_redraw` would be too late for.
    pub(super) fn update_display(&mut self, domain: &Domain, delta: f32) {
        let buffers = self.state.filled_buffers().filter(|_| self.state.awake && domain.to_local.is_finite());
        // While it is paused, ink that stays in the world keeps the area that it last had.
        let area = self.state.shown_area().filter(|_| self.world_space).unwrap_or(domain.area);
        let quad = buffers.map(|buffers| Quad {
            texture: buffers.canvas_texture(),
            area,
            to_local: domain.to_local,
        });
        if std::mem::replace(&mut self.display.quad, quad) != quad {
            RenderingServer::singleton().canvas_item_clear(self.base().get_canvas_item());
            self.draw_ink();
            if self.base().get_script().is_some() {
                // What its `_draw` drew was cleared too.
                self.base_mut().queue_redraw();
            }
        }
        self.update_field();
        if quad.is_some() {
            self.display.hue_phase =
                (self.display.hue_phase + self.dye_color_variation_speed * f64::from(delta)) % TAU;
            self.display.pulse_phase =
                (self.display.pulse_phase + TAU * self.dye_glow_pulse_speed * f64::from(delta)) % TAU;
            self.update_material(area);
        } else {
            self.display.glow_alpha = None;
        }
        self.feed_materials(domain, area);
    }

    fn update_field(&mut self) {
        let view =
            preview::state_for(&self.base()).map(|preview| preview.view).filter(|view| *view != View::Ink);
        let kept = self.display.field.take();
        self.display.field = view.zip(self.display.quad).map(|(view, quad)| {
            let field = kept.unwrap_or_else(|| FieldView::new(&self.base()));
            field.show(view, quad.texture, quad.area, quad.to_local, self.blending() != Blending::Srgb);
            field
        });
    }

    /// Leaves the canvas item as a node that never ran has it.
    pub(super) fn erase(&mut self) {
        let (mut server, item) = (RenderingServer::singleton(), self.base().get_canvas_item());
        let material = self.base().get_material().map_or(Rid::Invalid, |material| material.get_rid());
        server.canvas_item_clear(item);
        server.canvas_item_set_material(item, material);
        server.canvas_item_set_use_parent_material(item, self.base().get_use_parent_material());
        self.display = Display::default();
        self.base_mut().queue_redraw();
    }

    /// Compatibility's HDR 2D has the range, but stays in sRGB.
    fn blending(&self) -> Blending {
        let linear = |viewport: &Gd<Viewport>| {
            viewport.is_using_hdr_2d() && crate::base::engine::renders_with_device()
        };
        match self.base().get_viewport().filter(linear) {
            Some(viewport) if viewport.has_transparent_background() => Blending::LinearTransparent,
            Some(_) => Blending::Linear,
            None => Blending::Srgb,
        }
    }

    pub(super) fn draw_ink(&self) {
        self.display.quad.iter().for_each(|quad| quad.draw(self.base().get_canvas_item()));
    }

    fn update_material(&mut self, area: Area) {
        let (mut server, item) = (RenderingServer::singleton(), self.base().get_canvas_item());
        let users = users_material(&self.to_gd().upcast()).map(|material| material.get_rid());
        let custom = users.is_some();
        self.display.ramp.follow(self.heat_gradient.as_ref());
        if self.base().get_use_parent_material() {
            // Without a material to inherit, ours must apply.
            server.canvas_item_set_use_parent_material(item, custom);
        }
        let blending = self.blending();
        let is_lit = self.is_lit() && !custom;
        let code = if is_lit { LIT_CODE } else { UNLIT_CODE };
        let (Owned(material), was_lit) =
            self.display.material.get_or_insert_with(|| (Owned::material(code), is_lit));
        let material = *material;
        if std::mem::replace(was_lit, is_lit) != is_lit {
            // Its parameters outlast a change of shader.
            server.material_set_shader(material, owned::shader(code));
        }
        if !custom {
            // Setting `material` to null takes ours off, without notice.
            server.canvas_item_set_material(item, material);
        }
        let drawn_with = users.unwrap_or(material);
        if self.heat_gradient.is_some() && self.display.ramps_sent.replace(drawn_with) != Some(drawn_with) {
            ramps::give_to(drawn_with);
        }
        let mut send = |sent: &mut Option<_>, names: [&str; 3], values: [Vector4; 3]| {
            if sent.replace((values, users)) == Some((values, users)) {
                return;
            }
            for (name, value) in names.into_iter().zip(values) {
                if custom {
                    server.canvas_item_set_instance_shader_parameter(item, name, &value.to_variant());
                } else {
                    server.material_set_param(material, name, &value.to_variant());
                }
            }
        };
        let values = self.uniforms(area, blending);
        send(&mut self.display.sent, UNIFORMS, values);
        // A user's material keeps what it was given in an earlier run, so it is told even when lighting is off.
        if self.is_lit() || custom {
            let values = self.lighting_uniforms(blending != Blending::Srgb);
            send(&mut self.display.lighting_sent, lighting::UNIFORMS, values);
        }
        self.update_glow_alpha(values, custom);
    }

    fn update_glow_alpha(&mut self, uniforms: [Vector4; 3], custom: bool) {
        let glows = !custom && (self.dye_glow_boost > 0.0 || self.dye_glow_pulse_strength > 0.0);
        let is_transparent = || self.base().get_viewport().is_some_and(|it| it.has_transparent_background());
        // A bake works the glow's alpha out itself.
        let needed = glows
            && (self.state.grouped || is_transparent())
            && crate::runtime::clock::step_of(&self.base()).is_none();
        let kept = self.display.glow_alpha.take();
        self.display.glow_alpha = self.display.quad.filter(|_| needed).map(|quad| {
            let glow_alpha = kept.unwrap_or_else(|| GlowAlpha::new(&self.base()));
            glow_alpha.show(&self.to_gd().upcast(), quad, uniforms);
            glow_alpha
        });
    }

    pub(super) fn uniforms(&self, area: Area, blending: Blending) -> [Vector4; 3] {
        let throb = self.dye_glow_pulse_strength * self.display.pulse_phase.sin();
        let glow = self.dye_glow_boost * (1.0 + throb) + 0.25 * (self.dye_glow_pulse_strength + throb);
        let dye_mode = self.dye_glow_mode == Self::GLOW_DYE;
        let by_speed = if dye_mode {
            self.dye_velocity_visibility_scale / (OPAQUE_SPEED * f64::from(area.unit()))
        } else {
            -1.0
        };
        let hue_swing = PI * self.dye_color_variation_strength;
        let hue_phase = if hue_swing > 0.0 { self.display.hue_phase } else { 0.0 };
        let fade = if self.fades_at_edges() { self.edge_fade.max(1e-6) } else { 1e-6 };
        let sharpness = area.extent().as_dvec2() / fade;
        [
            [self.dye_brightness, self.dye_alpha_gain, self.dye_alpha_cutoff, self.dye_base_ink_opacity],
            [glow.max(0.0), by_speed, hue_swing, hue_phase],
            [sharpness.x, sharpness.y, f64::from(blending as u8), self.display.ramp.number() as f64],
        ]
        .map(|values| Vector4::from_array(values.map(|value| value as f32)))
    }
}
