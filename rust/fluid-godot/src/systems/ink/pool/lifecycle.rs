//! What the pool does when the engine calls.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::warm_up::{self, ShaderWarmUp};
use super::{FluidPool, store};
use crate::base::relay::Relay;
use crate::systems::ink::KERNELS;
use crate::systems::ink::controller::FluidSimulationController;

/// Each change of quality resamples all ink. Of those that a slider or a tween makes, one that comes within so many
/// frames of the last waits until they stop.
const SETTLING_FRAMES: u32 = 15;

#[godot_api]
impl INode for FluidPool {
    fn on_notification(&mut self, what: Notification) {
        let editor = Engine::singleton().is_editor_hint();
        match what {
            Notification::POSTINITIALIZE => self.configure_store(),
            Notification::ENTER_TREE => {
                store::set_serving(&self.store, !editor);
                // A pool that is at full quality leaves that of another alone.
                if self.quality < 1.0 && !editor {
                    crate::runtime::set_quality(self.quality as f32);
                }
                self.base_mut().set_process_internal(editor);
                // A loading screen or a menu may pause the tree, which would stop its own processing.
                let id = self.base().instance_id();
                let tidy = move || Gd::<Self>::from_instance_id(id).bind_mut().tidy();
                self.each_frame =
                    (!editor).then(|| Relay::new(&self.base().get_tree(), "process_frame", tidy));
            }
            Notification::EXIT_TREE => {
                store::set_serving(&self.store, false);
                (self.warm_up, self.each_frame) = (None, None);
                if std::mem::take(&mut self.unsettled) > 0 || self.quality < 1.0 {
                    crate::runtime::set_quality(1.0);
                }
            }
            Notification::READY if !editor && self.pool_enabled => self.start_up(),
            Notification::INTERNAL_PROCESS if editor => self.read_project(),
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
        self.configure_store();
        let is_serving = self.each_frame.is_some();
        if property == "quality" && is_serving && std::mem::replace(&mut self.unsettled, SETTLING_FRAMES) == 0
        {
            crate::runtime::set_quality(self.quality as f32);
        }
    }

    pub(super) fn configure_store(&self) {
        self.store.borrow_mut().configure(self.pool_enabled, (self.max_idle_memory_mib as usize) << 20);
    }

    fn start_up(&mut self) {
        let drawn = Engine::singleton().get_frames_drawn();
        self.warm_up = self.base().get_viewport().map(|viewport| (ShaderWarmUp::new(&viewport), drawn));
        self.stock_listed_scenes();
        self.is_starting = true;
        self.finish_starting();
    }

    fn finish_starting(&mut self) {
        if !(self.is_starting && KERNELS.are_ready()) {
            return;
        }
        self.is_starting = false;
        let (this, store) = (self.to_gd().upcast(), self.store.clone());
        let _reentrant = self.base_mut();
        warm_up::run_tiny_effect(this);
        store.borrow().prepare_sets();
    }

    fn tidy(&mut self) {
        // The count also goes up for a frame that was already drawn when the warm-up began.
        self.warm_up.take_if(|(_, began)| Engine::singleton().get_frames_drawn() > *began + 1);
        self.finish_starting();
        if self.unsettled == 1 {
            crate::runtime::set_quality(self.quality as f32);
        }
        self.unsettled = self.unsettled.saturating_sub(1);
        self.store.borrow_mut().age(self.base().get_process_delta_time());
        let departed = std::mem::take(&mut self.store.borrow_mut().departed);
        let alive = departed.into_iter().flat_map(Gd::<FluidSimulationController>::try_from_instance_id);
        for mut controller in alive.filter(|controller| !controller.is_inside_tree()) {
            controller.bind_mut().give_back_buffers();
        }
        if self.is_awaited && !self.is_warming_up() {
            self.is_awaited = false;
            // A handler may take the pool out of the tree, which frees the relay that has called this.
            self.base_mut().call_deferred("emit_signal", vslice!["warmed_up"]);
        }
    }
}
