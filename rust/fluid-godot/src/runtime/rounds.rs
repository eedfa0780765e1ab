//! The starts and ends of an emitter that has `emitting` and a `duration`.

use godot::prelude::*;

use super::preview;

/// What the emitter keeps.
#[derive(Default)]
pub struct Rounds {
    count: u32,
    has_stopped: bool,
}

/// What one fluid remembers of an emitter. Each has its own time.
#[derive(Default)]
pub struct Progress {
    round: u32,
    elapsed: f32,
}

impl Rounds {
    /// The editor's preview repeats what has an end.
    pub fn current(&self, node: &Node, duration: f64) -> u32 {
        let repeats = preview::state_for(node).filter(|_| duration > 0.0);
        self.count.wrapping_add(repeats.map_or(0, |preview| preview.round))
    }

    /// Call after a property has changed. A new round begins if it had stopped, or `restarts`.
    pub fn update(&mut self, emitting: bool, restarts: bool) {
        let has_stopped = std::mem::replace(&mut self.has_stopped, !emitting);
        self.count = self.count.wrapping_add((has_stopped || restarts).into());
    }

    /// Turns `emitting` off, unless it has started again since `round`. Returns whether it did.
    pub fn end(&mut self, emitting: &mut bool, round: u32) -> bool {
        let ends = *emitting && self.count == round;
        (*emitting, self.has_stopped) = (*emitting && !ends, self.has_stopped || ends);
        ends
    }
}

impl Progress {
    /// Starts again if `round` is a new one, and returns whether it is.
    pub fn enter(&mut self, round: u32) -> bool {
        let is_new = std::mem::replace(&mut self.round, round) != round;
        self.elapsed *= f32::from(!is_new);
        is_new
    }

    /// Lets `delta` seconds pass, and returns those that were left before. A `duration` of 0 has no end.
    pub fn advance(&mut self, duration: f32, delta: f32) -> f32 {
        let left = if duration > 0.0 { duration - self.elapsed } else { f32::INFINITY };
        self.elapsed += delta;
        left
    }
}
