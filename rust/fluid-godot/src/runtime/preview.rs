//! The editor's live preview. The edited nodes run in place, and ask here what to do in each frame.
//!
//! All of its state is here and none in a property, so there is nothing to save or to undo.

use std::f64::consts::TAU;

use glam::Vec2;
use godot::prelude::*;

use super::{RUNTIME, clock};

/// The seconds in which a moving brush goes once around its figure of eight.
const LAP: f64 = 3.0;
/// How far that figure reaches from its middle, as a share of the area.
const REACH: Vec2 = Vec2::new(0.3, 0.2);

/// What is shown of a controller.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    Ink,
    Velocity,
    Pressure,
    Curl,
    Heat,
}

/// What moves the brushes, besides dragging their nodes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Motion {
    /// Only brushes in the Mouse mode move by themselves.
    #[default]
    Auto,
    All,
    Still,
    Pointer,
}

/// The preview's state in a frame.
#[derive(Clone, Copy, Default)]
pub struct PreviewState {
    pub view: View,
    pub motion: Motion,
    /// The seconds that this frame simulates; 0 in a pause.
    pub delta: f64,
    /// The seconds played.
    pub time: f64,
    /// Whether all of those were the equal steps of the timeline.
    pub is_even: bool,
    /// Counts the replays of what happens once in a game: timed brushes and stamps.
    pub round: u32,
    /// The seconds of this round before this frame.
    pub into_round: f64,
}

impl PreviewState {
    /// Where a moving brush is, from the middle of its figure, in an area of `size`.
    pub fn sway(&self, size: Vec2) -> Vec2 {
        let angle = TAU * self.time / LAP;
        size * REACH * Vec2::new(angle.sin() as f32, (2.0 * angle).sin() as f32)
    }

    pub fn advance(&mut self, delta: f64, round_length: f64) {
        self.into_round += std::mem::replace(&mut self.delta, delta);
        self.time += delta;
        if self.into_round >= round_length {
            self.next_round();
        }
    }

    pub fn restart(&mut self) {
        (self.time, self.delta) = (0.0, 0.0);
        self.next_round();
    }

    fn next_round(&mut self) {
        (self.round, self.into_round) = (self.round.wrapping_add(1), 0.0);
    }
}

/// The root of the previewed scene, and the state.
pub fn current() -> Option<(InstanceId, PreviewState)> {
    RUNTIME.with(|runtime| runtime.previewed.get())
}

/// Starts, changes or ends the preview, and returns the last one.
pub fn replace(preview: Option<(InstanceId, PreviewState)>) -> Option<(InstanceId, PreviewState)> {
    RUNTIME.with(|runtime| runtime.previewed.replace(preview))
}

/// The preview's state, if `node` is being previewed.
pub fn state_for(node: &Node) -> Option<PreviewState> {
    let (scene, preview) = current()?;
    let mut above = std::iter::successors(node.get_node_or_null("."), |node| node.get_parent());
    let inside = above.any(|node| node.instance_id() == scene);
    (inside && clock::step_of(node).is_none()).then_some(preview)
}
