//! The controllers, brushes and effects under one parent, which act on each other.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use fluid_sim::ink::{Contact, Frame};
use godot::classes::Viewport;
use godot::prelude::*;

use super::brush::{FluidBrushNode, SteadyBrush};
use super::capture::GroupNoiseCaptureViewport;
use super::controller::{Domain, FluidSimulationController};
use super::effect::FluidEffectNode;
use super::pairs::Pairs;
use super::{Turn, group_under, ink};
use crate::base::watch::Watch;
use crate::scene::reads;

/// With fewer controllers, every brush is asked about each.
const MANY_CONTROLLERS: usize = 3;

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
    members: RefCell<Vec<(InstanceId, Member)>>,
    /// The same by kind, until one comes, goes or is moved.
    roster: RefCell<Option<Rc<Roster>>>,
    /// Godot does not tell a node that it was moved among its siblings.
    moves: OnceCell<Watch>,
    /// Whether a brush has changed since the last frame.
    has_changed_brush: Cell<bool>,
    /// Whether it is among those that the next frame visits.
    scheduled: Cell<bool>,
}

/// It is borrowed for `bind_mut`, since cloning a `Gd` takes two locks.
type Handle<T> = RefCell<Gd<T>>;

/// A group's members in the order of the tree. A script that runs meanwhile may take any of them away.
#[derive(Default)]
struct Roster {
    controllers: Vec<Handle<FluidSimulationController>>,
    brushes: Vec<Handle<FluidBrushNode>>,
    effects: Vec<Handle<FluidEffectNode>>,
    captures: Vec<Handle<GroupNoiseCaptureViewport>>,
    /// For each of the brushes, beside a single controller.
    steady: RefCell<Vec<Option<SteadyBrush>>>,
    is_stale: Cell<bool>,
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
        group.forget_roster();
        let membership = Self { group, id };
        membership.schedule();
        Some(membership)
    }

    pub fn note_brush_change(&self) {
        self.group.has_changed_brush.set(true);
        self.schedule();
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
        self.group.forget_roster();
        if members.is_empty() {
            ink().groups.borrow_mut().remove(&self.group.parent);
        }
    }
}

impl Group {
    pub(super) fn new(parent: InstanceId) -> Self {
        let (members, roster, moves, has_changed_brush, scheduled) = Default::default();
        Self { parent, members, roster, moves, has_changed_brush, scheduled }
    }

    /// Plans the group's frame. Returns whether it has more to do in the next.
    pub(super) fn run(&self, frame: &mut Frame, turn: &mut Turn) -> bool {
        let roster = self.roster();
        let visit = Visit { group: self, roster: &roster };
        let (has_work, brushes_go_on) = match &roster.controllers[..] {
            [controller] => visit.run_alone(controller, frame, turn),
            _ => visit.run_together(frame, turn),
        };
        // A capture without a controller has no effect that could sleep.
        let needed = has_work || roster.controllers.is_empty();
        turn.captures.extend(visit.present(&roster.captures).map(|capture| (capture.clone(), needed)));
        self.scheduled.set(has_work || brushes_go_on);
        has_work || brushes_go_on
    }

    fn forget_roster(&self) {
        self.roster.take().inspect(|roster| roster.is_stale.set(true));
    }

    fn roster(&self) -> Rc<Roster> {
        if self.moves.get().is_some_and(Watch::take) {
            self.forget_roster();
        }
        self.roster.borrow_mut().get_or_insert_with(|| Rc::new(self.list_members())).clone()
    }

    fn list_members(&self) -> Roster {
        let mut members = self.members.borrow_mut();
        // A controller and one brush need no order.
        if members.len() > 2 {
            self.moves.get_or_init(|| Watch::new(Gd::from_instance_id(self.parent), "child_order_changed"));
            members.sort_by_cached_key(|(_, member)| member.node().get_index());
        }
        let mut roster = Roster::default();
        for (_, member) in members.iter().cloned() {
            match member {
                Member::Controller(node) => roster.controllers.push(node.into()),
                Member::Brush(node) => roster.brushes.push(node.into()),
                Member::Effect(node) => roster.effects.push(node.into()),
                Member::Capture(node) => roster.captures.push(node.into()),
            }
        }
        roster
    }

    /// The viewport that its ink is drawn in.
    pub(super) fn viewport(&self) -> Option<Gd<Viewport>> {
        let members = self.members.borrow();
        members.iter().find(|(_, member)| matches!(member, Member::Controller(_)))?.1.node().get_viewport()
    }
}

/// One frame of a group. Its two ways to run return whether a controller, and whether a brush, needs the next frame.
struct Visit<'a> {
    group: &'a Group,
    roster: &'a Roster,
}

