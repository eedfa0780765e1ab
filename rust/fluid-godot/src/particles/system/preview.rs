//! Plays the system in the editor. None of this state is a property, so there is nothing to save or to undo.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::VfxParticleSystem3D;

/// The seconds between the end of a burst and its replay.
const REST: f64 = 0.5;

#[derive(Default)]
pub struct Preview {
    /// Whether the system or a node under it is selected.
    pub is_selected: bool,
    is_running: bool,
    /// The seconds until the replay.
    rest: f64,
}

impl VfxParticleSystem3D {
    /// Starts, replays or ends the preview, and shows the gizmos. Returns whether there is a preview.
    pub(super) fn run_preview(&mut self, delta: f64, scenario: Rid) -> bool {
        let selection = EditorInterface::singleton().get_selection();
        let selected = selection.map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let system = self.to_gd().upcast::<Node>();
        self.preview.is_selected =
            selected.iter_shared().any(|node| node == system || system.is_ancestor_of(&node));
        let is_visible = self.base().is_visible_in_tree();
        for mut emitter in self.emitters() {
            let is_picked =
                selected.contains(&system) || selected.contains(&emitter.clone().upcast::<Node>());
            emitter.bind_mut().show_gizmo((is_picked && is_visible).then_some(scenario));
        }

        if !(is_visible && (self.autoplay || self.preview.is_selected)) {
            // One that a tool script plays is left alone.
            if self.preview.is_running {
                self.end_preview();
            }
            return false;
        }
        self.preview.is_running = true;
        self.preview.rest = if self.run.is_playing { REST } else { self.preview.rest - delta };
        if !self.run.is_playing && self.preview.rest <= 0.0 {
            self.begin();
        }
        true
    }

    pub(super) fn restart_preview(&mut self) {
        self.end();
        self.begin();
    }

    pub(super) fn end_preview(&mut self) {
        self.end();
        self.preview = Preview::default();
    }
}
