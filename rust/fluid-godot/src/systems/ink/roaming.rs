//! The brushes and effects whose reach is Layers. They visit every area that they overlap, and ink wakes it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use fluid_gpu::HashMap;
use fluid_sim::ink::{Area, BrushInput, Contact, ForceInput, LONGEST_FRAME};
use glam::Affine2;
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::brush::FluidBrushNode;
use super::controller::Domain;
use super::effect::FluidEffectNode;
use super::group::{Group, emit};
use super::pairs::{Extent, Footprint, Pairs};
use super::{KERNELS, Member};
use crate::base::convert::affine;
use crate::runtime::clock;
use crate::scene::drawn;

/// What tells whether a brush is near a sleeping controller, without binding that.
pub struct Listing {
    pub node: Gd<Node2D>,
    /// Around the node, unless the camera moves it.
    pub area: Option<Area>,
    /// Whether that turns and scales with the node.
    pub turns: bool,
    pub wraps: bool,
    pub layers: i64,
}

#[derive(Default)]
pub struct Roaming {
    /// From the oldest on.
    members: RefCell<BTreeMap<InstanceId, Member>>,
    areas: RefCell<HashMap<InstanceId, (Listing, Rc<Group>)>>,
    /// Whether a brush has something to do in the next frame.
    is_scheduled: Cell<bool>,
}

/// Which fluid a node meets: that of its canvas and its parallax node, on the layers of its mask.
#[derive(Clone, Copy)]
pub struct Scope {
    canvas: Rid,
    parallax: Option<InstanceId>,
    mask: i64,
}

/// The roaming nodes in one turn. A script that runs meanwhile may take any of them away.
#[derive(Default)]
pub struct Visitors {
    brushes: Vec<(Gd<FluidBrushNode>, Scope)>,
    pairs: Pairs,
    near: Vec<usize>,
    catches_up: bool,
    /// Those that no controller has asked for yet.
    effects: Vec<Gd<FluidEffectNode>>,
    /// In global pixels, with the box around each.
    forces: Vec<(ForceInput, Option<Area>, Scope)>,
}

impl Scope {
    pub fn of(item: &CanvasItem, mask: i64) -> Self {
        Self {
            canvas: item.get_canvas(),
            parallax: drawn::parallax_above(item).map(|it| it.instance_id()),
            mask,
        }
    }

    /// That of a controller's fluid.
    pub fn of_fluid(domain: &Domain) -> Self {
        Self { canvas: domain.canvas, parallax: domain.parallax, mask: domain.collision_layer }
    }

    pub fn meets(self, other: Self) -> bool {
        self.mask & other.mask != 0 && (self.canvas, self.parallax) == (other.canvas, other.parallax)
    }
}

fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref().is_inside_tree()
}

impl Roaming {
    pub fn add(&self, id: InstanceId, member: Member) {
        self.members.borrow_mut().insert(id, member);
    }

    pub fn list(&self, id: InstanceId, listing: Listing, group: Rc<Group>) {
        self.areas.borrow_mut().insert(id, (listing, group));
    }

    pub fn remove(&self, id: InstanceId) {
        drop((self.members.borrow_mut().remove(&id), self.areas.borrow_mut().remove(&id)));
    }

    pub fn schedule(&self) {
        self.is_scheduled.set(true);
    }

    pub fn is_scheduled(&self) -> bool {
        self.is_scheduled.get()
    }

    pub fn shut_down(&self) {
        drop((self.members.take(), self.areas.take()));
    }

