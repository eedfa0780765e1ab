//! What the controller does when the engine calls.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::FluidSimulationController;
use crate::runtime::clock::UnscaledClock;
use crate::scene::drawn;
use crate::systems::ink::roaming::Listing;
use crate::systems::ink::{KERNELS, Member, Membership};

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
                crate::systems::ink::pool::note_departure(self.base().instance_id());
            }
            Notification::DRAW => self.draw_ink(),
            Notification::CHILD_ORDER_CHANGED => self.membership.iter().for_each(Membership::note_move),
            Notification::PREDELETE => self.give_back_buffers(),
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

impl FluidSimulationController {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        self.leave();
        self.membership = Membership::join(Member::Controller(self.to_gd()), false);
        self.state.parallax = drawn::parallax_above(&self.base());
        self.state.grouped = drawn::ancestors(&self.base()).any(|item| item.is_class("CanvasGroup"));
        self.keep_clock();
        (self.state.viewport, self.state.refused) = (self.base().get_viewport(), None);
        self.display.invalidate();
        if self.membership.is_some() {
            self.state.simulation.lift_brushes();
            self.state.waited |= !self.use_deferred_init;
            KERNELS.warm_up();
            self.list_area();
            self.restore();
            self.start_ahead();
        }
    }

    /// Has it run its `preprocess` unless it holds ink, and what `advance()` has asked for meanwhile.
    pub fn start_ahead(&mut self) {
        let is_empty = self.state.filled_memory().is_none();
        self.fall_behind(if is_empty { self.preprocess } else { 0.0 });
    }

    /// Tells the brushes of other scenes where they can wake it.
    fn list_area(&self) {
        let Some(membership) = &self.membership else { return };
        let area = (!self.auto_fit_to_window && self.state.parallax.is_none()).then(|| self.own_area());
        let (turns, wraps) = (!self.world_space, self.boundary_mode == Self::BOUNDARY_WRAP);
        membership.list(Listing {
            node: self.to_gd().upcast(),
            area,
            turns,
            wraps,
            layers: self.collision_layer,
        });
    }

    /// In the editor it keeps nothing while it does not run.
    fn leave(&mut self) {
        let state = &mut self.state;
        if self.membership.is_some() {
            state.pace.behind = 0.0;
        }
        (state.clock, state.parallax, state.known, state.screen, state.viewport) = Default::default();
        if self.membership.take().is_some() && Engine::singleton().is_editor_hint() {
            self.erase();
            self.state.release();
            self.state.clear();
            (self.state.awake, self.state.waited, self.state.pace) = Default::default();
        }
    }

    /// Lets go of its buffers and its ink while it is out of the tree.
    pub fn give_back_buffers(&mut self) {
        // Godot reports a material that is freed while an item has it. One that never ran may be on a thread.
        if self.display.has_drawn() {
            self.erase();
        }
        self.state.release();
    }

    pub(super) fn changed(&mut self, property: &str) {
        match property {
            "queryable" if !self.queryable => self.state.simulation.forget_summary(None),
            "auto_fit_to_window" | "texture_size" | "sim_area_size" | "centered" | "world_space"
            | "boundary_mode" | "collision_layer" => self.list_area(),
            _ => {}
        }
        self.state.known = None;
        self.keep_clock();
        self.schedule();
    }

    fn keep_clock(&mut self) {
        let wanted = self.ignore_time_scale && self.membership.is_some();
        if wanted != self.state.clock.is_some() {
            self.state.clock = wanted.then(|| UnscaledClock::new(&self.base())).flatten();
        }
    }

    pub(super) fn schedule(&self) {
        self.membership.iter().for_each(Membership::schedule);
    }
}
