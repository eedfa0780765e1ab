//! A brush that does nothing but follow its own node, and so can emit without being bound.

use fluid_sim::ink::{BrushInput, Contact};
use glam::Vec2;
use godot::prelude::*;

use super::FluidBrushNode;
use super::pointer::MOUSE;
use super::snapshot::{Spot, Template, TemplateKey};
use crate::base::properties::FAR;
use crate::runtime::preview;
use crate::scene::drawn;
use crate::systems::ink::Tie;
use crate::systems::ink::controller::{Domain, Space};

/// It holds until the brush tells its group that it has changed.
pub struct SteadyBrush {
    node: Gd<Node2D>,
    key: TemplateKey,
    template: Template,
    stroke: u32,
    tie: Tie,
}

impl FluidBrushNode {
    /// Call it after the brush has ended a frame.
    pub fn as_steady(&self) -> Option<SteadyBrush> {
        let (key, template) = self.template?;
        let is_steady = self.emitting
            && (self.emit_mode, self.emit_trigger)
                == (Self::EMIT_MODE_NODE_CENTER, Self::EMIT_TRIGGER_ALWAYS)
            && self.duration == 0.0
            && self.emission.stamps.is_empty();
        is_steady.then(|| SteadyBrush {
            node: self.to_gd().upcast(),
            key,
            template,
            stroke: self.emission.stroke,
            tie: self.tie(),
        })
    }
}

impl SteadyBrush {
    /// Whether no brush needs more than its place in this frame.
    pub fn suits(domain: &Domain) -> bool {
        domain.space != Space::Screen
            && domain.from_global.is_finite()
            && !drawn::is_interpolating()
            && preview::current().is_none()
    }

    /// Adds its stroke. Returns false if the brush itself has to, as it was turned or scaled or is too far away.
    pub fn emit(&self, domain: &Domain, inputs: &mut Vec<BrushInput>) -> bool {
        let Some(placed) = domain.place_member(self.tie, &self.node, || self.node.clone().upcast()) else {
            return true;
        };
        let (basis, position) = (placed.transform.matrix2, placed.transform.translation);
        let holds = self.key == TemplateKey::new(domain, basis)
            && position.abs().cmple(Vec2::splat(FAR as f32)).all();
        if holds {
            let spot = Spot { mirrored: basis.determinant() < 0.0, ..Spot::at(position) };
            inputs.push(self.template.at(MOUSE, Contact::Stroke(self.stroke), spot));
        }
        holds
    }
}
