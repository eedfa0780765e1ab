//! An effect's settings and shapes as the solver takes them.

use std::sync::Arc;

use fluid_sim::ink::{ForceInput, ForceMode, ForceShape, PROFILE_SAMPLES, PathTable};
use glam::{Affine2, Vec2};
use godot::classes::{CapsuleShape2D, CircleShape2D, CollisionShape2D, Curve2D, Path2D, RectangleShape2D};
use godot::prelude::*;

use super::{FluidEffectNode, profile};
use crate::base::convert::{affine, vec2};
use crate::base::watch::Derived;
use crate::scene::pictures;
use crate::systems::ink::controller::Domain;

/// Baking tests every node of the table against every sample, so a longer curve is sampled more thinly.
const MAX_PATH_SAMPLES: u32 = 2048;

/// A child, and the form of its shape.
type Child = (Gd<CollisionShape2D>, Derived<(), Option<ForceShape>>);

/// What an effect keeps between frames.
#[derive(Default)]
pub(super) struct Baked {
    shapes: Option<Vec<Child>>,
    path: Derived<(u32, u32, f64), Option<Arc<PathTable>>>,
    profile: Derived<(), Option<Arc<[f32; PROFILE_SAMPLES]>>>,
}

impl Baked {
    pub fn forget_shapes(&mut self) {
        self.shapes = None;
    }
}

/// The form of a child's shape, if it is one that a field can have.
pub(super) fn form_of(child: &CollisionShape2D) -> Option<ForceShape> {
    match_class! { child.get_shape()?,
        circle @ CircleShape2D => Some(ForceShape::Circle(circle.get_radius())),
        rectangle @ RectangleShape2D => Some(ForceShape::Rectangle(vec2(rectangle.get_size()))),
        capsule @ CapsuleShape2D => Some(ForceShape::Capsule(capsule.get_radius(), capsule.get_height())),
        _ => None,
    }
}

impl FluidEffectNode {
    pub(super) fn shape_children(&self) -> Vec<Gd<CollisionShape2D>> {
        self.base().get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
    }

    pub(super) fn needs_shape(&self) -> bool {
        self.pure_vortex || matches!(self.force_mode, Self::FORCE_RADIAL | Self::FORCE_DIRECTION)
    }

    /// Adds its fields on the controller of `domain` in this frame.
    pub fn exert(&mut self, domain: &Domain, forces: &mut Vec<ForceInput>) {
        let placed =
            self.enabled.then(|| domain.place_member(self.tie(), &self.base(), || self.to_gd().upcast()));
        let Some(mut own) = placed.flatten().map(|placed| placed.transform) else { return };
        if self.arrival.is_recent() {
            let this = self.to_gd().upcast();
            own = domain.place_undrawn(&this, &this);
        }
        if !(domain.from_global.is_finite() && self.accepts(own)) {
            return;
        }
        let radial = matches!(self.force_mode, Self::FORCE_RADIAL | Self::FORCE_TEXTURE);
        let is_lost = |it: &Gd<Resource>| {
            pictures::is_lost(&self.base(), &self.diagnostics, "strength_gradient", it.clone())
        };
        let gradient = self.strength_gradient.clone().filter(|it| !is_lost(it));
        let field = ForceInput {
            transform: own,
            shape: ForceShape::Unbounded,
            softness: self.edge_softness as f32,
            mode: self.mode(domain, own).unwrap_or(ForceMode::None),
            strength: (self.strength * if radial { self.direction } else { 1.0 }) as f32,
            vortex: (-self.vortex_strength * self.vortex_direction) as f32
                * own.matrix2.determinant().signum(),
            profile: gradient.as_ref().map(profile::source).and_then(|source| {
                self.baked.profile.get(&source, (), || profile::sample(&source).map(Arc::new))
            }),
        };

        let known = self.baked.shapes.take();
        let unread = || self.shape_children().into_iter().map(|child| (child, Derived::default())).collect();
        let mut children: Vec<_> = known.unwrap_or_else(unread);
        for (child, form) in children.iter_mut().filter(|(child, _)| !child.is_disabled()) {
            let Some(shape) = child.get_shape().and_then(|shape| form.get(&shape, (), || form_of(child)))
            else {
                self.diagnostics.report(
                    &self.base(),
                    "a shape",
                    "unsupported",
                    super::inspector::unsupported(child),
                );
                continue;
            };
            let placed = affine(child.get_transform());
            if self.accepts(placed) {
                let transform = if child.is_set_as_top_level() { domain.from_global } else { own } * placed;
                forces.push(ForceInput { transform, shape, ..field.clone() });
            }
        }
        if children.is_empty() && self.needs_shape() {
            self.diagnostics.report(&self.base(), "force_mode", "no shape", super::inspector::NO_SHAPE);
        } else if children.is_empty() && field.mode != ForceMode::None {
            forces.push(field);
        }
        self.baked.shapes = Some(children);
    }

    /// Whether a transform that the field depends on is finite. If not, that is reported once.
    fn accepts(&self, transform: Affine2) -> bool {
        if !transform.is_finite() {
            let message =
                "is not finite, or its shape's or path's is not. Check what sets the position and scale.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
        }
        transform.is_finite()
    }

    /// `None` if only the vortex acts.
    fn mode(&mut self, domain: &Domain, own: Affine2) -> Option<ForceMode> {
        match self.force_mode {
            _ if self.pure_vortex => None,
            Self::FORCE_RADIAL => Some(ForceMode::Radial),
            Self::FORCE_DIRECTION => {
                Some(ForceMode::Direction(own.transform_vector2(vec2(self.direction_vector))))
            }
            Self::FORCE_PATH => self.path_mode(domain),
            Self::FORCE_TURBULENCE => Some(ForceMode::Turbulence(self.turbulence_size as f32)),
            _ => pictures::of_property(
                &self.base(),
                &self.diagnostics,
                "force_texture",
                self.force_texture.as_ref(),
            )
            .map(|framed| ForceMode::Texture(framed.picture)),
        }
    }

    fn path_mode(&mut self, domain: &Domain) -> Option<ForceMode> {
        let path = self.diagnostics.find::<Path2D>(&self.base(), "path", &self.path)?;
        let key = (domain.path_resolution, domain.path_density, self.path_width);
        let bake = |curve: &Curve2D| {
            PathTable::bake(&points_of(curve, key.1), 0.5 * key.2 as f32, key.0).map(Arc::new)
        };
        let table = path.get_curve().and_then(|curve| self.baked.path.get(&curve, key, || bake(&curve)));
        let Some(table) = table else {
            self.diagnostics.report(
                &self.base(),
                "path",
                "empty",
                "has no curve to follow. Give the Path2D two points or more.",
            );
            return None;
        };
        let placed = domain.place(&path.upcast(), &self.base());
        self.accepts(placed.transform).then_some(ForceMode::Path(table, placed.transform))
    }
}

fn points_of(curve: &Curve2D, density: u32) -> Vec<Vec2> {
    let spans = (curve.get_point_count() - 1).max(0) as u32;
    let samples = (spans * density).min(MAX_PATH_SAMPLES);
    let point = |index: u32| vec2(curve.samplef(index as f32 * spans as f32 / samples as f32));
    if spans == 0 { Vec::new() } else { (0..=samples).map(point).filter(|point| point.is_finite()).collect() }
}