impl Visit<'_> {
    fn has<T: GodotClass>(&self, node: &Gd<T>) -> bool {
        let is_it = |(id, _): &(InstanceId, Member)| *id == node.instance_id_unchecked();
        !self.roster.is_stale.get() || self.group.members.borrow().iter().any(is_it)
    }

    /// Those of `nodes` that are still members when their turn comes.
    fn present<'n, T: GodotClass>(
        &self,
        nodes: impl IntoIterator<Item = &'n Handle<T>>,
    ) -> impl Iterator<Item = RefMut<'n, Gd<T>>> {
        nodes.into_iter().map(RefCell::borrow_mut).filter(|node| self.has(node))
    }

    /// The usual case, in which each node is bound only once, as unbinding one makes two system calls.
    fn run_alone(
        &self,
        controller: &Handle<FluidSimulationController>,
        frame: &mut Frame,
        turn: &mut Turn,
    ) -> (bool, bool) {
        let mut node = controller.borrow_mut();
        let mut bound = node.bind_mut();
        let domain = bound.begin_frame(turn);
        let (mut bound, mut brushes_go_on) = (Some(bound), false);
        turn.brushes.clear();
        let mut steady = self.roster.steady.borrow_mut();
        // They are only made anew after a frame without a change, so that a tweened brush costs no more.
        let settled = domain
            .as_ref()
            .filter(|domain| !self.group.has_changed_brush.take() && SteadyBrush::suits(domain));
        steady.resize_with(self.roster.brushes.len(), || None);
        for (brush, steady) in self.roster.brushes.iter().zip(steady.iter_mut()) {
            let mut brush = brush.borrow_mut();
            if !self.has(&brush) {
                continue;
            }
            if settled
                .zip(steady.as_ref())
                .is_some_and(|(domain, steady)| steady.emit(domain, &mut turn.brushes))
            {
                brushes_go_on = true;
                continue;
            }
            let mut brush = brush.bind_mut();
            bound.take_if(|_| brush.may_run_scripts());
            domain.iter().for_each(|domain| emit(&mut brush, domain, turn));
            brushes_go_on |= brush.end_frame(Some(domain.map_or(0.0, |domain| domain.delta)));
            *steady = settled.and_then(|_| brush.as_steady());
        }
        let Some(domain) = domain else { return (true, brushes_go_on) };
        if let Some(bound) = bound.as_mut().filter(|_| self.roster.effects.is_empty()) {
            let intake = bound.take_input(&domain, &mut turn.brushes, false);
            turn.forces.clear();
            return (bound.plan(&domain, intake, frame, turn), brushes_go_on);
        }
        drop(bound);
        drop(node);
        (self.plan(controller, &domain, false, frame, turn), brushes_go_on)
    }

    fn run_together(&self, frame: &mut Frame, turn: &mut Turn) -> (bool, bool) {
        let Roster { controllers, brushes, .. } = self.roster;
        let mut others_emit = false;
        let pairs = (controllers.len() >= MANY_CONTROLLERS).then(|| {
            let present =
                (0..brushes.len()).filter_map(|index| Some((index, self.present([&brushes[index]]).next()?)));
            Pairs::new(
                present.map(|(index, mut brush)| (index, brush.bind_mut().footprint(&mut others_emit))),
            )
        });
        let (mut has_work, mut elapsed, mut near) = (false, None, Vec::from_iter(0..brushes.len()));
        for controller in controllers {
            let Some(domain) =
                self.present([controller]).next().map(|mut it| it.bind_mut().begin_frame(turn))
            else {
                continue;
            };
            elapsed = Some(domain.map_or(0.0, |domain| domain.delta).max(elapsed.unwrap_or(0.0)));
            has_work |= domain.is_none_or(|domain| {
                pairs.iter().for_each(|pairs| pairs.list_for(&domain, &mut near));
                turn.brushes.clear();
                for mut brush in self.present(near.iter().map(|index| &brushes[*index])) {
                    emit(&mut brush.bind_mut(), &domain, turn);
                }
                self.plan(controller, &domain, others_emit, frame, turn)
            });
        }
        let brushes_go_on =
            self.present(brushes).fold(false, |any, mut brush| brush.bind_mut().end_frame(elapsed) | any);
        (has_work, brushes_go_on)
    }

    /// Gives a controller the frame's input. Returns whether it needs the next frame.
    fn plan(
        &self,
        controller: &Handle<FluidSimulationController>,
        domain: &Domain,
        others_emit: bool,
        frame: &mut Frame,
        turn: &mut Turn,
    ) -> bool {
        let Some(mut node) = self.present([controller]).next() else { return false };
        let mut bound = node.bind_mut();
        let intake = bound.take_input(domain, &mut turn.brushes, others_emit);
        turn.forces.clear();
        if intake.step > 0.0 && !self.roster.effects.is_empty() {
            // An effect's texture may run a script.
            drop(bound);
            self.present(&self.roster.effects)
                .for_each(|mut effect| effect.bind_mut().exert(domain, &mut turn.forces));
            if !self.has(&node) {
                return false;
            }
            bound = node.bind_mut();
        }
        bound.plan(domain, intake, frame, turn)
    }
}

/// Adds a brush's input. What it reads is only drawn for a stroke that is laid now, or for a stamp.
fn emit(brush: &mut FluidBrushNode, domain: &Domain, turn: &mut Turn) {
    reads::read_if(|| {
        let before = turn.brushes.len();
        brush.emit(domain, &mut turn.brushes);
        let is_laid =
            |contact| contact == Contact::Stamp || (contact != Contact::Lifted && domain.delta > 0.0);
        turn.brushes[before..].iter().any(|input| is_laid(input.contact))
    });
}
