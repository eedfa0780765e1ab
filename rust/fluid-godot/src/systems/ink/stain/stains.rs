//! The stains of the whole game, and the ink that they meet in a turn.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use fluid_gpu::Recording;
use fluid_sim::ink::{Area, Fields};
use glam::{Affine2, Vec2};
use godot::classes::Viewport;
use godot::prelude::*;

use super::FluidStain2D;
use crate::scene::drawn;
use crate::systems::ink::controller::Domain;
use crate::systems::ink::ink;
use crate::systems::ink::material::Target;
use crate::systems::ink::roaming::Scope;

/// The ink of a controller that has taken a step.
pub struct Wet {
    pub fields: Fields,
    pub sharpness: Vec2,
    pub seconds: f32,
    pub scope: Scope,
    /// From its area's UV to global pixels, and the box around that.
    pub to_global: Affine2,
    bounds: Area,
}

/// What tells whether a stain has work, without binding it.
pub(super) struct Listing {
    pub node: Gd<FluidStain2D>,
    /// In its own space.
    pub area: Area,
    pub scope: Scope,
}

/// A stain, and whether it has work of its own in the next frame.
type Entry = Rc<(Listing, Cell<bool>)>;

/// A stain's place among them, while it runs.
pub(super) struct Listed(InstanceId, Entry);

#[derive(Default)]
pub struct Stains {
    all: RefCell<BTreeMap<InstanceId, Entry>>,
    are_busy: Cell<bool>,
    /// The viewports that they are drawn in. Godot announces no change of how one blends.
    targets: RefCell<BTreeMap<InstanceId, Target>>,
}

impl Wet {
    pub fn new(domain: &Domain, fields: Fields, sharpness: Vec2, seconds: f32) -> Self {
        let (area, from_domain) = (domain.area, domain.extent().to_global);
        let to_global = from_domain * Affine2::from_scale_angle_translation(area.size, 0.0, area.origin);
        Self {
            fields,
            sharpness,
            seconds,
            scope: Scope::of_fluid(domain),
            to_global,
            bounds: area.bounds(from_domain),
        }
    }
}

impl Listed {
    pub fn new(listing: Listing) -> Self {
        let this = Self(listing.node.instance_id(), Rc::new((listing, Cell::new(false))));
        ink().stains.all.borrow_mut().insert(this.0, this.1.clone());
        this.schedule();
        this
    }

    pub fn schedule(&self) {
        self.1.1.set(true);
        ink().stains.are_busy.set(true);
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        ink().stains.all.borrow_mut().remove(&self.0);
    }
}

impl Stains {
    pub fn is_empty(&self) -> bool {
        self.all.borrow().is_empty()
    }

    pub fn are_busy(&self) -> bool {
        self.are_busy.get()
    }

    /// Records a turn of the stains that have work. `delta` is the frame's length, if the turn is a frame.
    pub fn run(&self, recording: &mut Recording, wet: &[Wet], delta: Option<f64>) {
        self.follow_targets();
        if !self.are_busy.take() && wet.is_empty() {
            return;
        }
        // A mask's script may take any of them away.
        let all: Vec<_> = self.all.borrow().values().map(Rc::downgrade).collect();
        for entry in all.iter().filter_map(|entry| entry.upgrade()) {
            let (Listing { node, area, scope }, is_scheduled) = &*entry;
            let mut met: Vec<_> = wet.iter().filter(|wet| scope.meets(wet.scope)).collect();
            if is_scheduled.get() || !met.is_empty() {
                let placed = drawn::placement(&node.clone().upcast()).transform;
                let bounds = area.bounds(placed);
                met.retain(|wet| wet.bounds.overlaps(bounds));
                if is_scheduled.take() || !met.is_empty() {
                    node.clone().bind_mut().run(recording, placed, &met, delta);
                }
            }
        }
    }

    /// Notes that a stain is drawn for `viewport` as it is now.
    pub(super) fn target_of(&self, viewport: &Gd<Viewport>) -> Target {
        self.targets.borrow_mut().entry(viewport.instance_id()).or_insert(Target::of(viewport));
        Target::of(viewport)
    }

    fn follow_targets(&self) {
        let mut has_changed = false;
        self.targets.borrow_mut().retain(|id, known| {
            let now = Gd::<Viewport>::try_from_instance_id(*id).map(|viewport| Target::of(&viewport));
            now.map(|now| has_changed |= std::mem::replace(known, now) != now).is_ok()
        });
        if has_changed {
            self.all.borrow().values().for_each(|entry| entry.0.node.clone().queue_redraw());
        }
    }

    pub fn shut_down(&self) {
        self.all.take();
    }
}
