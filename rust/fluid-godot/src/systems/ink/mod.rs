//! The 2D ink as a system: it runs the groups that have something to do, and the captures that they read.

mod atlases;
pub mod brush;
pub mod capture;
pub mod controller;
pub mod effect;
mod group;
pub mod obstacle;
mod pairs;
pub mod pool;
pub mod sensor;
mod turn;
mod world;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use fluid_sim::ink::{LISTED_PROGRAMS, PLAIN_PROGRAMS};
use godot::classes::Engine;
use godot::prelude::*;

use self::capture::GroupNoiseCaptureViewport;
use self::group::{Group, Member, Membership};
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
    passes: RefCell<fluid_sim::ink::Frame>,
    turn: RefCell<Turn>,
    atlases: atlases::Atlases,
    materials: RefCell<controller::SharedMaterials>,
    world: world::World,
    sensing: sensor::Sensing,
    /// The stores of the pools that are in the tree, oldest first.
    pools: RefCell<Vec<pool::Shared>>,
    /// Whose textures each of the `field_materials` has. Copies of a scene share their materials, and take turns.
    feeders: RefCell<HashMap<Rid, InstanceId>>,
    heat_ramps: RefCell<Option<controller::RampAtlas>>,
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
        !self.scheduled.borrow().is_empty() && !Engine::singleton().is_editor_hint()
    }

    fn simulate(&self, frame: &mut Frame) {
        // Scripts may schedule a group meanwhile, so nothing stays borrowed.
        let (mut groups, mut passes, mut turn) =
            (self.scheduled.take(), self.passes.take(), self.turn.take());
        let delta = frame
            .tree
            .get_root()
            .filter(|_| !groups.is_empty())
            .map_or(0.0, |root| root.get_process_delta_time());
        turn.begin(delta, !self.world.is_empty());
        groups.retain(|group| group.run(&mut passes, &mut turn));
        passes.record(&mut frame.recording);
        self.world.end_frame(&self.sensing);
        reads::hand_to(frame);
        run_captures(&mut turn.captures, &frame.reads);
        frame.may_read |= !groups.is_empty();
        if frame.is_held() {
            frame.shown_in.extend(groups.iter().filter_map(|group| group.viewport()));
        }
        groups.append(&mut self.scheduled.borrow_mut());
        drop((self.scheduled.replace(groups), self.passes.replace(passes), self.turn.replace(turn)));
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
        drop((self.scheduled.take(), self.turn.take(), self.passes.take(), self.heat_ramps.take()));
        self.world.shut_down();
        self.atlases.clear();
    }
}

/// The group of the children of `parent`, which is in the tree.
fn group_under(parent: &Gd<Node>) -> Rc<Group> {
    runtime::start(parent);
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
