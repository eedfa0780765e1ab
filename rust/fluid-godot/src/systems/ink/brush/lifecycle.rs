//! What the brush does when the engine calls.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidBrushNode;
use crate::systems::ink::roaming::Scope;
use crate::systems::ink::{Member, Membership, Tie};

#[godot_api]
impl INode2D for FluidBrushNode {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::READY => self.listen_to_pointers(),
            Notification::EXIT_TREE => (self.membership, self.live) = Default::default(),
            Notification::RESET_PHYSICS_INTERPOLATION => self.break_stroke(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| self.ignores(name));
        // The example script wander.gd of 0.1 has this variable.
        if property.property_name == "reach" {
            crate::base::properties::yield_to_script(property, &self.base());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl FluidBrushNode {
    /// Its `collision_mask`, if its reach is Layers.
    pub(super) fn roaming_mask(&self) -> Option<i64> {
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
        (self.membership, self.live, self.way) = Default::default();
        self.membership = Membership::join(Member::Brush(self.to_gd()), self.roaming_mask().is_some());
        self.note_spawning();
        self.listen_to_pointers();
    }

    pub(super) fn changed(&mut self, property: &str) {
        self.template = None;
        if property == "reach" && self.membership.take().is_some() {
            self.membership = Membership::join(Member::Brush(self.to_gd()), self.roaming_mask().is_some());
        }
        self.note_emitting();
        // This may be a child's script, while it enters or leaves. The brush can then take no other child.
        if self.lacks_listener() {
            // Unlike `run_deferred`, a linked callable is dropped if the brush is freed first.
            let mut this = self.to_gd();
            let listen = move |_: &[&Variant]| this.bind_mut().listen_to_pointers();
            self.to_gd().linked_callable("fluid_fx_listen", listen).call_deferred(&[]);
        }
        self.schedule();
    }

    /// Has it asked in the next frame, even if it is steady.
    pub(super) fn schedule(&self) {
        self.membership.iter().for_each(Membership::note_brush_change);
    }
}