    /// Begins a turn, and schedules the sleeping effects that ink may touch in it.
    pub fn gather(&self, catches_up: bool) -> Visitors {
        let mut visitors = Visitors { catches_up, ..Default::default() };
        let has_brushes = catches_up || self.is_scheduled.take();
        let members: Vec<_> = self.members.borrow().values().cloned().collect();
        let (mut footprints, mut waking) = (Vec::new(), Vec::new());
        for member in members {
            match member {
                Member::Brush(mut node) if has_brushes => {
                    let mut brush = node.bind_mut();
                    // The time that one controller makes up for is none for a brush that others share.
                    let footprint = match catches_up {
                        true if brush.emission_time() > 0.0 => Footprint::Nowhere,
                        true => Footprint::Anywhere,
                        false => brush.footprint(&mut false),
                    };
                    let scope = brush.scope();
                    let wakes =
                        !catches_up && !matches!(footprint, Footprint::Nowhere) && brush.lays_something();
                    waking.push(if wakes { scope.mask } else { 0 });
                    footprints.push(footprint);
                    drop(brush);
                    visitors.brushes.push((node, scope));
                }
                Member::Effect(node) => visitors.effects.push(node),
                _ => {}
            }
        }
        visitors.pairs = Pairs::new(footprints.into_iter().enumerate());
        self.wake(&mut visitors, &waking);
        visitors
    }

    /// `masks` are those of the brushes, or 0 for one that wakes nothing.
    fn wake(&self, Visitors { pairs, near, .. }: &mut Visitors, masks: &[i64]) {
        let any = masks.iter().fold(0, |any, mask| any | mask);
        if any == 0 {
            return;
        }
        for (listing, group) in self.areas.borrow().values() {
            let mut is_near = |area: Area| {
                let placed = affine(listing.node.get_global_transform());
                let to_global =
                    if listing.turns { placed } else { Affine2::from_translation(placed.translation) };
                pairs.list_for(
                    &Extent { area, to_global, unit: area.unit(), wraps: listing.wraps },
                    None,
                    near,
                );
                near.iter().any(|index| masks[*index] & listing.layers != 0)
            };
            if !group.is_scheduled() && listing.layers & any != 0 && listing.area.is_none_or(&mut is_near) {
                group.schedule();
            }
        }
    }

    /// Ends a frame of `delta` seconds.
    pub fn end_frame(&self, visitors: Visitors, delta: f64) {
        for (mut node, _) in visitors.brushes.into_iter().filter(|(node, _)| is_present(node)) {
            let delta = clock::staged_delta(&node).unwrap_or(if KERNELS.are_ready() { delta } else { 0.0 });
            if node.bind_mut().end_frame(Some((delta as f32).min(LONGEST_FRAME))) {
                self.schedule();
            }
        }
    }
}

impl Visitors {
    pub fn is_empty(&self) -> bool {
        self.brushes.is_empty() && !self.has_effects()
    }

    pub fn has_effects(&self) -> bool {
        !(self.effects.is_empty() && self.forces.is_empty())
    }

    /// Adds the input of the brushes that may touch `domain`.
    pub fn emit(&mut self, domain: &Domain, inputs: &mut Vec<BrushInput>) {
        if self.brushes.is_empty() {
            return;
        }
        self.pairs.list_for(&domain.extent(), None, &mut self.near);
        for index in &self.near {
            let (node, scope) = &mut self.brushes[*index];
            if scope.meets(Scope::of_fluid(domain)) && is_present(node) {
                emit(&mut node.bind_mut(), domain, inputs);
            }
        }
        // A stamp waits for the frame, in which every area gets it once.
        inputs.retain(|it| !(self.catches_up && it.is_visitor && it.contact == Contact::Stamp));
    }

    /// Adds the forces that overlap `domain`.
    pub fn exert(&mut self, domain: &Domain, forces: &mut Vec<ForceInput>) {
        for mut node in self.effects.drain(..).filter(is_present) {
            let (mut effect, mut fields) = (node.bind_mut(), Vec::new());
            effect.exert(&domain.in_global_pixels(), &mut fields);
            let scope = effect.scope();
            self.forces.extend(
                fields.into_iter().map(|field| (field.bounds(), field)).map(|it| (it.1, it.0, scope)),
            );
        }
        let (fluid, bounds) = (Scope::of_fluid(domain), domain.area.bounds(domain.extent().to_global));
        let met =
            self.forces.iter().filter(|it| it.2.meets(fluid) && it.1.is_none_or(|it| it.overlaps(bounds)));
        forces.extend(met.filter(|_| bounds.size.is_finite()).map(|it| it.0.carried(domain.from_global)));
    }
}
