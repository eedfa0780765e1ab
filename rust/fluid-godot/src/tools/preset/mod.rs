//! `FluidPreset`: a look that is kept in a resource.

mod liquid;
mod look;
mod menu;
mod volume;

use std::cell::RefCell;

use godot::prelude::*;

use self::look::Look;
use crate::base::properties::Table;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::controller::FluidSimulationController;

/// A look for a [FluidSimulationController] and its brushes: colours, glow, fading, heat and how the fluid moves.
///
/// Pick one, or save your own, in the Presets menu at the top of a controller's inspector. Applying it copies its
/// values to the nodes, and returns the look's other settings to their defaults. Sizes, positions, stamps, a spray's
/// aim, paths, triggers, quality, the lighting model, ambient light and the wind stay as they are.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FluidPreset {
    /// The controller's settings that differ from their defaults, by property name.
    #[export]
    controller_settings: Table,
    /// The brushes' settings that differ from their defaults, by property name.
    #[export]
    brush_settings: Table,
    /// The last message, which a game that applies it on every spawn does not get again.
    reported: RefCell<String>,
    base: Base<Resource>,
}

/// A setting that a preset changes.
struct Change {
    node: Gd<Node>,
    setting: &'static str,
    value: Variant,
}

impl Change {
    fn apply(mut self) {
        self.node.set(self.setting, &self.value);
    }
}

#[godot_api]
impl FluidPreset {
    /// Gives the look to a [FluidSimulationController] and the brushes beside and under it, or to one
    /// [FluidBrushNode] alone. Brushes that lay neither ink nor fuel are left out. An unknown or bad entry is reported and
    /// skipped, and the rest applies.
    #[func(gd_self)]
    fn apply_to(this: Gd<Self>, node: Option<Gd<Node>>) {
        let changes = this.bind().changes(node);
        changes.into_iter().for_each(Change::apply);
    }

    /// A new preset with the present look of `controller`, and of its first brush that emits ink. Keep it
    /// with [method ResourceSaver.save]. Without a controller it holds the default look.
    #[func]
    fn from_controller(controller: Option<Gd<FluidSimulationController>>) -> Gd<Self> {
        let mut preset = Self::new_gd();
        let Some(controller) = controller else {
            preset.bind().report(
                "from_controller()'s controller is null. Give it a FluidSimulationController.".into(),
            );
            return preset;
        };
        preset.bind_mut().controller_settings = look::settings_of(&controller).into();
        if let Some(brush) = brushes_beside(&controller).first() {
            preset.bind_mut().brush_settings = look::settings_of(brush).into();
        }
        preset
    }
}

impl FluidPreset {
    /// What applying it to `node` has to set.
    fn changes(&self, node: Option<Gd<Node>>) -> Vec<Change> {
        let (mut changes, mut faults) = (Vec::new(), Vec::new());
        let controller = node.clone().and_then(|node| node.try_cast::<FluidSimulationController>().ok());
        let brush = node.and_then(|node| node.try_cast::<FluidBrushNode>().ok());
        if controller.is_none() && brush.is_none() {
            faults.push("apply_to() needs a FluidSimulationController or a FluidBrushNode.".into());
        }
        let brushes = controller.as_ref().map_or(Vec::from_iter(brush), brushes_beside);
        faults.extend(add_changes(&self.controller_settings, controller.as_slice(), &mut changes));
        faults.extend(add_changes(&self.brush_settings, &brushes, &mut changes));
        self.report(faults.join(" "));
        changes
    }

    fn report(&self, faults: String) {
        report(&self.base(), &self.reported, faults);
    }
}

/// Logs a preset's faults, unless they are those that it has last `reported`.
fn report(preset: &Resource, reported: &RefCell<String>, faults: String) {
    if reported.replace(faults.clone()) != faults && !faults.is_empty() {
        let name = if preset.get_path().is_empty() { preset.get_name() } else { preset.get_path() };
        godot::global::push_error(vslice![format!("{} \"{name}\": {faults}", preset.get_class())]);
    }
}

/// Returns the faults of `entries`.
fn add_changes<T: Look>(entries: &Table, nodes: &[Gd<T>], changes: &mut Vec<Change>) -> Vec<String> {
    let (values, faults) = look::resolve::<T>(entries);
    for node in nodes.iter().map(|node| node.clone().upcast::<Node>()) {
        for (setting, value) in values.iter().filter(|(setting, value)| node.get(*setting) != *value) {
            changes.push(Change { node: node.clone(), setting, value: look::unshared(value) });
        }
    }
    faults
}

/// The siblings and children that lay ink or fuel. A brush that only stirs has no look.
fn brushes_beside(controller: &Gd<FluidSimulationController>) -> Vec<Gd<FluidBrushNode>> {
    let siblings = controller.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let children = controller.get_children();
    let brushes =
        siblings.iter_shared().chain(children.iter_shared()).flat_map(Gd::try_cast::<FluidBrushNode>);
    let lays =
        |brush: &Gd<FluidBrushNode>| brush.get("emit_dye").booleanize() || brush.get("fuel").booleanize();
    brushes
        .filter(|brush| lays(brush) && FluidSimulationController::beside(brush).contains(controller))
        .collect()
}
