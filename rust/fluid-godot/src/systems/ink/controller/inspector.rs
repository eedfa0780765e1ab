//! What the editor says about a controller.

use godot::prelude::*;

use super::FluidSimulationController;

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
        warnings.extend(self.lighting_warning());
        warnings
    }

    /// The warning for a brush or effect that has no controller beside it.
    pub fn missing_beside(node: &Node) -> Option<String> {
        let is_controller = |node: &Gd<Node>| node.clone().try_cast::<Self>().is_ok();
        let parent = node.get_parent();
        if parent
            .iter()
            .any(|parent| parent.get_children().iter_shared().any(|sibling| is_controller(&sibling)))
        {
            return None;
        }
        let above = std::iter::successors(parent, |node| node.get_parent()).find(is_controller);
        Some(match above {
            Some(controller) => format!(
                "This node only acts on siblings. Move it out of \"{}\" and next to it.",
                controller.get_name()
            ),
            None => {
                "This node needs a sibling FluidSimulationController. Add one, or move this node next to one."
                    .into()
            }
        })
    }
}
