//! Draws the ink on the controller's own canvas item.

use std::f64::consts::{PI, TAU};
use std::rc::Rc;

use fluid_sim::ink::{Area, Fields};
use glam::Affine2;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::feed::Fed;
use super::field_view::FieldView;
use super::glow_alpha::GlowAlpha;

use super::memory::Late;

use super::{Domain, FluidSimulationController};
use crate::base::convert::{transform2d, vector2};

use crate::base::watch::{Derived, Watch};
use crate::runtime::preview::{self, View};
use crate::systems::ink::Turn;
use crate::systems::ink::material::ramps::{self, Ramp};
use crate::systems::ink::material::{
    Blending, Drawing, LIGHT_UNIFORMS, Look, Material, Target, UNIFORMS, users_material,
};

/// The speed, in area units per second, at which a visibility scale of 1 makes ink opaque.
const OPAQUE_SPEED: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quad {
    texture: Rid,
    /// Where the texture is an atlas's.
    slot: Option<Fields>,
    area: Area,
    to_local: Affine2,
}

impl Quad {
    pub fn draw(self, item: Rid) {
        let mut server = RenderingServer::singleton();
        let rect = Rect2::new(vector2(self.area.origin), vector2(self.area.size));
        let is_turned = self.to_local != Affine2::IDENTITY;
        if is_turned {
            server.canvas_item_add_set_transform(item, transform2d(self.to_local));
        }
        match self.slot {
            Some(fields) => {
                // `slot.gdshaderinc` says why it is smaller.
                let part =
                    Rect2::new(vector2(fields.corner().as_vec2()), vector2(fields.layout.ink.as_vec2()))
                        .grow(-0.25);
                server
                    .canvas_item_add_texture_rect_region_ex(item, rect, self.texture, part)
                    .clip_uv(false)
                    .done();
            }
            None => server.canvas_item_add_texture_rect(item, rect, self.texture),
        }
        if is_turned {
            server.canvas_item_add_set_transform(item, Transform2D::IDENTITY);
        }
    }

    /// As `slot.gdshaderinc` takes it.
    pub fn slot_size(&self) -> Vector4 {
        let sizes = self.slot.map(|it| glam::UVec4::from((it.layout.ink, it.layout.flow)).as_vec4());
        Vector4::from_array(sizes.unwrap_or_default().to_array())
    }
}

/// What is drawn, so that only changes go to the RenderingServer.
#[derive(Default)]
pub(super) struct Display {
    /// Whether the next frame can leave it all as it is.
    is_current: bool,
    target: Target,
    quad: Option<Quad>,
    /// Godot emits this signal whenever `material` is set, which also takes ours off the canvas item.
    material_changes: Option<Watch>,
    inherits_material: bool,
    users_material: Option<Rid>,
    material: Option<Material>,
    /// Whether the canvas item has ours.
    is_material_set: bool,
    glow_alpha: Option<GlowAlpha>,
    /// What the preview shows instead of the ink.
    field: Option<FieldView>,
    is_previewed: bool,
    /// The values that were sent to a user's material as instance uniforms, and that material.
    sent: Option<([Vector4; 6], Rid)>,
    ramp: Ramp,
    style: Derived<(), Rc<Drawing>>,
    /// The user's material that was given the ramps.
    ramps_sent: Option<Rid>,
    pub fed: Vec<Fed>,
    hue_phase: f64,
    pulse_phase: f64,
}

impl Display {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    pub fn has_drawn(&self) -> bool {
        self.material_changes.is_some()
    }

    /// Whether it is drawn by a shader that knows no atlas.
    pub fn needs_own_textures(&self) -> bool {
        self.users_material.is_some() || self.is_previewed
    }
}

impl FluidSimulationController {
    /// Finds out whether the user has given it a material.
    pub(super) fn notice_material(&mut self) {
        let inherits = self.base().get_use_parent_material();
        let display = &mut self.display;
        let inherited = std::mem::replace(&mut display.inherits_material, inherits);
        if inherits || inherited || display.material_changes.as_ref().is_none_or(Watch::take) {
            let this = self.to_gd().upcast::<CanvasItem>();
            let display = &mut self.display;
            display.users_material = users_material(&this).map(|material| material.get_rid());
            display.is_previewed = preview::state_for(&this).is_some();
            display
                .material_changes
                .get_or_insert_with(|| Watch::new(this.upcast(), "property_list_changed"));
            (display.is_current, display.is_material_set) = (false, false);
        }
    }

