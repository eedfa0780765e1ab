//! What the system does when the engine or the editor calls.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

use super::VfxParticleSystem3D;
use super::frame::NEEDS_DEVICE;

// Notifications rather than `ready` and the like, which a script that extends the class would replace.
#[godot_api]
impl INode3D for VfxParticleSystem3D {
    fn on_notification(&mut self, what: Notification) {
        let in_editor = || Engine::singleton().is_editor_hint();
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                // Compiling the kernels belongs to the loading of a level, not to its first explosion.
                crate::systems::particles::KERNELS.warm_up();
                if self.state.is_playing || in_editor() {
                    self.enlist();
                }
            }
            Notification::READY if self.autoplay && !in_editor() => self.begin(),
            Notification::EXIT_TREE if in_editor() => self.end_preview(),
            Notification::EXIT_TREE => self.state.outline = None,
            Notification::CHILD_ORDER_CHANGED if in_editor() => {
                self.base_mut().update_configuration_warnings()
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::new();
        if self.emitters().next().is_none() {
            warnings.push("It has nothing to play. Add a VfxParticleEmitter3D as its child.".into());
        }
        let total: i64 = self.emitters().map(|emitter| emitter.bind().capacity()).sum();
        if total > self.max_particles {
            warnings.push(format!(
                "Its emitters hold {total} particles, which is over its budget. Lower their Max Particles or raise its own."
            ));
        }
        if !(crate::base::engine::renders_with_device() || crate::base::engine::is_headless()) {
            warnings.push(format!("It {NEEDS_DEVICE}"));
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl VfxParticleSystem3D {
    pub(super) fn changed(&mut self, property: &str) {
        let is_locked = self.state.is_playing && !Engine::singleton().is_editor_hint();
        if property == "max_particles" && is_locked && self.max_particles != self.state.budget {
            self.max_particles = self.state.budget;
            let message = "cannot change while the system plays. Call stop() first.";
            self.diagnostics.report(&self.base(), "max_particles", "playing", message);
        }
    }
}
