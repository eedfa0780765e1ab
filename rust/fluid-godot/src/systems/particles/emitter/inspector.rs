//! What the editor says about an emitter.

use godot::prelude::*;

use super::VfxParticleEmitter3D;
use crate::base::diagnostics::{find_node, missing_node};
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::particles::system::VfxParticleSystem3D;
use crate::systems::volume::FluidVolume3D;

impl VfxParticleEmitter3D {
    /// Whether the chosen modes ignore a property.
    pub(super) fn ignores(&self, property: &str) -> bool {
        match property {
            "duration" => self.looping,
            "shape_size" => self.shape == Self::SHAPE_POINT,
            "cone_angle" => self.shape != Self::SHAPE_CONE,
            "additive" => self.blend_mode != Self::BLEND_MODE_TRANSLUCENT,
            "soft_distance" => self.blend_mode != Self::BLEND_MODE_TRANSLUCENT || self.mesh.is_some(),
            "bounce" | "friction" => self.collision_mode != Self::COLLISION_BOUNCE,
            "collision_mask" => self.collision_mode == Self::COLLISION_OFF,
            "sub_emitter_mode" | "sub_emitter_amount" => self.sub_emitter_path.is_empty(),
            "texture" | "lit" => self.mesh.is_some(),
            "flipbook_tiles" => self.mesh.is_some() || self.texture.is_none(),
            "material" | "mesh_scale" => self.mesh.is_none(),
            "flow_plane_path" | "flow_plane_orientation" | "flow_plane_size" => {
                self.flow_controller_path.is_empty()
            }
            "flow_grip" => !self.rides_a_flow(),
            _ => false,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.base().get_parent().is_none_or(|parent| parent.try_cast::<VfxParticleSystem3D>().is_err()) {
            warnings.push("Nothing plays it. Make it a direct child of a VfxParticleSystem3D.".into());
        }
        if !self.looping && self.duration == 0.0 && self.emission_rate > 0.0 {
            warnings.push("It emits nothing. Raise Duration, or turn on Looping.".into());
        }
        let mean_life = 0.5 * f64::from(self.lifetime.x + self.lifetime.y);
        let needed =
            (self.emission_rate * self.emission_time().map_or(mean_life, |time| time.min(mean_life))).round();
        if needed > self.max_particles as f64 {
            warnings.push(format!(
                "About {needed} particles would live at once, so births are left out. Raise Max Particles, or lower Emission Rate or Lifetime."
            ));
        }
        if self.mesh.as_ref().is_some_and(|mesh| mesh.get_surface_count() == 0) {
            warnings.push("Its mesh is empty, so nothing is drawn. Give it another, or none.".into());
        }
        warnings.extend(self.sub_emitter().err().map(|message| format!("sub_emitter_path {message}")));
        if self.reports().hits && self.collision_mode == Self::COLLISION_OFF {
            warnings
                .push("Nothing sets its sub emitter off. Choose a Collision Mode, or the Death mode.".into());
        }
        let volume = &self.flow_volume_path;
        if !volume.is_empty() && find_node::<FluidVolume3D>(&self.base(), volume).is_none() {
            warnings.push(format!("flow_volume_path {}", missing_node::<FluidVolume3D>(volume)));
        }
        let (controller, plane) = (&self.flow_controller_path, &self.flow_plane_path);
        if !controller.is_empty() {
            if find_node::<FluidSimulationController>(&self.base(), controller).is_none() {
                warnings.push(format!(
                    "flow_controller_path {}",
                    missing_node::<FluidSimulationController>(controller)
                ));
            }
            if !plane.is_empty() && find_node::<Node3D>(&self.base(), plane).is_none() {
                warnings.push(format!("flow_plane_path {}", missing_node::<Node3D>(plane)));
            }
        }
        warnings
    }
}
