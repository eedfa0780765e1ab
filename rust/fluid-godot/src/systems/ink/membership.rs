//! Which controllers a node acts on, and its place among the other nodes that do.

use std::rc::Rc;

use godot::prelude::*;

use super::brush::FluidBrushNode;
use super::capture::GroupNoiseCaptureViewport;
use super::controller::FluidSimulationController;
use super::effect::FluidEffectNode;
use super::group::Group;
use super::roaming::Listing;
use super::{group_under, ink};
use crate::runtime;

/// A node that takes part in an effect.
#[derive(Clone, PartialEq)]
pub enum Member {
    Controller(Gd<FluidSimulationController>),
    Brush(Gd<FluidBrushNode>),
    Effect(Gd<FluidEffectNode>),
    Capture(Gd<GroupNoiseCaptureViewport>),
}

/// How a brush or an effect stands to the controllers that it acts on.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tie {
    #[default]
    Sibling,
    /// It is in the group of this controller, and acts on no other.
    Child(InstanceId),
    /// It is in no group, and acts on whatever it overlaps.
    Roaming,
}

/// A node's place in its group or among the roaming nodes, from entering the tree to leaving it.
pub struct Membership {
    group: Option<Rc<Group>>,
    id: InstanceId,
    pub tie: Tie,
}

impl Member {
    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Controller(node) => node.clone().upcast(),
            Self::Brush(node) => node.clone().upcast(),
            Self::Effect(node) => node.clone().upcast(),
            Self::Capture(node) => node.clone().upcast(),
        }
    }
}

impl Membership {
    /// `None` in the editor, but for a preview or a bake.
    pub fn join(member: Member, roams: bool) -> Option<Self> {
        let node = member.node();
        let (parent, id) = (node.get_parent().filter(|_| runtime::clock::runs(&node))?, node.instance_id());
        let is_nested = parent.clone().try_cast::<FluidSimulationController>().is_ok();
        let (tie, parent) = match member {
            _ if roams => (Tie::Roaming, None),
            Member::Brush(_) | Member::Effect(_)
                if is_nested
                    && FluidSimulationController::beside(&node)[0].instance_id() == parent.instance_id() =>
            {
                (Tie::Child(parent.instance_id()), parent.get_parent())
            }
            Member::Controller(_) if is_nested => {
                adopt_siblings(&node);
                (Tie::Sibling, Some(parent))
            }
            _ => (Tie::Sibling, Some(parent)),
        };
        runtime::start(&node);
        ink().effects.borrow_mut().extend(matches!(member, Member::Effect(_)).then_some(id));
        let group = parent.as_ref().map(group_under);
        match &group {
            Some(group) => group.add(id, member),
            None => ink().roaming.add(id, member),
        }
        let membership = Self { group, id, tie };
        membership.schedule();
        Some(membership)
    }

    pub fn note_brush_change(&self) {
        self.group.iter().for_each(|group| group.note_brush_change());
        self.schedule();
    }

    /// The order of a controller's children has changed.
    pub fn note_move(&self) {
        self.group.iter().for_each(|group| group.forget_roster());
    }

    /// Has it visited in the next frame.
    pub fn schedule(&self) {
        match &self.group {
            Some(group) => group.schedule(),
            None => ink().roaming.schedule(),
        }
    }

    /// Has a controller visited before the next frame, until it has caught up.
    pub fn fall_behind(&self) {
        self.group.iter().for_each(Group::fall_behind);
    }

    /// Says where a controller can be woken.
    pub fn list(&self, listing: Listing) {
        if let Some(group) = &self.group {
            ink().roaming.list(self.id, listing, group.clone());
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        ink().roaming.remove(self.id);
        ink().effects.borrow_mut().remove(&self.id);
        self.group.iter().for_each(|group| group.remove(self.id));
    }
}

/// Has the siblings of a controller leave the controller that is their parent, once none of them is borrowed.
fn adopt_siblings(controller: &Gd<Node>) {
    let this = controller.clone();
    let adopt = move |_: &[&Variant]| {
        let is_child =
            |it: &Option<Membership>| it.as_ref().is_some_and(|it| matches!(it.tie, Tie::Child(_)));
        for sibling in this.get_parent().map(|parent| parent.get_children()).unwrap_or_default().iter_shared()
        {
            match_class! { sibling,
                mut it @ FluidBrushNode => if is_child(&it.bind().membership) { it.bind_mut().rejoin() },
                mut it @ FluidEffectNode => if is_child(&it.bind().membership) { it.bind_mut().rejoin() },
            }
        }
    };
    controller.linked_callable("fluid_fx_adopt", adopt).call_deferred(&[]);
}
