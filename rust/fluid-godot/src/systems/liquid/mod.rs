//! Liquids as a system. One `Tank` does the work of a 2D or a 3D node.

mod bodies;
mod class;
mod emitter;
mod flat;
mod space;
mod tank;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use fluid_gpu::Recording;
use godot::classes::Engine;
use godot::prelude::*;

use self::emitter::Spout;
pub use self::emitter::{FluidLiquidEmitter2D, FluidLiquidEmitter3D};
pub use self::flat::FluidLiquid2D;
pub use self::space::FluidLiquid3D;
use self::tank::Liquid;
use crate::gpu::{self, Kernels, Timing};
use crate::runtime::{self, Frame, Listed, Roll, System};
use crate::scene::immersion::Wetting;
use crate::systems::ink::guest;
use crate::systems::ink::sensor::FluidSensorNode;
use crate::systems::world_3d::{self, FluidSensor3D};

#[derive(Default)]
pub struct Liquids {
    liquids: Roll,
    emitters: Roll,
    is_busy: Cell<bool>,
    /// What the liquids have read for the sensors in this frame, and the sensors that had any in the last.
    wettings: RefCell<Vec<Wetting>>,
    wet: RefCell<BTreeSet<InstanceId>>,
    /// The emitters whose time is up, with the round that has ended.
    finished: RefCell<Vec<(InstanceId, u32)>>,
    has_simulated: Cell<bool>,
    bodies: RefCell<crate::scene::bodies::Wet>,
}

fn listed(node: &Gd<Node>, roll: impl FnOnce(&Liquids) -> &Roll) -> Option<Listed> {
    roll(&system()).add(node).inspect(|_| system().is_busy.set(true))
}

fn system() -> std::rc::Rc<Liquids> {
    runtime::system()
}

impl Liquids {
    fn spouts(&self) -> Vec<Spout> {
        let spout = |node: Gd<Node>| {
            match_class! { node,
                it @ FluidLiquidEmitter2D => it.bind().spout(),
                it @ FluidLiquidEmitter3D => it.bind().spout(),
                _ => None,
            }
        };
        self.emitters.nodes().filter_map(spout).collect()
    }

    fn run_frame(&self, recording: &mut Recording) {
        self.wettings.borrow_mut().clear();
        self.is_busy.set(false);
        if self.liquids.is_empty() {
            return;
        }
        let spouts = self.spouts();
        for node in self.liquids.nodes::<Node>() {
            match_class! { node,
                mut it @ FluidLiquid2D => it.bind_mut().run_frame(recording, &spouts),
                mut it @ FluidLiquid3D => it.bind_mut().run_frame(recording, &spouts),
            }
        }
    }

    /// Gives every sensor its readings. One that has none is out of all liquid.
    fn tell_sensors(&self) {
        let wettings = self.wettings.take();
        let wet: BTreeSet<_> = wettings.iter().map(|it| it.sensor).collect();
        for id in self.wet.replace(wet.clone()).union(&wet) {
            let Ok(mut sensor) = Gd::<Node>::try_from_instance_id(*id) else { continue };
            let own: Vec<_> = wettings.iter().filter(|it| it.sensor == *id).copied().collect();
            let signals = match_class! { sensor.clone(),
                mut it @ FluidSensorNode => it.bind_mut().immerse(&own),
                mut it @ FluidSensor3D => it.bind_mut().immerse(&own),
                _ => Vec::new(),
            };
            for (signal, liquid) in signals {
                let liquid = Gd::<Node>::try_from_instance_id(liquid).ok();
                if sensor.is_instance_valid() && (liquid.is_some() || signal == "liquid_exited") {
                    sensor.emit_signal(signal, vslice![liquid]);
                }
            }
        }
    }
}

impl System for Liquids {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["FluidLiquid2D"], flat::KERNELS.iter().collect())
    }

    fn is_busy(&self) -> bool {
        self.is_busy.get() && !Engine::singleton().is_editor_hint()
    }

    fn is_watchful(&self) -> bool {
        !self.liquids.is_empty()
    }

    fn begin_tick(&self) {
        let mut wet = BTreeSet::new();
        for node in self.liquids.nodes::<Node>() {
            match_class! { node,
                it @ FluidLiquid2D => bodies::carry(&*it.bind(), &mut wet),
                it @ FluidLiquid3D => bodies::carry(&*it.bind(), &mut wet),
            }
        }
        self.bodies.borrow_mut().replace(wet);
    }

    fn simulate(&self, frame: &mut Frame) {
        self.run_frame(&mut frame.early_recording);
        self.has_simulated.set(true);
    }

    fn announce(&self) {
        let finished = self.finished.take();
        // A scene's connections are live in the editor too, and its properties must not change.
        if self.has_simulated.take() && !Engine::singleton().is_editor_hint() {
            self.tell_sensors();
            finished.into_iter().for_each(|(id, round)| emitter::finish(id, round));
        }
    }

    fn shut_down(&self) {
        self.liquids.clear();
        self.emitters.clear();
    }
}

/// Lets the kernels of 3D liquids be warmed up by their class.
#[derive(Default)]
pub struct SpaceKernels;

impl System for SpaceKernels {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["FluidLiquid3D"], space::KERNELS.into_iter().chain([&super::liquid_renderer::KERNELS]).collect())
    }

    fn shut_down(&self) {}
}

/// Runs what `work` records now, outside a frame.
fn run_aside(work: impl FnOnce(&mut Recording)) {
    let mut recording = gpu::new_recording();
    work(&mut recording);
    gpu::submit(recording, Timing::AtOnce);
    guest::forget_survey();
    world_3d::forget_survey();
}

/// Runs one more frame of the editor's preview now.
pub fn run_previewed_frame() {
    run_aside(|recording| system().run_frame(recording));
}
