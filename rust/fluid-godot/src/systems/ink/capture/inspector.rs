//! What the editor shows of a capture, and its set-up button.

use fluid_sim::ink::Area;
use godot::prelude::*;

use super::GroupNoiseCaptureViewport;
use super::layers::{NAMES, new_layer};
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::{find_node, missing_node};
use crate::base::gizmo_lines::{GizmoLines, Pen};
use crate::systems::ink::controller::FluidSimulationController;

pub(super) const NOT_A_LAYER: &str = "named MaskLayer or FinalLayer is not a SubViewport. Rename that node.";

impl GroupNoiseCaptureViewport {
    /// Whether the other settings ignore a property.
    pub(super) fn ignores(&self, property: &str) -> bool {
        property == "local_scene_only" && !self.capture_root.is_empty()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let missing = self.missing_layers();
        if !missing.is_empty() && !self.pool_subviewports {
            warnings.push("A brush has no FinalLayer to point at yet. Press \"Set Up Child Nodes\".".into());
        }
        if NAMES.iter().any(|name| !missing.contains(name) && self.layer(name).is_none()) {
            warnings.push(format!("A child {NOT_A_LAYER}"));
        }
        if self.pool_subviewports
            && NAMES.iter().filter_map(|name| self.layer(name)).any(|layer| layer.get_owner().is_some())
        {
            warnings.push(
                "Layers that are saved with the scene are not pooled. Delete MaskLayer and FinalLayer."
                    .into(),
            );
        }
        if self.auto_align_to_fluid_simulation && self.controller().is_none() {
            warnings.push(
                "There is no area to align to. Move this node next to a FluidSimulationController, or turn off \
                 Auto Align To Fluid Simulation."
                    .into(),
            );
        }
        if self.target_group.is_empty() {
            warnings.push("Nothing is captured. Set target_group, and add the sprites to that group.".into());
        }
        if !self.capture_root.is_empty() && find_node::<Node>(&self.base(), &self.capture_root).is_none() {
            warnings.push(format!("capture_root {}", missing_node::<Node>(&self.capture_root)));
        }
        warnings
    }

    /// The button.
    pub(super) fn setup_undoably(&mut self) {
        if self.pool_subviewports {
            return self.setup_children();
        }
        let size = self.size();
        let layers: Vec<_> =
            self.missing_layers().into_iter().map(|name| new_layer(name, size).upcast()).collect();
        let this = self.to_gd().upcast();
        let mut node = self.base_mut();
        if !layers.is_empty() {
            crate::base::undo::add_children_undoably(&this, layers, "Set Up Capture Layers");
        }
        node.update_configuration_warnings();
    }

    /// Follows a change in the inspector. Pooled layers stay in the editor without an owner, so that paths to
    /// them resolve but they are not saved; undoing the change gives them their owner back.
    pub(super) fn edited(&mut self, property: &str) {
        if property == "capture_root" {
            self.base_mut().notify_property_list_changed();
        }
        let scene = self.base().get_tree().get_edited_scene_root();
        let is_edited =
            scene.is_some() && (self.base().get_owner() == scene || scene == Some(self.to_gd().upcast()));
        if property != "pool_subviewports" || !is_edited {
            return;
        }
        if self.pool_subviewports {
            self.setup_children();
        }
        let (old, new) = if self.pool_subviewports { (scene, None) } else { (None, scene) };
        let layers = NAMES.map(|name| self.layer(name).filter(|layer| layer.get_owner() == old));
        let _reentrant = self.base_mut();
        layers.into_iter().flatten().for_each(|mut layer| layer.set_owner(new.as_ref()));
    }

    /// Outlines what is captured, just inside a controller's own outline.
    pub fn gizmo(&self) -> GizmoLines {
        let size = vec2(self.size().to_vector2());
        let own = (Area { origin: -0.5 * size, size }, affine(self.base().get_global_transform()));
        let beside = FluidSimulationController::edited_areas_beside(&self.base());
        let aligned = beside.first().filter(|_| self.auto_align_to_fluid_simulation);
        let (area, space) = *aligned.unwrap_or(&own);
        let mut lines = GizmoLines::default();
        lines.area(Pen::Solid, space, area, aligned.map_or(0.0, |_| 0.01 * area.unit()));
        lines
    }
}