    /// Brings the drawing up to date in this very frame, which `queue_redraw` would be too late for.
    pub(super) fn update_display(&mut self, domain: &Domain, turn: &mut Turn) {
        let target =
            self.state.viewport.as_ref().map(|viewport| turn.target_of(viewport)).unwrap_or_default();
        let delta = if self.state.awake { f64::from(domain.delta) } else { 0.0 };
        let display = &mut self.display;
        display.hue_phase = (display.hue_phase + self.dye_color_variation_speed * delta) % TAU;
        display.pulse_phase = (display.pulse_phase + TAU * self.dye_glow_pulse_speed * delta) % TAU;
        let is_same = std::mem::replace(&mut display.target, target) == target
            && !(display.ramp.is_stale() || display.style.is_stale());
        if std::mem::replace(&mut display.is_current, true) && is_same && !self.is_animated() {
            return self.feed_materials(domain, domain.area);
        }

        let memory = match &self.state.late {
            Late::Current => self.state.filled_memory(),
            Late::Nothing => None,
            Late::Previous(memory) => Some(&**memory).filter(|_| !self.display.needs_own_textures()),
        };
        // While it is paused, ink that stays in the world keeps the area that it last had.
        let area = self.state.shown_area().filter(|_| self.world_space).unwrap_or(domain.area);
        let quad = memory.filter(|_| domain.to_local.is_finite()).map(|memory| Quad {
            texture: memory.buffers().canvas_texture(),
            slot: memory.is_shared().then(|| memory.fields()),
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
        match quad {
            Some(quad) => self.update_material(quad),
            None => self.display.glow_alpha = None,
        }
        self.feed_materials(domain, area);
    }

    /// Whether its drawing changes by itself, or by what is not announced.
    fn is_animated(&self) -> bool {
        self.dye_glow_pulse_strength > 0.0
            || self.dye_color_variation_strength > 0.0
            || self.display.glow_alpha.is_some()
            || self.display.material.as_ref().is_some_and(Material::is_unsettled)
    }

    fn update_field(&mut self) {
        let view =
            preview::state_for(&self.base()).map(|preview| preview.view).filter(|view| *view != View::Ink);
        let kept = self.display.field.take();
        self.display.field = view.zip(self.display.quad).map(|(view, quad)| {
            let field = kept.unwrap_or_else(|| FieldView::new(&self.base()));
            field.show(
                view,
                quad.texture,
                quad.area,
                quad.to_local,
                self.display.target.blending != Blending::Srgb,
            );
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

    pub(super) fn draw_ink(&self) {
        self.display.quad.iter().for_each(|quad| quad.draw(self.base().get_canvas_item()));
    }

    fn update_material(&mut self, quad: Quad) {
        let (mut server, item) = (RenderingServer::singleton(), self.base().get_canvas_item());
        self.display.ramp.follow(self.heat_gradient.as_ref());
        let users = self.display.users_material;
        if self.display.inherits_material {
            // Without a material to inherit, ours must apply.
            server.canvas_item_set_use_parent_material(item, users.is_some());
        }
        let blending = self.display.target.blending;
        let uniforms = self.uniforms(quad.area, blending);
        let lighting = || self.lighting_uniforms(blending != Blending::Srgb);
        if let Some(material) = users {
            // A user's material keeps what it was given in an earlier run, so it is told even when lighting is off.
            let values = [uniforms, lighting()].as_flattened().try_into().expect("twice three");
            self.feed_users_material(material, values);
        } else {
            let lighting = self.is_lit().then(lighting);
            let style =
                self.style.as_ref().map(|style| self.display.style.get(style, (), || style.bind().drawing()));
            let look = Look::new(uniforms, lighting, style, (quad.area.size, quad.slot_size()));
            let display = &mut self.display;
            let material = display.material.get_or_insert_with(|| Material::new(look.clone()));
            let old = material.follow(look);
            if !std::mem::replace(&mut display.is_material_set, true) || old.is_some() {
                server.canvas_item_set_material(item, material.rid());
            }
        }
        self.update_glow_alpha(uniforms, users.is_some());
    }

    fn feed_users_material(&mut self, material: Rid, values: [Vector4; 6]) {
        if self.heat_gradient.is_some() && self.display.ramps_sent.replace(material) != Some(material) {
            ramps::give_to(material);
        }
        if self.display.sent.replace((values, material)) != Some((values, material)) {
            let (mut server, item) = (RenderingServer::singleton(), self.base().get_canvas_item());
            for (name, value) in UNIFORMS.into_iter().chain(LIGHT_UNIFORMS).zip(values) {
                server.canvas_item_set_instance_shader_parameter(item, name, &value.to_variant());
            }
        }
    }

    fn update_glow_alpha(&mut self, uniforms: [Vector4; 3], custom: bool) {
        let glows = !custom
            && self.style.is_none()
            && (self.dye_glow_boost > 0.0 || self.dye_glow_pulse_strength > 0.0);
        // A bake works the glow's alpha out itself.
        let needed = glows
            && (self.state.grouped || self.display.target.is_transparent)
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
        let sharpness = self.sharpness(area);
        [
            [self.dye_brightness, self.dye_alpha_gain, self.dye_alpha_cutoff, self.dye_base_ink_opacity],
            [glow.max(0.0), by_speed, hue_swing, hue_phase],
            [sharpness.x, sharpness.y, f64::from(blending as u8), self.display.ramp.number() as f64],
        ]
        .map(|values| Vector4::from_array(values.map(|value| value as f32)))
    }
}
