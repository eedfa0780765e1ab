//! What the effect does when the engine calls.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidEffectNode;
use crate::scene::drawn::Arrival;
use crate::systems::ink::{Member, Membership};

#[godot_api]
impl INode2D for FluidEffectNode {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::EXIT_TREE => self.membership = None,
            Notification::CHILD_ORDER_CHANGED => self.baked.forget_shapes(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| self.ignores(name));
        if property.property_name == "strength_gradient" {
            property.hint_info.hint_string = GString::from(&super::profile::CLASSES.join(","));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl FluidEffectNode {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        (self.membership, self.arrival) = Default::default();
        self.membership = Membership::join(Member::Effect(self.to_gd()));
    }

    /// An awake controller reads every setting each frame, and a field wakes none.
    pub(super) fn changed(&mut self, _property: &str) {
        if !self.enabled {
            self.arrival = Arrival::default();
        }
    }
}
