//! A brush's settings as the solver takes them.

use fluid_sim::ink::{Aim, Bearing, BrushInput, Contact, Gradient, Paint, Pose, Push, Spray, artistic};
use glam::{Affine2, Mat2, Vec2, Vec4};
use godot::prelude::*;

use super::stamp::{Anchor, Orientation};
use super::*;
use crate::base::convert::{vec2, vec4};
use crate::scene::pictures;
use crate::systems::ink::controller::Domain;

/// A brush in one frame, but for where it is.
#[derive(Clone, Copy)]
pub(super) struct Template {
    input: BrushInput,
    anchor: Anchor,
    /// What the spray points at, in the domain.
    spray_target: Option<Vec2>,
}

/// What a template was made from besides the brush's properties: its basis and the controller's scales.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TemplateKey(Mat2, [f32; 5]);

/// The last template.
pub(super) type KnownTemplate = Option<(TemplateKey, Template)>;

/// Where a brush emits.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// In the domain.
    pub position: Vec2,
    pub bearing: Option<Bearing>,
    /// Whether what it follows is mirrored in the domain.
    pub mirrored: bool,
    /// Where it was a frame ago, if the controller may not know.
    pub came_from: Option<Vec2>,
}

impl TemplateKey {
    pub fn new(domain: &Domain, basis: Mat2) -> Self {
        let Domain { unit, input_add_scale, input_cap_scale, outflow_add_scale, outflow_cap_scale, .. } =
            *domain;
        Self(basis, [unit, input_add_scale, input_cap_scale, outflow_add_scale, outflow_cap_scale])
    }
}

impl Spot {
    /// A point of the domain that belongs to no node or pointer.
    pub fn at(position: Vec2) -> Self {
        Self { position, bearing: None, mirrored: false, came_from: None }
    }
}

impl Template {
    /// The radius of a circle as large as the stamp.
    pub fn radius(&self) -> f32 {
        self.input.pose.basis.determinant().abs().sqrt()
    }

    pub fn at(&self, finger: u32, contact: Contact, spot: Spot) -> BrushInput {
        let mut input =
            BrushInput { key: (self.input.key.0, finger), contact, mirrored: spot.mirrored, ..self.input };
        if self.anchor == Anchor::Emitter {
            input.pose.pivot += spot.position;
            (input.bearing, input.came_from) = (spot.bearing, spot.came_from);
        }
        if let (Some(spray), Some(target)) = (&mut input.spray, self.spray_target) {
            spray.aim = Aim::Direction(target - input.pose.centre());
        }
        input
    }
}

/// One stamp that fades like a default brush's, in the domain.
pub fn splat(pose: Pose, color: Vec4, velocity: Vec2) -> BrushInput {
    BrushInput {
        pose,
        paint: (color.w > 0.0).then(|| paint(color, BLEND, DYE_DISSIPATION, DYE_EVAPORATION, DYE_DIFFUSION)),
        push: Push { drag: artistic::decay_rate(VELOCITY_DISSIPATION as f32), ..Default::default() },
        ..BrushInput::round(Contact::Splat(velocity), pose.pivot, 0.0, color)
    }
}

fn paint(color: Vec4, blend: f64, dissipation: f64, evaporation: f64, diffusion: f64) -> Paint {
    Paint {
        color,
        gradient: None,
        blend: blend as f32,
        bleed: 0.0,
        fade_rate: artistic::decay_rate(dissipation as f32),
        evaporation: evaporation as f32,
        diffusivity: artistic::diffusivity(diffusion as f32),
        fast_diffusivity: 0.0,
    }
}

impl FluidBrushNode {
    /// `own` takes the node's space to the domain. `None` if something that its shape needs is missing.
    pub(super) fn template_for(&mut self, domain: &Domain, own: Affine2) -> Option<Template> {
        let inputs = TemplateKey::new(domain, own.matrix2);
        if let Some((_, template)) = self.template.as_ref().filter(|(known, _)| *known == inputs) {
            return Some(*template);
        }
        let template = self.snapshot(domain, own)?;
        self.template = self.stands_alone().then_some((inputs, template));
        Some(template)
    }

    /// Whether emitting may call a script, as a texture's overrides are.
    pub fn may_run_scripts(&self) -> bool {
        self.template.is_none()
    }

    /// Whether its template depends on no texture and on no other node.
    fn stands_alone(&self) -> bool {
        let turns_itself =
            matches!(self.brush_rotation_source, Self::ROTATION_FIXED | Self::ROTATION_THIS_NODE);
        let is_plain_ellipse =
            self.brush_shape == Self::SHAPE_ELLIPSE && self.brush_texture.is_none() && turns_itself;
        (self.brush_shape == Self::SHAPE_CIRCLE || is_plain_ellipse)
            && self.inject_color_mode != Self::COLOR_GRADIENT
            && self.spray_direction_mode != Self::SPRAY_TO_TARGET
    }

