//! The 2D ink as a system: it runs the groups that have something to do, and the captures that they read.

mod atlases;
pub mod brush;
pub mod capture;
pub mod controller;
pub mod effect;
mod group;
pub mod guest;
pub mod material;
mod membership;
pub mod obstacle;
mod pairs;
pub mod pool;
mod roaming;
pub mod sensor;
pub mod stain;
mod turn;
mod world;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::{Rc, Weak};

use fluid_gpu::Recording;
use fluid_sim::ink::{LISTED_PROGRAMS, PLAIN_PROGRAMS};
use godot::classes::Engine;
use godot::prelude::*;

use self::capture::GroupNoiseCaptureViewport;
use self::group::Group;
use self::membership::{Member, Membership, Tie};
use self::turn::Turn;
use crate::gpu::{self, Kernels, Timing};
use crate::runtime::{self, Frame, ReadViewport, System};
use crate::scene::reads;

pub static KERNELS: Kernels = Kernels::anywhere("2D effects", PLAIN_PROGRAMS);
static LISTED_KERNELS: Kernels = Kernels::anywhere("2D effects in batches", LISTED_PROGRAMS);

/// Whether effects can move into atlases and skip tiles yet.
fn can_list() -> bool {
    LISTED_KERNELS.fit() && LISTED_KERNELS.are_ready()
}

#[derive(Default)]
pub struct Ink {
    /// By the parent that the members share.
    groups: RefCell<HashMap<InstanceId, Weak<Group>>>,
    /// The groups that have something to do. A sleeping effect is not visited at all.
    scheduled: RefCell<Vec<Rc<Group>>>,
    /// Those with a controller that has time to make up for.
    behind: RefCell<Vec<Rc<Group>>>,
    is_in_turn: Cell<bool>,
    roaming: roaming::Roaming,
    /// Every effect that runs, for liquids.
    effects: RefCell<BTreeSet<InstanceId>>,
    stains: stain::Stains,
    passes: RefCell<fluid_sim::ink::Frame>,
    turn: RefCell<Turn>,
    atlases: atlases::Atlases,
    materials: RefCell<material::SharedMaterials>,
    world: world::World,
    sensing: sensor::Sensing,
    /// The stores of the pools that are in the tree, oldest first.
    pools: RefCell<Vec<pool::Shared>>,
    /// Whose textures each of the `field_materials` has. Copies of a scene share their materials, and take turns.
    feeders: RefCell<HashMap<Rid, InstanceId>>,
    heat_ramps: RefCell<Option<material::ramps::RampAtlas>>,
    copies_home: RefCell<Weak<capture::CopiesHome>>,
}

fn ink() -> Rc<Ink> {
    runtime::system()
}

impl System for Ink {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (
            &["FluidSimulationController"],
            [&KERNELS].into_iter().chain(LISTED_KERNELS.fit().then_some(&LISTED_KERNELS)).collect(),
        )
    }

    fn is_busy(&self) -> bool {
        // The editor's preview asks for its own frames.
        (!self.scheduled.borrow().is_empty() || self.roaming.is_scheduled() || self.stains.are_busy())
            && !Engine::singleton().is_editor_hint()
    }

    fn simulate(&self, frame: &mut Frame) {
        self.catch_up(false);
        let root = self.is_busy().then(|| frame.tree.get_root()).flatten();
        self.run_scheduled(&mut frame.recording, root.map_or(0.0, |root| root.get_process_delta_time()));
        reads::hand_to(frame);
        let mut captures = std::mem::take(&mut self.turn.borrow_mut().captures);
        run_captures(&mut captures, &frame.reads);
        let groups = self.scheduled.borrow();
        frame.may_read |= !groups.is_empty();
        if frame.is_held() {
            frame.shown_in.extend(groups.iter().filter_map(|group| group.viewport()));
        }
    }

    fn release(&self) {
        let retired = std::mem::take(&mut self.turn.borrow_mut().retired);
        drop(retired);
        self.atlases.free_idle();
    }

    fn announce(&self) {
        self.sensing.announce();
        let events = std::mem::take(&mut self.turn.borrow_mut().events);
        // A scene's connections are live in the editor too, and may lead to `queue_free`.
        if !events.is_empty() && !Engine::singleton().is_editor_hint() {
            events.into_iter().for_each(|(controller, event)| event.announce(controller));
        }
    }

    fn shut_down(&self) {
        drop((
            self.scheduled.take(),
            self.behind.take(),
            self.turn.take(),
            self.passes.take(),
            self.heat_ramps.take(),
        ));
        self.world.shut_down();
        self.roaming.shut_down();
        self.stains.shut_down();
        self.atlases.clear();
    }
}

