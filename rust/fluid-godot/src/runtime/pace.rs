//! How much time a node simulates in a frame.

use fluid_sim::ink::LONGEST_FRAME;
use godot::classes::Engine;
use godot::prelude::*;

use super::clock::{self, UnscaledClock};

/// How far a node can run ahead at once. More could stall a slow GPU for so long that the system resets it.
pub const SECONDS: std::ops::RangeInclusive<f64> = 0.0..=30.0;
/// The length of each step that it runs ahead by.
pub const CATCH_UP_STEP: f64 = 1.0 / 60.0;
/// Shorter frames are added up, as a step's sums would lose their precision.
const SHORTEST_STEP: f32 = 5e-4;

/// A node's settings of time.
#[derive(Clone, Copy)]
pub struct Timing {
    pub is_active: bool,
    pub ignores_time_scale: bool,
    pub max_fps: i64,
}

#[derive(Default)]
pub struct Pace {
    clock: Option<UnscaledClock>,
    /// The seconds that wait for a step.
    owed: f32,
}

impl Pace {
    /// The seconds that pass in this frame, and those that it simulates. `may_run` is not asked in a preview or a bake.
    pub fn next(&mut self, node: &Node, timing: Timing, may_run: impl FnOnce() -> bool) -> (f32, f32) {
        self.clock =
            self.clock.take().or_else(|| timing.ignores_time_scale.then(|| UnscaledClock::new(node))?);
        self.clock.take_if(|_| !timing.ignores_time_scale);
        let own = self.clock.as_mut().map_or_else(|| node.get_process_delta_time(), UnscaledClock::delta);
        let staged = clock::staged_delta(node);
        if !(timing.is_active && node.can_process() && (staged.is_some() || may_run())) {
            return (0.0, 0.0);
        }
        let delta = (staged.unwrap_or(own) as f32).min(LONGEST_FRAME);
        let scale = if timing.ignores_time_scale { 1.0 } else { Engine::singleton().get_time_scale() as f32 };
        let interval =
            if timing.max_fps > 0 && staged.is_none() { scale / timing.max_fps as f32 } else { 0.0 };
        self.owed += delta;
        let is_due = self.owed >= (interval.min(LONGEST_FRAME) - 0.5 * delta).max(SHORTEST_STEP);
        (delta, if is_due { std::mem::take(&mut self.owed) } else { 0.0 })
    }
}
