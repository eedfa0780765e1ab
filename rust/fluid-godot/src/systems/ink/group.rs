//! The controllers, brushes and effects under one parent, which act on each other.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fluid_sim::ink::{BrushInput, Contact, ForceInput, Frame};
use godot::classes::Viewport;
use godot::prelude::*;

use super::{group_under, ink};
use crate::scene::reads;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::capture::GroupNoiseCaptureViewport;
use crate::systems::ink::controller::{Event, FluidSimulationController};
use crate::systems::ink::effect::FluidEffectNode;
use crate::systems::ink::pool::Lease;

/// A node that takes part in an effect.
#[derive(Clone, PartialEq)]
pub enum Member {
    Controller(Gd<FluidSimulationController>),
    Brush(Gd<FluidBrushNode>),
    Effect(Gd<FluidEffectNode>),
    Capture(Gd<GroupNoiseCaptureViewport>),
}

/// A node's place in its group, from entering the tree to leaving it.
pub struct Membership {
    group: Rc<Group>,
    id: InstanceId,
}

pub struct Group {
    parent: InstanceId,
    /// In the order of the tree, as of the last frame.
    members: RefCell<Vec<(InstanceId, Member)>>,
    /// Whether it is among those that the next frame visits.
    scheduled: Cell<bool>,
}

/// What a frame collects. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Scratch {
    brushes: Vec<BrushInput>,
    forces: Vec<ForceInput>,
    /// Buffers that the frame still reads, to be let go after it.
    pub retired: Vec<Lease>,
    /// The captures to run, and whether an effect needs each.
    pub captures: Vec<(Gd<GroupNoiseCaptureViewport>, bool)>,
    pub events: Vec<(Gd<FluidSimulationController>, Event)>,
}

impl Member {
    fn node(&self) -> Gd<Node> {
        match self {
            Self::Controller(node) => node.clone().upcast(),
            Self::Brush(node) => node.clone().upcast(),
            Self::Effect(node) => node.clone().upcast(),
            Self::Capture(node) => node.clone().upcast(),
        }
    }
}

impl Membership {
    /// Joins the node's siblings. `None` in the editor, but for a preview or a bake.
    pub fn join(member: Member) -> Option<Self> {
        let node = member.node();
        let group = group_under(&node.get_parent().filter(|_| crate::runtime::clock::runs(&node))?);
        let id = node.instance_id();
        group.members.borrow_mut().push((id, member));
        let membership = Self { group, id };
        membership.schedule();
        Some(membership)
    }

    /// Has the group visited in the next frame.
    pub fn schedule(&self) {
        if !self.group.scheduled.replace(true) {
            ink().scheduled.borrow_mut().push(self.group.clone());
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut members = self.group.members.borrow_mut();
        members.retain(|(id, _)| *id != self.id);
        if members.is_empty() {
            ink().groups.borrow_mut().remove(&self.group.parent);
        }
    }
}

impl Group {
    pub(super) fn new(parent: InstanceId) -> Self {
        Self { parent, members: RefCell::default(), scheduled: Cell::new(false) }
    }

    /// Plans the group's frame. Returns whether it has more to do in the next.
    pub(super) fn run(&self, frame: &mut Frame, scratch: &mut Scratch) -> bool {
        self.sort();
        let mut busy = false;
        let mut elapsed = None;
        self.each(|member| {
            if let Member::Controller(controller) = member {
                let delta = self.run_controller(controller, frame, scratch);
                elapsed = Some(elapsed.unwrap_or(0.0_f32).max(delta));
                busy |= controller.bind().is_busy();
            }
        });
        // A capture without a controller has no effect that could sleep.
        let needed = busy || elapsed.is_none();
        self.each(|member| match member {
            Member::Brush(brush) => busy |= brush.bind_mut().end_frame(elapsed),
            Member::Capture(capture) => scratch.captures.push((capture.clone(), needed)),
            _ => {}
        });
        self.scheduled.set(busy);
        busy
    }

    /// Godot does not tell a node that it was moved among its siblings.
    fn sort(&self) {
        let mut members = self.members.borrow_mut();
        let index = |(_, member): &(InstanceId, Member)| member.node().get_index();
        // A controller and one brush need no order.
        if members.len() > 2 && !members.iter().map(index).is_sorted() {
            members.sort_by_cached_key(index);
        }
    }

    /// The viewport that its ink is drawn in.
    pub(super) fn viewport(&self) -> Option<Gd<Viewport>> {
        let members = self.members.borrow();
        members.iter().find(|(_, member)| matches!(member, Member::Controller(_)))?.1.node().get_viewport()
    }

    /// Returns the seconds that the controller simulated.
    fn run_controller(
        &self,
        controller: &mut Gd<FluidSimulationController>,
        frame: &mut Frame,
        scratch: &mut Scratch,
    ) -> f32 {
        let Some(domain) = controller.bind_mut().begin_frame() else { return 0.0 };
        let Scratch { brushes, forces, .. } = scratch;
        brushes.clear();
        forces.clear();
        self.each(|member| {
            if let Member::Brush(brush) = member {
                reads::read_if(|| {
                    let before = brushes.len();
                    brush.bind_mut().emit(&domain, brushes);
                    brushes[before..].iter().any(|input| input.contact != Contact::Lifted)
                });
            }
        });
        let wanted = controller.bind_mut().take_input(&domain, brushes);
        if wanted {
            self.each(|member| {
                if let Member::Effect(effect) = member {
                    effect.bind_mut().exert(&domain, forces);
                }
            });
        }
        let event = controller.bind_mut().plan(
            &domain,
            frame,
            &scratch.brushes,
            &scratch.forces,
            &mut scratch.retired,
        );
        scratch.events.extend(event.map(|event| (controller.clone(), event)));
        domain.delta
    }

    /// Visits the members without holding the list, which a script run meanwhile may change.
    fn each(&self, mut visit: impl FnMut(&mut Member)) {
        let member_at = |index: usize| self.members.borrow().get(index).map(|(_, member)| member.clone());
        (0..).map_while(member_at).for_each(|mut member| visit(&mut member));
    }
}
