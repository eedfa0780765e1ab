//! The controllers, brushes and effects under one parent, which act on each other, and those controllers' children.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use fluid_sim::ink::{BrushInput, Contact, Frame};
use godot::classes::Viewport;
use godot::prelude::*;

use super::brush::{FluidBrushNode, SteadyBrush};
use super::capture::GroupNoiseCaptureViewport;
use super::controller::{Domain, FluidSimulationController};
use super::effect::FluidEffectNode;
use super::pairs::Pairs;
use super::{Member, Turn, ink};
use crate::base::watch::Watch;
use crate::scene::reads;

/// With fewer controllers, every brush is asked about each.
const MANY_CONTROLLERS: usize = 3;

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
    /// Whether it is among those that catch up before it.
    pub(super) is_behind: Cell<bool>,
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

impl Group {
    pub(super) fn new(parent: InstanceId) -> Self {
        let (members, roster, moves, has_changed_brush, scheduled, is_behind) = Default::default();
        Self { parent, members, roster, moves, has_changed_brush, scheduled, is_behind }
    }

    pub(super) fn add(&self, id: InstanceId, member: Member) {
        self.members.borrow_mut().push((id, member));
        self.forget_roster();
    }

    pub(super) fn remove(&self, id: InstanceId) {
        let mut members = self.members.borrow_mut();
        members.retain(|(known, _)| *known != id);
        self.forget_roster();
        if members.is_empty() {
            ink().groups.borrow_mut().remove(&self.parent);
        }
    }

    pub(super) fn note_brush_change(&self) {
        self.has_changed_brush.set(true);
    }

    pub(super) fn is_scheduled(&self) -> bool {
        self.scheduled.get()
    }

    pub(super) fn schedule(self: &Rc<Self>) {
        if !self.scheduled.replace(true) {
            ink().scheduled.borrow_mut().push(self.clone());
        }
    }

    pub(super) fn fall_behind(self: &Rc<Self>) {
        self.schedule();
        if !self.is_behind.replace(true) {
            ink().behind.borrow_mut().push(self.clone());
        }
    }

    /// Plans the group's frame. Returns whether it has more to do in the next.
    pub(super) fn run(&self, frame: &mut Frame, turn: &mut Turn) -> bool {
        let roster = self.roster();
        let visit = Visit { group: self, roster: &roster };
        let (has_work, brushes_go_on) = match &roster.controllers[..] {
            [controller] => visit.run_alone(controller, frame, turn),
            _ => visit.run_together(frame, turn),
        };
        if turn.catch_up.is_some() {
            return true;
        }
        // A capture without a controller has no effect that could sleep.
        let needed = has_work || roster.controllers.is_empty();
        turn.captures.extend(visit.present(&roster.captures).map(|capture| (capture.clone(), needed)));
        self.scheduled.set(has_work || brushes_go_on);
        has_work || brushes_go_on
    }

    pub(super) fn forget_roster(&self) {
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
            members.sort_by_cached_key(|(_, member)| {
                let node = member.node();
                let host = node.get_parent().filter(|parent| parent.instance_id() != self.parent);
                host.map_or((node.get_index(), -1), |host| (host.get_index(), node.get_index()))
            });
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
        if domain.is_none() && turn.catch_up.is_some() {
            return (true, true);
        }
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
            domain.iter().for_each(|domain| emit(&mut brush, domain, &mut turn.brushes));
            brushes_go_on |= brush.end_frame(Some(domain.map_or(0.0, |domain| domain.delta)));
            *steady = settled.and_then(|_| brush.as_steady());
        }
        let Some(domain) = domain else { return (true, brushes_go_on) };
        if let Some(bound) =
            bound.as_mut().filter(|_| self.roster.effects.is_empty() && turn.visitors.is_empty())
        {
            let intake = bound.take_input(&domain, &mut turn.brushes, false, turn.catch_up.is_some());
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
                pairs
                    .iter()
                    .for_each(|pairs| pairs.list_for(&domain.extent(), Some(domain.controller), &mut near));
                turn.brushes.clear();
                for mut brush in self.present(near.iter().map(|index| &brushes[*index])) {
                    emit(&mut brush.bind_mut(), &domain, &mut turn.brushes);
                }
                self.plan(controller, &domain, others_emit, frame, turn)
            });
        }
        if turn.catch_up.is_some() && elapsed.unwrap_or(0.0) == 0.0 {
            return (true, true);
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
        turn.visitors.emit(domain, &mut turn.brushes);
        let Some(mut node) = self.present([controller]).next() else { return false };
        let mut bound = node.bind_mut();
        let intake = bound.take_input(domain, &mut turn.brushes, others_emit, turn.catch_up.is_some());
        turn.forces.clear();
        if intake.step > 0.0 && (!self.roster.effects.is_empty() || turn.visitors.has_effects()) {
            // An effect's texture may run a script.
            drop(bound);
            self.present(&self.roster.effects)
                .for_each(|mut effect| effect.bind_mut().exert(domain, &mut turn.forces));
            turn.visitors.exert(domain, &mut turn.forces);
            if !self.has(&node) {
                return false;
            }
            bound = node.bind_mut();
        }
        bound.plan(domain, intake, frame, turn)
    }
}

/// Adds a brush's input. What it reads is only drawn for a stroke that is laid now, or for a stamp.
pub(super) fn emit(brush: &mut FluidBrushNode, domain: &Domain, inputs: &mut Vec<BrushInput>) {
    reads::read_if(|| {
        let before = inputs.len();
        brush.emit(domain, inputs);
        let is_laid =
            |contact| contact == Contact::Stamp || (contact != Contact::Lifted && domain.delta > 0.0);
        inputs[before..].iter().any(|input| is_laid(input.contact))
    });
}
