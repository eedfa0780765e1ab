//! Smoke and fire in 3D as a system.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use fluid_gpu::Recording;
use fluid_sim::volume::Reading;
use godot::classes::Engine;
use godot::prelude::*;

use super::emitter::Vent;
use super::{FluidVolume3D, FluidVolumeEmitter3D};
use crate::gpu::{self, Kernels, Timing};
use crate::runtime::{self, Frame, Roll, System};
use crate::scene::cameras::Cameras;
use crate::systems::world_3d::{self, FluidSensor3D};

static OWN_KERNELS: Kernels = Kernels::on_device("3D smoke and fire", fluid_sim::volume::PROGRAMS);
pub static KERNELS: [&Kernels; 2] = [&OWN_KERNELS, &world_3d::KERNELS];

#[derive(Default)]
pub struct Volumes {
    pub(super) volumes: Roll,
    pub(super) emitters: Roll,
    pub(super) is_busy: Cell<bool>,
    /// What the volumes have read for the sensors in this frame, and the sensors that had any in the last.
    pub(super) readings: RefCell<Option<Vec<Reading>>>,
    sensing: RefCell<BTreeSet<u64>>,
    /// The emitters whose time is up, with the round that has ended.
    pub(super) ended: RefCell<Vec<(InstanceId, u32)>>,
    /// The volumes that have emptied.
    pub(super) emptied: RefCell<Vec<InstanceId>>,
}

pub fn system() -> std::rc::Rc<Volumes> {
    runtime::system()
}

impl Volumes {
    pub(super) fn vents(&self) -> Vec<Vent> {
        self.emitters.nodes().filter_map(|mut it: Gd<FluidVolumeEmitter3D>| it.bind_mut().vent()).collect()
    }

    fn run_frame(&self, recording: &mut Recording) {
        self.is_busy.set(false);
        self.readings.replace(Some(Vec::new()));
        let (vents, mut cameras) = (self.vents(), Cameras::default());
        let plan = |mut it: Gd<FluidVolume3D>| it.bind_mut().run_frame(recording, &vents, &mut cameras);
        let plans = self.volumes.nodes().filter_map(plan).collect();
        fluid_sim::volume::record(recording, plans);
        vents.iter().for_each(Vent::run_alone);
    }

    /// One that has no reading is in clear air.
    fn tell_sensors(&self, readings: &[Reading]) {
        let sensing: BTreeSet<_> = readings.iter().map(|it| it.key).collect();
        for &key in self.sensing.replace(sensing.clone()).union(&sensing) {
            if let Ok(mut sensor) =
                Gd::<FluidSensor3D>::try_from_instance_id(InstanceId::from_i64(key as i64))
            {
                sensor.bind_mut().breathe(readings.iter().filter(|it| it.key == key));
            }
        }
    }
}

impl System for Volumes {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["FluidVolume3D"], KERNELS.into())
    }

    fn is_busy(&self) -> bool {
        self.is_busy.get() && !Engine::singleton().is_editor_hint()
    }

    fn is_watchful(&self) -> bool {
        !self.emitters.is_empty()
    }

    fn simulate(&self, frame: &mut Frame) {
        self.run_frame(if frame.is_held() { &mut frame.early_recording } else { &mut frame.recording });
    }

    fn announce(&self) {
        let (readings, ended, emptied) = (self.readings.take(), self.ended.take(), self.emptied.take());
        // A scene's connections are live in the editor too, and its properties must not change.
        if Engine::singleton().is_editor_hint() {
            return;
        }
        readings.inspect(|it| self.tell_sensors(it));
        for (id, round) in ended {
            if let Ok(mut emitter) = Gd::<FluidVolumeEmitter3D>::try_from_instance_id(id)
                && emitter.bind_mut().end(round)
            {
                emitter.signals().finished().emit();
            }
        }
        for volume in emptied.into_iter().flat_map(Gd::<FluidVolume3D>::try_from_instance_id) {
            volume.signals().finished().emit();
        }
    }

    fn shut_down(&self) {
        self.volumes.clear();
        self.emitters.clear();
    }
}

/// Runs what `work` records now, outside a frame.
pub fn run_aside(work: impl FnOnce(&mut Recording)) {
    let mut recording = gpu::new_recording();
    work(&mut recording);
    gpu::submit(recording, Timing::AtOnce);
    world_3d::forget_survey();
}

/// Runs one more frame of the editor's preview now.
pub fn run_previewed_frame() {
    run_aside(|recording| system().run_frame(recording));
}
