//! What the editor says about an effect.

use godot::classes::{CircleShape2D, CollisionShape2D, Path2D};
use godot::prelude::*;

use super::FluidEffectNode;
use super::snapshot::form_of;
use crate::base::diagnostics::{find_node, missing_node};
use crate::systems::ink::controller::FluidSimulationController;

const NEW_RADIUS: f32 = 50.0;

pub(super) const NO_SHAPE: &str =
    "needs a shape to act in. Add a CollisionShape2D child, or press \"Add Collision Shape\".";

pub(super) fn unsupported(child: &CollisionShape2D) -> String {
    format!(
        "cannot be used: give \"{}\" a CircleShape2D, a RectangleShape2D or a CapsuleShape2D.",
        child.get_name()
    )
}

impl FluidEffectNode {
    pub(super) fn add_circle(&mut self) {
        let mut circle = CircleShape2D::new_gd();
        circle.set_radius(NEW_RADIUS);
        let mut child = CollisionShape2D::new_alloc();
        child.set_shape(&circle);
        crate::base::undo::add_children_undoably(
            &self.to_gd().upcast(),
            vec![child.upcast()],
            "Add Collision Shape",
        );
    }

    /// Whether the chosen modes ignore a property.
    pub(super) fn ignores(&self, property: &str) -> bool {
        let mode = (!self.pure_vortex).then_some(self.force_mode);
        match property {
            "force_mode" | "strength" => mode.is_none(),
            "direction" => !matches!(mode, Some(Self::FORCE_RADIAL | Self::FORCE_TEXTURE)),
            "direction_vector" => mode != Some(Self::FORCE_DIRECTION),
            "path" | "path_width" => mode != Some(Self::FORCE_PATH),
            "turbulence_size" => mode != Some(Self::FORCE_TURBULENCE),
            "collision_mask" => self.roaming_mask().is_none(),
            "force_texture" => mode != Some(Self::FORCE_TEXTURE),
            _ => false,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let node = self.base();
        let mut warnings =
            Vec::from_iter(FluidSimulationController::out_of_reach(&node, self.roaming_mask()));
        let children = self.shape_children();
        if children.is_empty() && self.needs_shape() {
            warnings.push(format!("This mode {NO_SHAPE}"));
        }
        warnings.extend(
            children
                .iter()
                .filter(|child| form_of(child).is_none())
                .map(|child| format!("A shape {}", unsupported(child))),
        );
        if !self.ignores("path") && find_node::<Path2D>(&node, &self.path).is_none() {
            warnings.push(format!("path {}", missing_node::<Path2D>(&self.path)));
        }
        if !self.ignores("force_texture") && self.force_texture.is_none() {
            warnings.push("The Texture mode has nothing to follow. Set force_texture.".into());
        }
        warnings
    }
}
