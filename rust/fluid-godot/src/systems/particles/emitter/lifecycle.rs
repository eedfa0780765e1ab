//! What the emitter does when the engine calls.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::VfxParticleEmitter3D;

#[godot_api]
impl INode3D for VfxParticleEmitter3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE => {
                self.warm_up();
                if self.meets_world() {
                    crate::systems::particles::WORLD_KERNELS.warm_up();
                }
            }
            Notification::EXIT_TREE => {
                self.state.hide();
                self.break_trail();
            }
            Notification::UNPARENTED => self.rewind(),
            Notification::RESET_PHYSICS_INTERPOLATION
            | Notification::VISIBILITY_CHANGED
            | Notification::PAUSED => self.break_trail(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| self.ignores(name));
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl VfxParticleEmitter3D {
    pub(super) fn changed(&mut self, property: &str) {
        match property {
            // Refusing a crossed pair would make the order matter in which a script or a scene sets the two.
            "velocity_min" => self.velocity_max = self.velocity_max.coord_max(self.velocity_min),
            "velocity_max" => self.velocity_min = self.velocity_min.coord_min(self.velocity_max),
            "mesh" => {
                // A primitive mesh builds itself when it is first asked, and emits `changed`, which runs scripts.
                let mesh = self.mesh.clone();
                let _reentrant = self.base_mut();
                mesh.iter().for_each(|mesh| _ = mesh.get_rid());
            }
            "local_coords" if self.state.emitter.is_some() && self.state.is_local != self.local_coords => {
                self.rewind()
            }
            "emission_rate" if self.emission_rate == 0.0 => self.break_trail(),
            "max_particles" if Engine::singleton().is_editor_hint() => {
                let system = self.base().get_parent();
                system
                    .into_iter()
                    .for_each(|mut system| drop(system.call_deferred("update_configuration_warnings", &[])));
            }
            _ => {}
        }
        self.state.drawing.iter_mut().for_each(|drawing| drawing.dressed_for = None);
    }
}
