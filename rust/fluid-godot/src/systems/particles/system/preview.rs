//! Plays the system in the editor. None of this state is a property, so there is nothing to save or to undo.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::VfxParticleSystem3D;
use super::frame::aabb;
use crate::base::lines_3d::edges;

/// The seconds between the end of a burst and its replay.
const REST: f64 = 0.5;

#[derive(Default)]
pub struct Preview {
    is_running: bool,
    /// The seconds until the replay.
    rest: f64,
}

impl VfxParticleSystem3D {
    /// Starts, replays or ends the preview. Returns whether there is a preview.
    pub(super) fn run_preview(&mut self, delta: f64) -> bool {
        let selection = EditorInterface::singleton().get_selection();
        let selected = selection.map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let system = self.to_gd().upcast::<Node>();
        let is_selected = selected.iter_shared().any(|node| node == system || system.is_ancestor_of(&node));
        let is_visible = self.base().is_visible_in_tree();
        if !(is_visible && (self.autoplay || is_selected)) {
            // One that a tool script plays is left alone.
            if self.preview.is_running {
                self.end_preview();
            }
            return false;
        }
        self.preview.is_running = true;
        self.preview.rest = if self.state.is_playing { REST } else { self.preview.rest - delta };
        if !self.state.is_playing && self.preview.rest <= 0.0 {
            self.begin();
        }
        true
    }

    /// The edges of its bounds in the world, while it plays.
    pub fn outline_of_bounds(&self) -> Vec<[Vector3; 2]> {
        let bounds = self.custom_bounds().or(self.state.bounds).filter(|_| self.state.is_playing);
        bounds.into_iter().map(aabb).flat_map(edges).collect()
    }

    pub(super) fn end_preview(&mut self) {
        self.end();
        self.preview = Preview::default();
    }
}
