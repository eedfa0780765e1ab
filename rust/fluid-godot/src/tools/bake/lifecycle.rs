//! Starting, driving and ending a bake.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification as Notification;
use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, Engine};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use super::job::Job;
use super::progress::ProgressDialog;
use super::{Fault, FluidBakerNode};
use crate::base::diagnostics::{path_in_scene, warn};
use crate::base::properties::let_go;

#[godot_api]
impl INode for FluidBakerNode {
    fn on_notification(&mut self, what: Notification) {
        if what == Notification::EXIT_TREE && self.job.is_some() {
            // Whether Godot is quitting only shows once the baker is out of the tree.
            let tree = self.base().get_tree();
            let explain =
                self.base().callable("_explain_exit").bind(vslice![path_in_scene(&self.base()), tree]);
            self.base_mut().connect_flags("tree_exited", &explain, ConnectFlags::ONE_SHOT);
            self.end(Ok(Error::ERR_UNAVAILABLE));
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| match name {
            "loop_blend" => !self.seamless_loop,
            "camera_path" | "motion_vectors" | "six_way_lighting" => !self.has_volumes(),
            _ => false,
        });
        if property.property_name == "output_path" {
            property.hint_info.hint = PropertyHint::SAVE_FILE;
            property.hint_info.hint_string = "*.png".into();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_flats =
            self.base().get_parent().is_some_and(|it| !super::canvas::fluids_under(&it).is_empty());
        let warning = if self.has_volumes() {
            self.camera().err().map(|fault| format!("It {}", fault.message))
        } else {
            let alone = "This node needs a sibling FluidSimulationController, FluidLiquid2D or FluidVolume3D. Add one, or move this node next to one.";
            (!has_flats).then(|| alone.into())
        };
        warning.iter().map(GString::from).collect()
    }
}

#[godot_api(secondary)]
impl FluidBakerNode {
    /// Starts a bake, which takes one step in each frame and ends with [signal finished]. If it cannot start, it
    /// logs why, returns an error and emits nothing. Existing files are only replaced once all new ones are whole.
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
                (self.job, self.progress) = (Some(Rc::new(RefCell::new(job))), 0.0);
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
        self.progress
    }

    /// Takes no `self`, as the handlers of its signals and of the copy's may do anything, and free it too.
    #[func(gd_self)]
    fn _take_step(this: Gd<Self>) {
        let Some(job) = this.bind().job.clone() else { return };
        if let Some(result) = take_step(&this, &job)
            && let Some(mut this) = running(&this, &job)
        {
            this.bind_mut().end(result);
        }
    }

    #[func]
    fn _explain_exit(&self, path: GString, tree: Gd<SceneTree>) {
        let cut_short = format!("FluidBakerNode \"{path}\": bake() was cut short");
        if tree.get_root().is_some_and(|root| root.is_inside_tree()) {
            let cause = "as the baker left the tree. Keep it there until it has finished.";
            godot::global::push_error(vslice![format!("{cut_short}, {cause}")]);
        } else {
            warn(format!("{cut_short}, as Godot quit. Nothing was written."));
        }
    }
}

/// The baker, unless a script has freed it or ended `job`.
fn running(baker: &Gd<FluidBakerNode>, job: &Rc<RefCell<Job>>) -> Option<Gd<FluidBakerNode>> {
    let runs = baker.is_instance_valid() && baker.bind().job.as_ref().is_some_and(|own| Rc::ptr_eq(own, job));
    runs.then(|| baker.clone())
}

/// Keeps the last step's picture, and then begins the next step or writes the files. Returns how the bake ends, if
/// it does.
fn take_step(baker: &Gd<FluidBakerNode>, job: &Rc<RefCell<Job>>) -> Option<Result<Error, Fault>> {
    let collected = job.borrow_mut().collect();
    match collected {
        Ok(has_run) => has_run.then_some(())?,
        Err(fault) => return Some(Err(fault)),
    }
    let ratio = job.borrow().progress();
    running(baker, job)?.bind_mut().show_progress(ratio);
    if ratio > 0.0 {
        running(baker, job)?.signals().progressed().emit(ratio);
    }
    running(baker, job)?;
    if ratio < 1.0 {
        let (effect, time) = job.borrow_mut().step()?;
        running(baker, job)?.signals().stepped().emit(&effect, time);
        return None;
    }
    let written = job.borrow().write();
    if written.is_ok() && Engine::singleton().is_editor_hint() {
        EditorInterface::singleton().get_resource_filesystem().iter_mut().for_each(|files| files.scan());
    }
    Some(written.map(|()| Error::OK))
}

impl FluidBakerNode {
    fn has_volumes(&self) -> bool {
        self.base().get_parent().is_some_and(|it| !super::volumes::volumes_under(&it).is_empty())
    }

    /// A bake keeps the settings that it started with.
    pub(super) fn changed(&mut self, _property: &str) {}

    /// The button.
    pub(super) fn bake_with_dialog(&mut self) {
        if self.bake() == Error::OK && Engine::singleton().is_editor_hint() {
            let cancel = self.base().callable("cancel");
            let dialog = {
                // The dialog takes the focus, of which every node is notified.
                let _reentrant = self.base_mut();
                ProgressDialog::open("Baking Flipbook", &cancel)
            };
            // A tool script may have cancelled the bake meanwhile.
            match self.job {
                Some(_) => self.dialog = dialog,
                None => let_go(self, dialog),
            }
        }
    }

    fn show_progress(&mut self, ratio: f64) {
        self.progress = ratio;
        self.dialog.iter_mut().for_each(|dialog| dialog.show(ratio));
    }

    fn end(&mut self, result: Result<Error, Fault>) {
        let ended = (self.job.take(), self.dialog.take());
        self.progress = 0.0;
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_take_step"));
        let error = result.unwrap_or_else(|fault| self.report(fault));
        // Deferred, so that a handler may free the baker or start the next bake.
        self.base_mut().call_deferred("emit_signal", vslice!["finished", error.ord()]);
        // Closing the dialog gives the focus back, of which every node is notified.
        let_go(self, ended);
    }

    /// Every attempt gets its answer, so this is not said just once.
    fn report(&self, fault: Fault) -> Error {
        self.diagnostics.report(&self.base(), "bake()", "failed", fault.message);
        self.diagnostics.withdraw("bake()", "failed");
        fault.error
    }
}
