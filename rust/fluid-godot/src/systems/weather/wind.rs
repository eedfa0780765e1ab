//! Blows the weather's wind into controllers.

use std::collections::HashMap;

use godot::classes::Engine;
use godot::prelude::*;

use super::VfxWeather;
use super::overrides::{Override, Request, strongest};
use crate::systems::ink::controller::FluidSimulationController;

/// The controllers that a node blows on.
pub type Blown = HashMap<InstanceId, Request<Wind>>;

/// An override of a controller's `wind`.
pub struct Wind {
    controller: Gd<Node>,
    /// The controller's own wind, and the one that it was given instead.
    replaced: Option<(Variant, Variant)>,
}

impl Override for Wind {
    type Target = Node;
    type Value = Vector2;

    fn new(controller: Gd<Node>) -> Self {
        Self { controller, replaced: None }
    }
}

impl Wind {
    fn blow(&mut self, wind: Vector2) {
        let (found, wind) = (self.controller.get("wind"), wind.to_variant());
        if found != wind {
            self.controller.set("wind", &wind);
        }
        // A wind that the game has set meanwhile is the one to give back.
        let own = self.replaced.take().filter(|(_, given)| *given == found).map_or(found, |(own, _)| own);
        self.replaced = Some((own, wind));
    }
}

impl Drop for Wind {
    fn drop(&mut self) {
        if let Some((own, given)) = &self.replaced
            && self.controller.is_instance_valid()
            && self.controller.get("wind") == *given
        {
            self.controller.set("wind", own);
        }
    }
}

impl VfxWeather {
    /// Never in the editor, which would save the controller's changed `wind`.
    pub(super) fn blows(&self) -> bool {
        let has_targets = !self.wind_controller_path.is_empty() || !self.wind_group.is_empty();
        has_targets && self.is_on() && !Engine::singleton().is_editor_hint()
    }

    pub(super) fn blow(&mut self) {
        if !self.blows() {
            return;
        }
        let (node, wind) = (self.base().instance_id(), self.get_wind());
        // Those that are no longer targets are let go of at the end.
        let (mut before, mut blown) = (std::mem::take(&mut self.blown), Blown::new());
        let controllers = self.controllers();
        {
            // A controller's script may watch its `wind`.
            let _reentrant = self.base_mut();
            for controller in controllers.into_iter().filter(Gd::is_instance_valid) {
                let id = controller.instance_id();
                let kept = || before.remove(&id).unwrap_or_else(|| Request::new(node, &controller.upcast()));
                blown.entry(id).or_insert_with(kept).set(wind, |applied, winds| {
                    applied.blow(Vector2::RIGHT * strongest(winds.map(|wind| wind.x)));
                });
            }
            drop(before);
        }
        self.blown = blown;
        self.calm_if_off();
    }

    /// Gives the controllers their own wind back, unless it still blows.
    pub(super) fn calm_if_off(&mut self) {
        if !self.blown.is_empty() && !self.blows() {
            let blown = std::mem::take(&mut self.blown);
            crate::base::properties::let_go(self, blown);
        }
    }

    fn controllers(&self) -> Vec<Gd<FluidSimulationController>> {
        let mut found = Vec::new();
        if !self.wind_controller_path.is_empty() {
            let path = &self.wind_controller_path;
            found.extend(self.diagnostics.find(&self.base(), "wind_controller_path", path));
        }
        if !self.wind_group.is_empty() {
            let members = self.base().get_tree().get_nodes_in_group(&self.wind_group);
            found.extend(members.iter_shared().flat_map(Gd::try_cast));
        }
        found
    }
}
