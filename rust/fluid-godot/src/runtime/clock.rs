//! Which nodes run, and for how long in a frame: by the game's time, the preview's or a bake's.

use godot::classes::{Engine, SceneTreeTimer};
use godot::prelude::*;

use super::{RUNTIME, preview};

fn with_steps<R>(work: impl FnOnce(&mut Vec<(InstanceId, f64)>) -> R) -> R {
    RUNTIME.with(|runtime| work(&mut runtime.stepped.borrow_mut()))
}

/// While it lives, the effects under a node only move by its steps.
pub struct Stepper(InstanceId);

impl Stepper {
    pub fn new(node: &Gd<Node>) -> Self {
        let id = node.instance_id();
        with_steps(|all| all.push((id, 0.0)));
        Self(id)
    }

    /// Has the next frame simulate `seconds`.
    pub fn step(&self, seconds: f64) {
        with_steps(|all| all.iter_mut().filter(|it| it.0 == self.0).for_each(|it| it.1 = seconds));
    }

    /// Whether the last step still waits for a frame, as it does while the window is minimised.
    pub fn is_pending(&self) -> bool {
        with_steps(|all| all.iter().any(|it| it.0 == self.0 && it.1 > 0.0))
    }
}

impl Drop for Stepper {
    fn drop(&mut self) {
        with_steps(|all| all.retain(|it| it.0 != self.0));
    }
}

/// Measures frames as they last without `Engine.time_scale`. That is not the wall clock: Movie Maker fixes it.
///
/// Godot tells this length to no script, but takes it off the timers that ignore the time scale.
pub struct UnscaledClock {
    timer: Gd<SceneTreeTimer>,
    wound_in_frame: u64,
}

impl UnscaledClock {
    /// Three years, which a double still counts down to a hundredth of a microsecond.
    const WOUND: f64 = 1e8;

    /// `node` is in the tree.
    pub fn new(node: &Node) -> Option<Self> {
        let timer = node.get_tree().create_timer_ex(Self::WOUND).ignore_time_scale(true).done()?;
        Some(Self { timer, wound_in_frame: Engine::singleton().get_process_frames() })
    }

    /// The mean length of the frames since the last call. It is 0 until Godot has next run its timers.
    pub fn delta(&mut self) -> f64 {
        let frame = Engine::singleton().get_process_frames();
        let frames = frame - std::mem::replace(&mut self.wound_in_frame, frame);
        let passed = Self::WOUND - self.timer.get_time_left();
        self.timer.set_time_left(Self::WOUND);
        passed / frames.max(1) as f64
    }
}

impl Drop for UnscaledClock {
    fn drop(&mut self) {
        // The tree holds a timer until it runs out.
        self.timer.set_time_left(0.0);
    }
}

/// Whether any [`Stepper`] lives.
pub fn is_stepping() -> bool {
    with_steps(|all| !all.is_empty())
}

/// This frame's step, if `node` is under a [`Stepper`].
pub fn step_of(node: &Node) -> Option<f64> {
    with_steps(|all| {
        all.first()?;
        let mut above = std::iter::successors(node.get_parent(), |node| node.get_parent());
        above.find_map(|node| all.iter().find(|it| it.0 == node.instance_id())).map(|it| it.1)
    })
}

/// Whether `node` takes part in frames. In the editor it only does in a preview or a bake.
pub fn runs(node: &Node) -> bool {
    !Engine::singleton().is_editor_hint() || step_of(node).is_some() || preview::state_for(node).is_some()
}

/// The seconds that this frame lasts for `node`, if a bake or the preview decides that.
pub fn staged_delta(node: &Node) -> Option<f64> {
    step_of(node).or_else(|| preview::state_for(node).map(|preview| preview.delta))
}

/// Call after a frame was planned.
pub fn end_frame() {
    with_steps(|all| all.iter_mut().for_each(|it| it.1 = 0.0));
}
