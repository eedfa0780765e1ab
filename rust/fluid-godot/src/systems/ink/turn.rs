//! What the controllers share in a turn: a frame, or one step of catching up.

use fluid_sim::ink::{BrushInput, ForceInput};
use godot::classes::Viewport;
use godot::prelude::*;

use super::capture::GroupNoiseCaptureViewport;
use super::controller::{Event, FluidSimulationController, Memory};
use super::material::Target;
use super::roaming::Visitors;
use super::stain::Wet;

/// From so many small effects on, they move into atlases. Fewer cost little, and an atlas has memory for more.
const CROWD: u32 = 8;

/// It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Turn {
    /// The frame's length in seconds, with the time scale.
    pub delta: f64,
    /// Whether the game has any obstacle or sensor.
    pub has_world: bool,
    pub has_stains: bool,
    /// In a turn that is only for the controllers that are behind, how many such have come before it.
    pub catch_up: Option<u32>,
    /// Whether one is still behind after it.
    pub is_behind: bool,
    pub visitors: Visitors,
    /// The ink that has taken a step, for the stains.
    pub wet: Vec<Wet>,
    /// The input of the controller that is being planned.
    pub brushes: Vec<BrushInput>,
    pub forces: Vec<ForceInput>,
    /// Memory that the frame still reads, to be let go after it.
    pub retired: Vec<Memory>,
    /// The captures to run, and whether an effect needs each.
    pub captures: Vec<(Gd<GroupNoiseCaptureViewport>, bool)>,
    pub events: Vec<(Gd<FluidSimulationController>, Event)>,
    /// The awake effects that could share an atlas: in the last frame, and in this one so far.
    crowd: [u32; 2],
    /// Of the viewport that was last asked for.
    target: Option<(InstanceId, Target)>,
}

impl Turn {
    pub fn begin(&mut self, delta: f64, has_world: bool) {
        (self.delta, self.has_world, self.crowd, self.target) = (delta, has_world, [self.crowd[1], 0], None);
    }

    /// Counts an effect that could share an atlas, and says whether there are enough of those.
    pub fn join_crowd(&mut self) -> bool {
        self.crowd[1] += 1;
        self.crowd[0].max(self.crowd[1]) >= CROWD
    }

    pub fn target_of(&mut self, viewport: &Gd<Viewport>) -> Target {
        let id = viewport.instance_id_unchecked();
        self.target.take_if(|(known, _)| *known != id);
        self.target.get_or_insert_with(|| (id, Target::of(viewport))).1
    }
}
