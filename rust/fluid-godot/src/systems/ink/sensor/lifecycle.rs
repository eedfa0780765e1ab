//! What the sensor does when the engine, the editor or a frame calls.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::classes::{Engine, RigidBody2D};
use godot::prelude::*;

use super::FluidSensorNode;
use crate::base::diagnostics::{find_node, missing_node};
use crate::base::gizmo_lines::GizmoLines;
use crate::scene::forms::{self, Role, Survey};
use crate::scene::immersion::Wetting;
use crate::systems::ink::world::{Residence, Resident};

#[godot_api]
impl INode2D for FluidSensorNode {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED
                if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() =>
            {
                self.residence = None;
                self.residence = Some(Residence::join(Resident::Sensor(self.to_gd())));
                self.update_ticking();
            }
            Notification::EXIT_TREE => {
                self.residence = None;
                self.forms.forget();
            }
            Notification::INTERNAL_PHYSICS_PROCESS => self.drag(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = forms::warnings(&self.to_gd().upcast(), &self.source_path, Role::Sensor);
        if self.collision_mask == 0 {
            warnings.push("It reads no layer, so it senses nothing. Tick one in collision_mask.".into());
        }
        let path = &self.drag_body_path;
        if !path.is_empty() && find_node::<RigidBody2D>(&self.base(), path).is_none() {
            warnings.push(format!("drag_body_path {}", missing_node::<RigidBody2D>(path)));
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl FluidSensorNode {
    /// Adds its forms as they are in `frame`.
    pub fn survey(&mut self, frame: u64, survey: &mut Survey) {
        if self.enabled {
            let (node, wanted) =
                (self.to_gd().upcast(), (&self.source_path, Role::Sensor, self.collision_mask));
            self.forms.survey((&node, &self.diagnostics), wanted, frame, survey);
        }
    }

    /// Takes what the liquids have read, and returns the signals that are due.
    pub fn immerse(&mut self, wettings: &[Wetting]) -> Vec<(&'static str, InstanceId)> {
        let signals = self.immersion.take(wettings, self.threshold as f32);
        self.update_ticking();
        signals
    }

    pub fn gizmo(&self) -> GizmoLines {
        forms::gizmo(&self.to_gd().upcast(), &self.source_path)
    }

    pub(super) fn add_square(&mut self) {
        forms::add_shape(self.to_gd().upcast());
    }

    pub(super) fn changed(&mut self, property: &str) {
        match property {
            "source_path" => self.forms.forget(),
            "drag_body_path" => self.update_ticking(),
            _ => {}
        }
    }

    /// It only gets physics ticks while it has a body to drag and a fluid to drag it with.
    pub(super) fn update_ticking(&mut self) {
        let ticks =
            (self.sensed.in_fluid || self.immersion.submersion > 0.0) && !self.drag_body_path.is_empty();
        self.base_mut().set_physics_process_internal(ticks);
    }
}
