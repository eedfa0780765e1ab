//! What the controller does when the engine calls.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidSimulationController;
use crate::clock::UnscaledClock;
use crate::drawn;
use crate::scheduler::{Member, Membership};

// Notifications rather than `ready` and the like, which a script that extends the class would replace.
#[godot_api]
impl INode2D for FluidSimulationController {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::EXIT_TREE => {
                self.display.fed.clear();
                self.leave();
                crate::pool::note_departure(self.base().instance_id());
            }
            Notification::DRAW => self.draw_ink(),
            Notification::PREDELETE => self.give_back_buffers(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::properties::hide_if(property, |name| self.ignores(name));
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl FluidSimulationController {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        self.leave();
        self.membership = Membership::join(Member::Controller(self.to_gd()));
        self.run.parallax = drawn::parallax_above(&self.base());
        self.run.grouped = drawn::ancestors(&self.base()).any(|item| item.is_class("CanvasGroup"));
        self.keep_clock();
        if self.membership.is_some() {
            self.run.lift_brushes();
            if !self.use_deferred_init {
                self.run.start(self.layout(), self.pressure_iterations);
            }
        }
    }

    /// In the editor it keeps nothing while it does not run.
    fn leave(&mut self) {
        (self.run.clock, self.run.parallax) = (None, None);
        if self.membership.take().is_some() && Engine::singleton().is_editor_hint() {
            self.erase();
            self.run.release();
            self.run.clear();
            self.run.awake = false;
        }
    }

    /// Lets go of its buffers and its ink while it is out of the tree.
    pub fn give_back_buffers(&mut self) {
        // Godot reports a material that is freed while an item has it. One that never ran may be on a thread.
        if self.run.simulation().is_some() {
            self.erase();
        }
        self.run.release();
    }

    pub(super) fn changed(&mut self, _property: &str) {
        self.keep_clock();
        self.stir();
    }

    fn keep_clock(&mut self) {
        let wanted = self.ignore_time_scale && self.membership.is_some();
        if wanted != self.run.clock.is_some() {
            self.run.clock = wanted.then(|| UnscaledClock::new(&self.base())).flatten();
        }
    }

    pub(super) fn stir(&self) {
        self.membership.iter().for_each(Membership::stir);
    }
}