impl Ink {
    /// Runs `work` as one turn of `delta` seconds. Scripts may call any node meanwhile, so nothing stays borrowed.
    fn take_turn(
        &self,
        recording: &mut Recording,
        (delta, catch_up): (f64, Option<u32>),
        work: impl FnOnce(&mut fluid_sim::ink::Frame, &mut Turn),
    ) {
        self.is_in_turn.set(true);
        let (mut passes, mut turn) = (self.passes.take(), self.turn.take());
        turn.begin(delta, !self.world.is_empty());
        (turn.has_stains, turn.catch_up) = (!self.stains.is_empty(), catch_up);
        turn.visitors = self.roaming.gather(catch_up.is_some());
        work(&mut passes, &mut turn);
        passes.record(recording);
        self.stains.run(recording, &turn.wet, catch_up.is_none().then_some(delta));
        turn.wet.clear();
        let visitors = std::mem::take(&mut turn.visitors);
        if catch_up.is_none() {
            self.roaming.end_frame(visitors, delta);
            self.world.end_frame(&self.sensing);
        }
        drop((self.passes.replace(passes), self.turn.replace(turn)));
        self.is_in_turn.set(false);
    }

    /// Runs the groups that have something to do.
    fn run_scheduled(&self, recording: &mut Recording, delta: f64) {
        self.take_turn(recording, (delta, None), |passes, turn| {
            let mut groups = self.scheduled.take();
            groups.retain(|group| group.run(passes, turn));
            groups.append(&mut self.scheduled.borrow_mut());
            self.scheduled.replace(groups);
        });
    }

    /// Runs the controllers that are behind, side by side, so that small ones still share their dispatches. Unless it
    /// `is_urgent`, that waits for the kernels.
    fn catch_up(&self, is_urgent: bool) {
        let is_able = || is_urgent || runtime::clock::is_stepping() || KERNELS.are_ready();
        if self.behind.borrow().is_empty() || self.is_in_turn.get() || !is_able() {
            return;
        }
        let mut groups = self.behind.take();
        groups.iter().for_each(|group| group.is_behind.set(false));
        for number in 0.. {
            let mut recording = gpu::new_recording();
            self.take_turn(&mut recording, (0.0, Some(number)), |passes, turn| {
                groups.retain(|group| group.run(passes, turn) & std::mem::take(&mut turn.is_behind))
            });
            gpu::submit(recording, Timing::InOrder);
            if groups.is_empty() {
                reads::forget();
                return self.world.forget_survey();
            }
        }
    }
}

/// Runs one more frame of the editor's preview now.
pub fn run_previewed_frame() {
    let (ink, mut recording) = (ink(), gpu::new_recording());
    ink.catch_up(true);
    ink.run_scheduled(&mut recording, 0.0);
    ink.turn.borrow_mut().captures.clear();
    reads::forget();
    gpu::submit(recording, Timing::InOrder);
}

/// The group of the children of `parent`, which is in the tree.
fn group_under(parent: &Gd<Node>) -> Rc<Group> {
    let ink = ink();
    let mut groups = ink.groups.borrow_mut();
    let slot = groups.entry(parent.instance_id()).or_default();
    slot.upgrade().unwrap_or_else(|| {
        let group = Rc::new(Group::new(parent.instance_id()));
        *slot = Rc::downgrade(&group);
        group
    })
}

/// Runs one frame of the children of `parent` now, outside the game's frames and without their signals.
pub fn run_aside(parent: &Gd<Node>) {
    let (mut passes, mut recording) = (ink().passes.take(), gpu::new_recording());
    group_under(parent).run(&mut passes, &mut Turn::default());
    passes.record(&mut recording);
    ink().passes.replace(passes);
    gpu::submit(recording, Timing::InOrder);
}

/// Runs the captures whose groups ran, and those that anything reads.
fn run_captures(captures: &mut Vec<(Gd<GroupNoiseCaptureViewport>, bool)>, reads: &[ReadViewport]) {
    for read in reads {
        if let ReadViewport::Node(viewport) = read
            && let Some(read) = GroupNoiseCaptureViewport::of_layer(viewport)
        {
            captures.retain(|(capture, _)| *capture != read);
            captures.push((read, true));
        }
    }
    // One capture may run a script that frees or removes the next.
    let present =
        captures.drain(..).filter(|(capture, _)| capture.is_instance_valid() && capture.is_inside_tree());
    present.for_each(|(mut capture, needed)| capture.bind_mut().run_frame(needed));
}
