//! What a surface does when the engine or the editor calls.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidSurface3D;
use crate::base::diagnostics::{find_node, missing_node, warn};
use crate::base::engine::{is_compatibility, redraw};
use crate::base::properties::hide_if;

const NEEDS_DEVICE: &str = "lies flat and still under the Compatibility renderer. Choose Forward+ or Mobile in the project settings.";
const OF_WATER: [&str; 10] = [
    "wave_speed",
    "damping",
    "wake_height",
    "foam",
    "foam_fade",
    "density",
    "depth",
    "color",
    "clarity",
    "choppiness",
];
/// In metres. Larger cells show no ripple that a character makes.
const COARSE: f32 = 0.4;

#[godot_api]
impl INode3D for FluidSurface3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin();
                redraw();
                if is_compatibility() {
                    static ONCE: std::sync::Once = std::sync::Once::new();
                    ONCE.call_once(|| warn(format!("FluidSurface3D {NEEDS_DEVICE}")));
                }
            }
            Notification::EXIT_TREE => (self.running.listed, self.running.display) = (None, None),
            Notification::VISIBILITY_CHANGED => redraw(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_fog = self.kind == Self::KIND_FOG;
        hide_if(property, |name| {
            if is_fog { OF_WATER.contains(&name) || name == "material" } else { name.starts_with("fog_") }
        });
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let path = &self.follow_path;
        let side = self.size.x.max(self.size.y).min(if path.is_empty() {
            f32::MAX
        } else {
            self.follow_size as f32
        });
        let coarse =
            "Its cells are too large for ripples. Raise Resolution, or point Follow Path at the player.";
        let warnings = [
            is_compatibility().then(|| format!("It {NEEDS_DEVICE}")),
            (!path.is_empty() && find_node::<Node3D>(&self.base(), path).is_none())
                .then(|| format!("follow_path {}", missing_node::<Node3D>(path))),
            (side / self.resolution as f32 > COARSE).then(|| coarse.into()),
        ];
        warnings.iter().flatten().map(GString::from).collect()
    }
}

impl FluidSurface3D {
    pub(super) fn changed(&mut self, _property: &str) {
        if self.running.listed.is_some() {
            redraw();
        }
    }
}
