//! What the effect does when the engine calls.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidEffectNode;
use crate::scene::drawn::Arrival;
use crate::systems::ink::roaming::Scope;
use crate::systems::ink::{Member, Membership, Tie};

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
    /// Its `collision_mask`, if its reach is Layers.
    pub fn roaming_mask(&self) -> Option<i64> {
        (self.reach == Self::REACH_LAYERS).then_some(self.collision_mask)
    }

    pub fn scope(&self) -> Scope {
        Scope::of(&self.base(), self.collision_mask)
    }

    pub(super) fn tie(&self) -> Tie {
        self.membership.as_ref().map(|it| it.tie).unwrap_or_default()
    }

    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        (self.membership, self.arrival) = Default::default();
        self.membership = Membership::join(Member::Effect(self.to_gd()), self.roaming_mask().is_some());
    }

    /// An awake controller reads every setting each frame, and a field wakes none.
    pub(super) fn changed(&mut self, property: &str) {
        if property == "reach" && self.membership.is_some() {
            self.rejoin();
        }
        if !self.enabled {
            self.arrival = Arrival::default();
        }
    }
}
