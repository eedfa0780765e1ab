//! The weather in the editor: its warnings and its preset button.

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;

use super::{OVERCAST, VfxWeather};
use crate::base::diagnostics::{find_node, missing_node};
use crate::systems::ink::controller::FluidSimulationController;

impl VfxWeather {
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let path = &self.wind_controller_path;
        if !path.is_empty() && find_node::<FluidSimulationController>(&self.base(), path).is_none() {
            warnings
                .push(format!("wind_controller_path {}", missing_node::<FluidSimulationController>(path)));
        }
        warnings
    }

    pub(super) fn apply_overcast_undoably(&mut self) {
        let history =
            Engine::singleton().is_editor_hint().then(|| EditorInterface::singleton().get_editor_undo_redo());
        let Some(mut history) = history.flatten() else { return self.apply_overcast() };
        let node = self.to_gd();
        // The history calls back into this node.
        let _reentrant = self.base_mut();
        history.create_action_ex("Make the Weather Overcast").custom_context(&node).done();
        for (property, value) in OVERCAST {
            history.add_do_property(&node, property, &value.to_variant());
            history.add_undo_property(&node, property, &node.get(property));
        }
        history.commit_action();
    }
}
