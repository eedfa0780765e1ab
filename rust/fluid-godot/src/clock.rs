//! Which nodes run, and for how long in a frame: by the game's time, the preview's or a bake's.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::prelude::*;

use crate::preview;

thread_local! {
    /// The nodes under which time is stepped, each with the seconds that the next frame is to simulate.
    static STEPPED: RefCell<Vec<(InstanceId, f64)>> = const { RefCell::new(Vec::new()) };
}

/// While it lives, the effects under a node only move by its steps.
pub struct Stepper(InstanceId);

impl Stepper {
    pub fn new(node: &Gd<Node>) -> Self {
        let id = node.instance_id();
        STEPPED.with_borrow_mut(|all| all.push((id, 0.0)));
        Self(id)
    }

    /// Has the next frame simulate `seconds`.
    pub fn step(&self, seconds: f64) {
        STEPPED
            .with_borrow_mut(|all| all.iter_mut().filter(|it| it.0 == self.0).for_each(|it| it.1 = seconds));
    }

    /// Whether the last step still waits for a frame, as it does while the window is minimised.
    pub fn is_pending(&self) -> bool {
        STEPPED.with_borrow(|all| all.iter().any(|it| it.0 == self.0 && it.1 > 0.0))
    }
}

impl Drop for Stepper {
    fn drop(&mut self) {
        STEPPED.with_borrow_mut(|all| all.retain(|it| it.0 != self.0));
    }
}

/// Whether any [`Stepper`] lives.
pub fn is_stepping() -> bool {
    STEPPED.with_borrow(|all| !all.is_empty())
}

/// This frame's step, if `node` is under a [`Stepper`].
pub fn step_of(node: &Node) -> Option<f64> {
    STEPPED.with_borrow(|all| {
        all.first()?;
        let mut above = std::iter::successors(node.get_parent(), |node| node.get_parent());
        above.find_map(|node| all.iter().find(|it| it.0 == node.instance_id())).map(|it| it.1)
    })
}

/// Whether `node` takes part in frames. In the editor it only does in a preview or a bake.
pub fn runs(node: &Node) -> bool {
    !Engine::singleton().is_editor_hint() || step_of(node).is_some() || preview::cue(node).is_some()
}

/// The seconds that this frame lasts for `node`, if a bake or the preview decides that.
pub fn staged_delta(node: &Node) -> Option<f64> {
    step_of(node).or_else(|| preview::cue(node).map(|cue| cue.delta))
}

/// Call after a frame was planned.
pub fn end_frame() {
    STEPPED.with_borrow_mut(|all| all.iter_mut().for_each(|it| it.1 = 0.0));
}
