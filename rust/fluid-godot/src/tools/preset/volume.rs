//! `FluidVolumePreset`: an effect of smoke or fire that is kept in a resource.

use std::cell::RefCell;

use godot::prelude::*;

use super::{Change, add_changes, look, report};
use crate::base::properties::Table;
use crate::systems::volume::{FluidVolume3D, FluidVolumeEmitter3D};

/// An effect for a [FluidVolume3D] and its emitters, such as a campfire or steam.
///
/// Pick one, or save your own, in the Presets menu at the top of a volume's inspector. Applying it sets the size of the
/// box, the Air but for the wind, the Combustion and the Look, and each emitter's radius, duration, reach and Emission.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FluidVolumePreset {
    /// The volume's settings that differ from their defaults, by property name.
    #[export]
    volume_settings: Table,
    /// The same for its emitters.
    #[export]
    emitter_settings: Table,
    reported: RefCell<String>,
    base: Base<Resource>,
}

#[godot_api]
impl FluidVolumePreset {
    /// Gives the effect to a [FluidVolume3D] and to the emitters that are its children, or else its siblings. An unknown
    /// or bad entry is reported and skipped, and the rest applies.
    #[func(gd_self)]
    fn apply_to(this: Gd<Self>, volume: Option<Gd<Node>>) {
        let changes = this.bind().changes(volume);
        changes.into_iter().for_each(Change::apply);
    }

    /// A new preset with the present settings of `volume` and of its first emitter. Keep it with
    /// [method ResourceSaver.save].
    #[func]
    pub(super) fn from_volume(volume: Option<Gd<Node>>) -> Gd<Self> {
        let mut preset = Self::new_gd();
        let Some(volume) = volume.and_then(|it| it.try_cast::<FluidVolume3D>().ok()) else {
            preset.bind().report("from_volume() needs a FluidVolume3D.".into());
            return preset;
        };
        preset.bind_mut().volume_settings = look::settings_of(&volume).into();
        if let Some(emitter) = emitters_of(&volume).first() {
            preset.bind_mut().emitter_settings = look::settings_of(emitter).into();
        }
        preset
    }
}

fn emitters_of(volume: &Gd<FluidVolume3D>) -> Vec<Gd<FluidVolumeEmitter3D>> {
    let under = |parent: Gd<Node>| Vec::from_iter(parent.get_children().iter_shared().flat_map(Gd::try_cast));
    let mut families = [Some(volume.clone().upcast()), volume.get_parent()].into_iter().flatten().map(under);
    families.find(|it| !it.is_empty()).unwrap_or_default()
}

impl FluidVolumePreset {
    /// What applying it to `node` has to set.
    pub(super) fn changes(&self, node: Option<Gd<Node>>) -> Vec<Change> {
        let mut changes = Vec::new();
        self.report(match node.and_then(|it| it.try_cast::<FluidVolume3D>().ok()) {
            Some(volume) => {
                let emitters = add_changes(&self.emitter_settings, &emitters_of(&volume), &mut changes);
                [add_changes(&self.volume_settings, &[volume], &mut changes), emitters].concat().join(" ")
            }
            None => "apply_to() needs a FluidVolume3D.".into(),
        });
        changes
    }

    fn report(&self, faults: String) {
        report(&self.base(), &self.reported, faults);
    }
}
