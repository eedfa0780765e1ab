//! What a volume does when the engine or the editor calls.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidVolume3D;
use crate::base::diagnostics::warn;
use crate::base::engine::{is_compatibility, redraw};
use crate::base::properties::hide_if;

const NEEDS_DEVICE: &str = "needs the Forward+ or Mobile renderer. Choose one in the project settings, or bake the effect to a flipbook.";

#[godot_api]
impl INode3D for FluidVolume3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin();
                if is_compatibility() {
                    static ONCE: std::sync::Once = std::sync::Once::new();
                    ONCE.call_once(|| warn(format!("FluidVolume3D {NEEDS_DEVICE}")));
                }
            }
            Notification::EXIT_TREE => self.running.leave(),
            Notification::VISIBILITY_CHANGED => redraw(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(property, |name| name == "fire_temperature" && self.heat_gradient.is_some());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let unreached = "It is on no layer, so no emitter reaches it. Tick one in collision_layer.";
        let warnings = [
            is_compatibility().then(|| format!("It {NEEDS_DEVICE}")),
            self.layout().err().map(|message| format!("resolution {message}")),
            (self.collision_layer == 0).then(|| unreached.into()),
        ];
        warnings.iter().flatten().map(GString::from).collect()
    }
}
