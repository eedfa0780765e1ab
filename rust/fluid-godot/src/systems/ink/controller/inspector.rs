//! What the editor says about a controller.

use godot::prelude::*;

use super::FluidSimulationController;
use crate::systems::ink::material::users_material;

impl FluidSimulationController {
    /// Whether the chosen modes ignore a property.
    pub(super) fn ignores(&self, property: &str) -> bool {
        match property {
            "texture_size" | "sim_area_size" | "centered" => self.auto_fit_to_window,
            "edge_fade" => !self.fades_at_edges(),
            "dye_velocity_visibility_scale" => self.dye_glow_mode != Self::GLOW_DYE,
            _ => self.lighting_ignores(property),
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let glows = self.dye_glow_boost > 0.0
            || self.dye_glow_pulse_strength > 0.0
            || self.dye_glow_mode == Self::GLOW_DYE;
        if self.dye_base_ink_opacity == 0.0 && !glows {
            warnings.push("The ink is invisible. Raise Dye Base Ink Opacity or Dye Glow Boost.".into());
        }
        if self.free_when_finished && !self.auto_sleep_enabled {
            warnings
                .push("The effect never finishes, so it is never freed. Turn on Auto Sleep Enabled.".into());
        }
        if self.free_when_finished && self.ambient_color.a > 0.0 {
            warnings.push(
                "A fog never finishes, so it is never freed. Set the alpha of Ambient Color to 0.".into(),
            );
        }
        if self.style.is_some() && users_material(&self.to_gd().upcast()).is_some() {
            warnings.push("Its material replaces its Style. Remove one of the two.".into());
        }
        warnings.extend(self.lighting_warning());
        warnings
    }

    /// The controllers that a brush or an effect acts on unless its reach is Layers: its siblings, or else its parent.
    pub fn beside(node: &Node) -> Vec<Gd<Self>> {
        let Some(parent) = node.get_parent() else { return Vec::new() };
        let siblings: Vec<_> = parent.get_children().iter_shared().flat_map(Gd::try_cast).collect();
        if siblings.is_empty() { Vec::from_iter(parent.try_cast()) } else { siblings }
    }

    /// The warning for a brush or an effect that can reach no controller. `mask` is given if its reach is Layers.
    pub fn out_of_reach(node: &Node, mask: Option<i64>) -> Option<String> {
        match mask {
            Some(0) => Some("It reaches no layer, so it does nothing. Tick one in collision_mask.".into()),
            None if node.is_class("FluidEffectNode") && is_beside_liquid(node) => None,
None if Self::beside(node).is_empty() => Some(
                "This node needs a FluidSimulationController as its sibling or its parent. Add one, or set reach to \
                 Layers to act on those of other scenes."
                    .into(),
            ),
            _ => None,
        }
    }
}

fn is_beside_liquid(node: &Node) -> bool {
    let is_liquid = |it: Gd<Node>| it.is_class("FluidLiquid2D");
    node.get_parent()
        .is_some_and(|parent| parent.get_children().iter_shared().any(is_liquid) || is_liquid(parent))
}
