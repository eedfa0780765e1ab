//! Starting, driving and ending a bake.

use godot::classes::notify::NodeNotification as Notification;
use godot::classes::{EditorInterface, Engine};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use super::job::Job;
use super::{Fault, FluidBakerNode};
use crate::controller::FluidSimulationController;
use crate::editor::ProgressDialog;

#[godot_api]
impl INode for FluidBakerNode {
    fn on_notification(&mut self, what: Notification) {
        if what == Notification::EXIT_TREE && self.job.is_some() {
            let message = "was cut short, as the baker left the tree. Keep it there until it has finished.";
            self.end(Err(Fault::new(Error::ERR_UNAVAILABLE, message)));
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::properties::hide_if(property, |name| name == "loop_blend" && !self.seamless_loop);
        if property.property_name == "output_path" {
            property.hint_info.hint = PropertyHint::SAVE_FILE;
            property.hint_info.hint_string = "*.png".into();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        FluidSimulationController::missing_beside(&self.base()).iter().map(GString::from).collect()
    }
}

#[godot_api(secondary)]
impl FluidBakerNode {
    /// Starts a bake, which takes one step in each frame and ends with [signal finished]. If it cannot start, it
    /// logs why, returns an error and emits nothing. Existing files are only replaced once both new ones are whole.
    #[func]
    fn bake(&mut self) -> Error {
        let started = match self.job {
            Some(_) => {
                Err(Fault::new(Error::ERR_BUSY, "is already running. Wait for finished, or cancel() it."))
            }
            None => self.prepare(),
        };
        match started {
            Ok(job) => {
                self.job = Some(job);
                // The tree's signal, as a pause or the effect's process mode must not stop a bake.
                self.base().get_tree().connect("process_frame", &self.base().callable("_take_step"));
                Error::OK
            }
            Err(fault) => self.report(fault),
        }
    }

    /// Ends the bake without writing anything.
    #[func]
    fn cancel(&mut self) {
        if self.job.is_some() {
            self.end(Ok(Error::ERR_SKIP));
        }
    }

    /// Whether a bake is running.
    #[func]
    fn is_baking(&self) -> bool {
        self.job.is_some()
    }

    /// The share of the running bake that is done, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f64 {
        self.job.as_ref().map_or(0.0, Job::progress)
    }

    /// Takes no `self`, as the handlers of its signals may do anything, and free it too.
    #[func(gd_self)]
    fn _take_step(mut this: Gd<Self>) {
        let Some(ratio) = this.bind_mut().collect() else { return };
        if ratio > 0.0 {
            this.clone().upcast::<Object>().emit_signal("progressed", vslice![ratio]);
        }
        let next = this.is_instance_valid().then(|| this.bind_mut().proceed()).flatten();
        if let Some((effect, time)) = next {
            this.upcast::<Object>().emit_signal("stepped", vslice![effect, time]);
        }
    }
}

impl FluidBakerNode {
    /// A bake keeps the settings that it started with.
    pub(super) fn changed(&mut self, _property: &str) {}

    /// The button.
    pub(super) fn bake_with_dialog(&mut self) {
        if self.bake() == Error::OK && Engine::singleton().is_editor_hint() {
            self.dialog = ProgressDialog::open("Baking Flipbook", &self.base().callable("cancel"));
        }
    }

    /// Takes the last step's picture, and returns the progress. `None` if there is nothing to go on with.
    fn collect(&mut self) -> Option<f64> {
        match self.job.as_mut()?.collect() {
            Ok(done) => {
                let ratio = self.get_progress();
                self.dialog.iter_mut().for_each(|dialog| dialog.show(ratio));
                done.then_some(ratio)
            }
            Err(fault) => {
                self.end(Err(fault));
                None
            }
        }
    }

    /// Begins the next step and returns the copy and its time, or else writes the files.
    fn proceed(&mut self) -> Option<(Gd<Node>, f64)> {
        let job = self.job.as_mut()?;
        if job.progress() < 1.0 {
            return job.step();
        }
        let result = job.write();
        if result.is_ok() && Engine::singleton().is_editor_hint() {
            EditorInterface::singleton().get_resource_filesystem().iter_mut().for_each(|files| files.scan());
        }
        self.end(result.map(|()| Error::OK));
        None
    }

    fn end(&mut self, result: Result<Error, Fault>) {
        (self.job, self.dialog) = (None, None);
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_take_step"));
        let error = result.unwrap_or_else(|fault| self.report(fault));
        // Deferred, so that a handler may free the baker or start the next bake.
        self.base_mut().call_deferred("emit_signal", vslice!["finished", error.ord()]);
    }

    /// Every attempt gets its answer, so this is not said just once.
    fn report(&self, fault: Fault) -> Error {
        self.complaints.report(&self.base(), "bake()", "failed", fault.message);
        self.complaints.withdraw("bake()", "failed");
        fault.error
    }
}
