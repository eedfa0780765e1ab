//! `FluidLiquidPreset`: a kind of liquid that is kept in a resource.

use std::cell::RefCell;

use godot::prelude::*;

use super::{Change, add_changes, look, report};
use crate::base::properties::Table;
use crate::systems::liquid::{FluidLiquid2D, FluidLiquid3D};

/// A kind of liquid, such as honey or lava: how it moves and how it looks, in 2D and in 3D.
///
/// Pick one, or save your own, in the Presets menu at the top of a liquid's inspector. Applying it copies its values
/// to the node, and returns the other settings of its Behavior and Look to their defaults.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FluidLiquidPreset {
    /// The settings of a [FluidLiquid2D] that differ from their defaults, by property name.
    #[export]
    liquid_2d_settings: Table,
    /// The same for a [FluidLiquid3D].
    #[export]
    liquid_3d_settings: Table,
    reported: RefCell<String>,
    base: Base<Resource>,
}

#[godot_api]
impl FluidLiquidPreset {
    /// Makes a [FluidLiquid2D] or a [FluidLiquid3D] of this kind. An unknown or bad entry is reported and skipped, and
    /// the rest applies.
    #[func(gd_self)]
    fn apply_to(this: Gd<Self>, liquid: Option<Gd<Node>>) {
        let changes = this.bind().changes(liquid);
        changes.into_iter().for_each(Change::apply);
    }

    /// A new preset with the present settings of `liquid`. Keep it with [method ResourceSaver.save].
    #[func]
    pub(super) fn from_liquid(liquid: Option<Gd<Node>>) -> Gd<Self> {
        let mut preset = Self::new_gd();
        match Self::classes_of(liquid) {
            (Some(flat), _) => preset.bind_mut().liquid_2d_settings = look::settings_of(&flat).into(),
            (_, Some(deep)) => preset.bind_mut().liquid_3d_settings = look::settings_of(&deep).into(),
            _ => preset.bind().report("from_liquid() needs a FluidLiquid2D or a FluidLiquid3D.".into()),
        }
        preset
    }
}

impl FluidLiquidPreset {
    fn classes_of(node: Option<Gd<Node>>) -> (Option<Gd<FluidLiquid2D>>, Option<Gd<FluidLiquid3D>>) {
        (node.clone().and_then(|it| it.try_cast().ok()), node.and_then(|it| it.try_cast().ok()))
    }

    /// What applying it to `node` has to set.
    pub(super) fn changes(&self, node: Option<Gd<Node>>) -> Vec<Change> {
        let mut changes = Vec::new();
        self.report(match Self::classes_of(node) {
            (Some(flat), _) => add_changes(&self.liquid_2d_settings, &[flat], &mut changes).join(" "),
            (_, Some(deep)) => add_changes(&self.liquid_3d_settings, &[deep], &mut changes).join(" "),
            _ => "apply_to() needs a FluidLiquid2D or a FluidLiquid3D.".into(),
        });
        changes
    }

    fn report(&self, faults: String) {
        report(&self.base(), &self.reported, faults);
    }
}
