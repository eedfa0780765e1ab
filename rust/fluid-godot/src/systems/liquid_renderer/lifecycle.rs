//! What the liquid does when the engine or the editor calls.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidRenderer3D;
use super::system::{KERNELS, Place};
use crate::base::diagnostics::warn;
use crate::base::engine::is_compatibility;

pub const NEEDS_DEVICE: &str = "needs the Forward+ or Mobile renderer, and draws nothing under Compatibility. Change \
                            Rendering Method in the project's settings.";

#[godot_api]
impl INode3D for FluidRenderer3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.join()
            }
            Notification::EXIT_TREE => (self.place, self.buffers) = Default::default(),
            Notification::VISIBILITY_CHANGED => crate::base::engine::redraw(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| self.ignores(name));
        if property.property_name == "environment_map" {
            property.hint_info.hint_string = "Cubemap,CompressedCubemap".into();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = PackedStringArray::new();
        if is_compatibility() {
            warnings.push(&format!("It {NEEDS_DEVICE}"));
        }
        if self.environment_mode == Self::ENVIRONMENT_CUSTOM && self.environment_map.is_none() {
            warnings.push(
                "It reflects nothing. Give environment_map a cubemap, or choose another environment_mode.",
            );
        }
        if self.use_fixed_thickness && self.minimum_thickness == 0.0 {
            warnings.push(
                "Its fixed thickness is 0, so it has no colour and bends no light. Raise minimum_thickness.",
            );
        }
        warnings
    }
}

impl FluidRenderer3D {
    fn join(&mut self) {
        self.place = None;
        if KERNELS.are_supported() {
            self.place =
                Some(Place::take(&self.to_gd().upcast(), |node| node.cast::<Self>().bind_mut().snapshot()));
        } else if is_compatibility() {
            static ONCE: std::sync::Once = std::sync::Once::new();
            ONCE.call_once(|| warn(format!("FluidRenderer3D {NEEDS_DEVICE}")));
        }
    }

    /// Every setting is read each frame.
    pub(super) fn changed(&mut self, _property: &str) {
        crate::base::engine::redraw();
    }

    fn ignores(&self, property: &str) -> bool {
        let fixed = self.use_fixed_thickness;
        let is_lit = self.lighting_mode == Self::LIGHTING_ENGINE;
        match property {
            "roughness" => !is_lit,
            "dir_light" | "environment_mode" | "environment_map" | "specular_power" | "fresnel_clamp"
                if is_lit =>
            {
                true
            }
            "environment_map" => self.environment_mode != Self::ENVIRONMENT_CUSTOM,
            "fresnel_clamp" => self.environment_mode == Self::ENVIRONMENT_NONE,
            "particle_thickness_alpha" => fixed || self.thickness_mode != Self::THICKNESS_ACCUMULATED,
            "edge_softness" | "thickness_mode" | "thickness_map_size" | "enable_blur_thickness" => fixed,
            "debug_feature" => !self.debug,
            name if name.starts_with("blur_thickness_") => fixed || !self.enable_blur_thickness,
            name if name.starts_with("blur_depth_") || name == "depth_filter" => !self.enable_blur_depth,
            name => name.starts_with("anisotropy_") && !self.use_anisotropy,
        }
    }
}
