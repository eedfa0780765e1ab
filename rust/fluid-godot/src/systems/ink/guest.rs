//! What a 2D liquid takes from the ink's world: its obstacles, forces and sensors.

use fluid_sim::ink::ForceInput;
use godot::prelude::*;

use super::controller::Domain;
use super::effect::FluidEffectNode;
use super::ink;
use super::roaming::Scope;
pub use super::world::{Meeting, Reach};

/// Adds the forces on a liquid: those beside and under it, and those whose reach is Layers.
pub fn exert(liquid: &Gd<Node>, domain: &Domain, forces: &mut Vec<ForceInput>) {
    let effects: Vec<_> = ink()
        .effects
        .borrow()
        .iter()
        .flat_map(|id| Gd::<FluidEffectNode>::try_from_instance_id(*id))
        .collect();
    let mut fields = Vec::new();
    for mut node in effects {
        let parent = node.get_parent();
        let mut effect = node.bind_mut();
        let acts = match effect.roaming_mask() {
            Some(_) => effect.scope().meets(Scope::of_fluid(domain)),
            None => parent == liquid.get_parent() || parent.as_ref() == Some(liquid),
        };
        if acts {
            effect.exert(&domain.in_global_pixels(), &mut fields);
        }
    }
    let carried = fields.iter().map(|field| field.carried(domain.from_global));
    forces.extend(carried.filter(|field| field.bounds().is_none_or(|bounds| bounds.overlaps(domain.area))));
}

/// Call after meeting the world outside a frame, as scripts may yet move its nodes.
pub fn forget_survey() {
    ink().world.forget_survey();
    crate::scene::reads::forget();
}
