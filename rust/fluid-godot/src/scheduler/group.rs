//! The controllers, brushes and effects under one parent, which act on each other.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fluid_core::{BrushInput, ForceInput, Frame};
use godot::classes::Engine;
use godot::prelude::*;

use super::{group_under, with_scheduler};
use crate::brush::FluidBrushNode;
use crate::controller::{Event, FluidSimulationController};
use crate::effect::FluidEffectNode;
use crate::pool::Lease;

/// A node that takes part in an effect.
#[derive(Clone, PartialEq)]
pub enum Member {
    Controller(Gd<FluidSimulationController>),
    Brush(Gd<FluidBrushNode>),
    Effect(Gd<FluidEffectNode>),
}

/// A node's place in its group, from entering the tree to leaving it.
pub struct Membership {
    group: Rc<Group>,
    id: InstanceId,
}

pub struct Group {
    parent: InstanceId,
    /// In the order of the tree, once sorted.
    members: RefCell<Vec<(InstanceId, Member)>>,
    sorted: Cell<bool>,
    /// Whether it is on the scheduler's list.
    stirred: Cell<bool>,
}

/// What a frame collects. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Scratch {
    brushes: Vec<BrushInput>,
    forces: Vec<ForceInput>,
    /// Buffers that the frame still reads, to be let go after it.
    pub retired: Vec<Lease>,
    pub events: Vec<(Gd<FluidSimulationController>, Event)>,
}

impl Member {
    fn node(&self) -> Gd<Node> {
        match self {
            Self::Controller(node) => node.clone().upcast(),
            Self::Brush(node) => node.clone().upcast(),
            Self::Effect(node) => node.clone().upcast(),
        }
    }
}

impl Membership {
    /// Joins the node's siblings. `None` in the editor, where nothing runs.
    pub fn join(member: Member) -> Option<Self> {
        let node = member.node();
        let group = group_under(&node.get_parent().filter(|_| !Engine::singleton().is_editor_hint())?);
        let id = node.instance_id();
        group.members.borrow_mut().push((id, member));
        let membership = Self { group, id };
        membership.reorder();
        Some(membership)
    }

    /// Has the group visited in the next frame.
    pub fn stir(&self) {
        if !self.group.stirred.replace(true) {
            with_scheduler(|scheduler| scheduler.stirred.push(self.group.clone()));
        }
    }

    fn reorder(&self) {
        self.group.sorted.set(false);
        self.stir();
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut members = self.group.members.borrow_mut();
        members.retain(|(id, _)| *id != self.id);
        if members.is_empty() {
            with_scheduler(|scheduler| scheduler.groups.remove(&self.group.parent));
        }
    }
}

impl Group {
    pub(super) fn new(parent: InstanceId) -> Self {
        Self { parent, members: RefCell::default(), sorted: Cell::new(true), stirred: Cell::new(false) }
    }

    /// Plans the group's frame. Returns whether it has more to do in the next.
    pub(super) fn run(&self, frame: &mut Frame, scratch: &mut Scratch) -> bool {
        if !self.sorted.replace(true) {
            self.members.borrow_mut().sort_by_cached_key(|(_, member)| member.node().get_index());
        }
        let mut busy = false;
        let mut elapsed = None;
        self.each(|member| {
            if let Member::Controller(controller) = member {
                let delta = self.run_controller(controller, frame, scratch);
                elapsed = Some(elapsed.unwrap_or(0.0_f32).max(delta));
                busy |= controller.bind().is_busy();
            }
        });
        self.each(|member| {
            if let Member::Brush(brush) = member {
                busy |= brush.bind_mut().end_frame(elapsed);
            }
        });
        self.stirred.set(busy);
        busy
    }

    /// Returns the seconds that the controller simulated.
    fn run_controller(
        &self,
        controller: &mut Gd<FluidSimulationController>,
        frame: &mut Frame,
        scratch: &mut Scratch,
    ) -> f32 {
        let Some(paper) = controller.bind_mut().begin_frame() else { return 0.0 };
        let Scratch { brushes, forces, .. } = scratch;
        brushes.clear();
        forces.clear();
        self.each(|member| {
            if let Member::Brush(brush) = member {
                brush.bind_mut().emit(&paper, brushes);
            }
        });
        let wanted = controller.bind_mut().take_input(&paper, brushes);
        if wanted {
            self.each(|member| {
                if let Member::Effect(effect) = member {
                    effect.bind_mut().exert(&paper, forces);
                }
            });
        }
        let event = controller.bind_mut().plan(
            &paper,
            frame,
            &scratch.brushes,
            &scratch.forces,
            &mut scratch.retired,
        );
        scratch.events.extend(event.map(|event| (controller.clone(), event)));
        paper.delta
    }

    /// Visits the members without holding the list, which a script run meanwhile may change.
    fn each(&self, mut visit: impl FnMut(&mut Member)) {
        let member_at = |index: usize| self.members.borrow().get(index).map(|(_, member)| member.clone());
        (0..).map_while(member_at).for_each(|mut member| visit(&mut member));
    }
}
