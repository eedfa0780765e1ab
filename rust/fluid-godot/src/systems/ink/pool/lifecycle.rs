//! What the pool does when the engine calls.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::warm_up::{self, ShaderWarmUp};
use super::{FluidPool, store};
use crate::systems::ink::controller::FluidSimulationController;

#[godot_api]
impl INode for FluidPool {
    fn on_notification(&mut self, what: Notification) {
        let editor = Engine::singleton().is_editor_hint();
        match what {
            Notification::ENTER_TREE => {
                store::set_serving(&self.store, !editor);
                self.base_mut().set_process_internal(true);
            }
            Notification::EXIT_TREE => {
                store::set_serving(&self.store, false);
                self.warm_up = None;
            }
            Notification::READY if !editor && self.pool_enabled => self.start_up(),
            Notification::INTERNAL_PROCESS if editor => self.read_project(),
            Notification::INTERNAL_PROCESS => self.tidy(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.keep_out_of_scene(property);
    }
}

impl FluidPool {
    pub(super) fn changed(&mut self, property: &str) {
        match property {
            "use_project_settings" => {
                self.project_values.clear();
                self.read_project();
            }
            _ => self.write_project(property),
        }
        self.store.borrow_mut().set_enabled(self.pool_enabled);
    }

    fn start_up(&mut self) {
        let drawn = Engine::singleton().get_frames_drawn();
        self.warm_up = self.base().get_viewport().map(|viewport| (ShaderWarmUp::new(&viewport), drawn));
        self.stock_listed_scenes();
        let this = self.to_gd().upcast();
        let _reentrant = self.base_mut();
        warm_up::run_tiny_effect(this);
    }

    fn tidy(&mut self) {
        // The count also goes up for a frame that was already drawn when the warm-up began.
        self.warm_up.take_if(|(_, began)| Engine::singleton().get_frames_drawn() > *began + 1);
        let departed = std::mem::take(&mut self.store.borrow_mut().departed);
        let alive = departed.into_iter().flat_map(Gd::<FluidSimulationController>::try_from_instance_id);
        for mut controller in alive.filter(|controller| !controller.is_inside_tree()) {
            controller.bind_mut().give_back_buffers();
        }
    }
}
