//! What an emitter does to a volume.

use std::cell::Cell;
use std::collections::HashMap;

use fluid_sim::volume::{Emitter, Layout};
use glam::{IVec3, Mat4, Vec3, Vec4};
use godot::prelude::*;

use super::FluidVolumeEmitter3D;
use crate::runtime::rounds::Progress;
use crate::systems::volume::system::system;

/// An emitter that crosses this share of the box in one frame was put there, and leaves no trail.
const JUMP: f32 = 0.6;

/// An emitter that emits, in one frame and in global metres.
pub struct Vent {
    pub(super) node: InstanceId,
    pub(super) scenario: Rid,
    pub(super) mask: i64,
    /// Its parent, if it only feeds that or its siblings.
    pub(super) home: Option<InstanceId>,
    pub(super) emitter: Emitter,
    /// The sphere around it.
    pub(super) reach: (Vec3, f32),
    pub(super) duration: f32,
    pub(super) round: u32,
    /// Whether a volume keeps its time.
    pub(super) is_met: Cell<bool>,
}

/// What one volume remembers of an emitter.
#[derive(Default)]
pub struct Visit {
    progress: Progress,
    /// On the grid.
    place: Option<Vec3>,
}

impl Visit {
    pub fn break_trail(&mut self) {
        self.place = None;
    }
}

impl Vent {
    pub fn reaches(&self, volume: &Gd<Node>, scenario: Rid, layers: i64) -> bool {
        let is_home = |home| {
            volume.instance_id() == home || volume.get_parent().is_some_and(|it| it.instance_id() == home)
        };
        self.scenario == scenario && self.mask & layers != 0 && self.home.is_none_or(is_home)
    }

    /// What it does in the next `delta` seconds to a grid that has just scrolled by `shift`.
    pub fn emit(
        &self,
        visits: &mut HashMap<InstanceId, Visit>,
        (layout, to_grid, shift): (Layout, Mat4, IVec3),
        delta: f32,
    ) -> Option<Emitter> {
        let (centre, cells) = (to_grid.transform_point3(self.reach.0), layout.cells().as_vec3());
        let radius = self.reach.1 * glam::Mat3::from_mat4(to_grid).abs().mul_vec3(Vec3::ONE).max_element();
        let gap = centre.distance(centre.clamp(Vec3::ZERO, cells)) - radius;
        if gap > JUMP * cells.max_element() {
            visits.get_mut(&self.node).map(Visit::break_trail);
            return None;
        }
        let (visit, transform) = (visits.entry(self.node).or_default(), to_grid * self.emitter.transform);
        if visit.progress.enter(self.round) {
            visit.break_trail();
        }
        let place = transform.w_axis.truncate();
        let before =
            (delta > 0.0).then(|| visit.place.replace(place)).flatten().map(|it| it - shift.as_vec3());
        let emitter = Emitter {
            transform,
            came_from: before.filter(|it| it.distance(place) < JUMP * cells.max_element()).unwrap_or(place),
            velocity: to_grid.transform_vector3(self.emitter.velocity),
            ..self.emitter.clone()
        };
        let [low, high] = emitter.bounds();
        (low.cmplt(cells).all() && high.cmpgt(Vec3::ZERO).all()).then(|| self.hold())?;
        let left = self.advance(&mut visit.progress, delta);
        // The last frame of a burst swells only for the time that was left.
        let share = Vec4::ONE.with_w((left / delta).min(1.0));
        (left > 0.0 && delta > 0.0).then(|| Emitter { content: emitter.content * share, ..emitter })
    }

    /// Keeps it from running alone in this frame.
    pub fn hold(&self) {
        self.is_met.set(true);
    }

    /// Lets its time pass if no volume does, so that a burst always ends.
    pub fn run_alone(&self) {
        let node = (self.duration > 0.0 && !self.is_met.get()).then(|| Gd::try_from_instance_id(self.node));
        if let Some(Ok::<Gd<FluidVolumeEmitter3D>, _>(mut node)) = node {
            let delta = node.get_process_delta_time() as f32;
            let progress = &mut node.bind_mut().alone;
            progress.enter(self.round);
            self.advance(progress, delta);
            system().is_busy.set(true);
        }
    }

    fn advance(&self, progress: &mut Progress, delta: f32) -> f32 {
        let left = progress.advance(self.duration, delta);
        if left <= delta {
            system().ended.borrow_mut().push((self.node, self.round));
        }
        left
    }
}