    fn snapshot(&mut self, domain: &Domain, own: Affine2) -> Option<Template> {
        let shape = self.shape(domain, own)?;
        let spray = self.spray(domain, own);
        let target = (spray.is_some() && self.spray_direction_mode == Self::SPRAY_TO_TARGET)
            .then(|| self.locate(domain, "spray_target_path", &self.spray_target_path))
            .flatten();
        let input = BrushInput {
            key: (self.base().instance_id().to_i64() as u64, 0),
            contact: Contact::Lifted,
            pose: shape.pose,
            // A stamp that fills a fitted area rests on the screen.
            bearing: (shape.anchor == Anchor::Domain && domain.fitted)
                .then(|| {
                    domain.screen_bearing(0.5 * vec2(self.base().get_viewport_rect().size), &self.base())
                })
                .flatten(),
            mirrored: false,
            came_from: None,
            stamp: shape.stamp,
            hardness: self.edge_hardness as f32,
            uniform: self.uniform_paint,
            paint: self.emit_dye.then(|| self.paint(domain, own, shape.stamp.is_some())),
            temperature: self.temperature as f32,
            fuel: self.fuel as f32,
            flicker: self.flicker as f32,
            is_visitor: self.roaming_mask().is_some(),
            push: self.push(domain),
            spray,
            quality: if self.continuous_ink_mode { self.continuous_ink_quality as u32 } else { 0 },
            interpolates_basis: self.interpolate_rotation,
        };
        let spray_target = target.map(|(_, placed)| placed.transform.translation);
        Some(Template { input, anchor: shape.anchor, spray_target })
    }

    fn paint(&self, domain: &Domain, own: Affine2, textured: bool) -> Paint {
        let gradient =
            (self.inject_color_mode == Self::COLOR_GRADIENT).then(|| self.gradient(domain, own)).flatten();
        let borrowed =
            gradient.is_some() || (textured && self.inject_color_mode == Self::COLOR_BRUSH_TEXTURE);
        let mut color = if borrowed { Vec4::ONE } else { vec4(self.input_color) };
        color.w = color.w.min(1.0) * self.inject_strength as f32;
        Paint {
            gradient,
            bleed: self.ink_edge_bleed as f32,
            fast_diffusivity: artistic::diffusivity(1.0) * self.spread_force_to_diffusion_scale as f32,
            ..paint(color, self.inject_blend, self.dye_dissipation, self.dye_evaporation, self.dye_diffusion)
        }
    }

    fn gradient(&self, domain: &Domain, own: Affine2) -> Option<Gradient> {
        let texture = self.gradient_texture.as_ref();
        let picture =
            pictures::of_property(&self.base(), &self.diagnostics, "gradient_texture", texture)?.picture;
        let direction = (self.gradient_mode == Self::GRADIENT_LINEAR).then(|| {
            let path = ("gradient_rotation_node_path", &self.gradient_rotation_node_path);
            let turn = self.orientation(domain, own, self.gradient_rotation_source, path).turn;
            turn * Vec2::from_angle(self.gradient_rotation_degrees.to_radians() as f32)
        });
        Some(Gradient { picture, direction })
    }

    fn push(&self, domain: &Domain) -> Push {
        let force_scale = self.force_scale as f32;
        let reference = if self.spread_force_reference > 0.0 {
            self.spread_force_reference
        } else {
            self.spray_force_limit
        };
        Push {
            pull: artistic::pull(force_scale, domain.input_add_scale),
            cap: artistic::pull_cap(domain.input_cap_scale),
            scatter: self.spread_force_to_advection_scale as f32,
            full_speed: reference as f32 * artistic::speed_per_force(force_scale),
            drag: artistic::decay_rate(self.velocity_dissipation as f32),
        }
    }

    fn spray(&self, domain: &Domain, own: Affine2) -> Option<Spray> {
        (self.spray_force > 0.0 || self.spray_outflow_strength > 0.0).then(|| Spray {
            aim: match self.spray_direction_mode {
                Self::SPRAY_MOTION => Aim::Motion,
                Self::SPRAY_VELOCITY => Aim::Velocity,
                Self::SPRAY_FIXED => Aim::Direction(
                    Orientation::upright(&self.base(), own.matrix2).turn * vec2(self.spray_fixed_direction),
                ),
                _ => Aim::Direction(Vec2::ZERO),
            },
            keeps_direction: self.spray_keep_last_direction_when_idle && self.aims_by_motion(),
            sweeps: self.spray_use_direction_sweep,
            half_angle: if self.spray_profile == Self::PROFILE_CONE {
                self.spray_spread_degrees.to_radians() as f32
            } else {
                0.0
            },
            force: self.spray_force as f32,
            speed_gain: self.spray_velocity_scale as f32,
            limit: self.spray_force_limit as f32,
            outflow: self.spray_outflow_strength as f32,
            add_scale: domain.outflow_add_scale,
            cap_scale: domain.outflow_cap_scale,
        })
    }
}
