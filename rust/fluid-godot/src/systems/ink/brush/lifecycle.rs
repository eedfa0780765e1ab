//! What the brush does when the engine calls.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidBrushNode;
use crate::systems::ink::{Member, Membership};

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
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl FluidBrushNode {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        (self.membership, self.live) = Default::default();
        self.membership = Membership::join(Member::Brush(self.to_gd()));
        self.note_spawning();
        self.listen_to_pointers();
    }

    pub(super) fn changed(&mut self, _property: &str) {
        self.template = None;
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
