//! An emitter's frame: letting time pass, and then handing a step to the GPU if it is seen.

use fluid_sim::particles::{Blend, Bounds, Emitter, Pose, Settings, View};
use glam::{Mat3, Vec3};
use godot::classes::Engine;
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::look::{Drawing, Dress};
use super::snapshot::pose_of;
use crate::base::convert::vector3;
use crate::base::instance::Placement;
use crate::scene::cameras::Audience;
use crate::systems::particles::Batch;

/// Each emitter is sorted as if it were this many metres nearer than the one before it in its system.
const RANK_OFFSET: f32 = 0.002;

/// What a system tells its emitters about a frame.
pub struct Showing<'a> {
    pub is_seen: bool,
    pub scenario: Rid,
    pub audience: Audience<'a>,
    /// The system's position, by which Godot sorts translucent things.
    pub origin: Vec3,
    pub custom_bounds: Option<Bounds>,
    pub alpha: f32,
    /// The emitter's place among the system's.
    pub rank: u16,
}

/// An emitter's running state.
#[derive(Default)]
pub struct EmitterState {
    /// It outlasts the effect's end, and tells how long that was.
    pub emitter: Option<Emitter>,
    is_released: bool,
    /// These five are this frame's.
    settings: Settings,
    /// As it is drawn.
    pose: Pose,
    flow: Option<Rid>,
    air: Option<fluid_gpu::Id>,
    bounds: Option<Bounds>,
    /// The physics tick in which its trail was last broken.
    broken_in: Option<u64>,
    pub drawing: Option<Drawing>,
    /// The first step since it was last unseen; `None` while it is.
    seen_since: Option<u32>,
    /// The latest step that had births.
    last_births: u32,
    /// What the last step was taken for.
    stepped_for: Option<(Settings, View, Pose)>,
}

impl EmitterState {
    /// The GPU's count, if it has one from the step `since` on and is up to date.
    fn counted(&self, since: u32) -> Option<u32> {
        self.drawing.as_ref()?.swarm.count_since(self.seen_since?.max(since))
    }

    pub fn count(&self) -> u32 {
        let live = self.emitter.as_ref().filter(|emitter| !(self.is_released || emitter.is_empty()));
        live.map_or(0, |emitter| {
            self.counted(0).unwrap_or_else(|| emitter.expected_count(self.settings.capacity))
        })
    }

    pub fn positions(&self) -> PackedVector3Array {
        let drawn = self.drawing.as_ref().zip(self.stepped_for).filter(|_| self.seen_since.is_some());
        drawn.map(|(drawing, (_, _, frame))| drawing.positions(instance_transform(frame))).unwrap_or_default()
    }

    pub fn hide(&mut self) {
        self.seen_since = None;
        self.drawing.iter_mut().for_each(|drawing| drawing.instance.hide());
    }
}

impl VfxParticleEmitter3D {
    /// Forgets all, so that its next frame is its first.
    pub fn rewind(&mut self) {
        self.state = EmitterState::default();
    }

    /// Frees its particles.
    pub fn release(&mut self) {
        self.state =
            EmitterState { emitter: self.state.emitter.take(), is_released: true, ..EmitterState::default() };
    }

    pub fn break_trail(&mut self) {
        self.state.emitter.iter_mut().for_each(Emitter::break_trail);
    }

    /// Whether it emits no more, and its last particle has died.
    pub fn is_over(&self) -> bool {
        let state = &self.state;
        state.emitter.as_ref().is_some_and(|emitter| {
            let none_counted = !emitter.has_waiting_births() && state.counted(state.last_births) == Some(0);
            emitter.has_ended(state.settings.duration) && (emitter.is_empty() || none_counted)
        })
    }

    /// Lets `delta` seconds pass, and returns the box around its particles.
    pub fn advance(&mut self, delta: f64) -> Option<Bounds> {
        let delta = if self.base().can_process() { delta } else { 0.0 };
        let placed = self.base_mut().get_global_transform_interpolated();
        if placed.is_finite() {
            self.state.pose = pose_of(placed);
        } else {
            let message = "is not finite. Check what sets its position and its system's.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
        }
        let (flow, texture) = self.flow(placed).unzip();
        let (air, stirred) = self.air().unzip();
        (self.state.settings, self.state.flow, self.state.air) =
            (self.settings(flow, air), texture, stirred.flatten());
        let is_hidden = !self.base().is_visible_in_tree();
        let pose = self.birthplace(placed, is_hidden);
        let state = &mut self.state;
        let seed = || if self.seed == 0 { fluid_sim::fresh_seed() } else { self.seed as u32 };
        let emitter = state.emitter.get_or_insert_with(|| Emitter::new(seed()));
        if is_hidden {
            emitter.skip_to(pose);
        }
        emitter.advance(delta, pose, &state.settings);
        state.bounds = emitter.bounds(&state.settings);
        state.bounds
    }

    /// Where this frame's births end. Physics interpolation draws a jump as a glide until the next tick, so a new
    /// trail starts where that glide ends.
    fn birthplace(&mut self, drawn: Transform3D, is_hidden: bool) -> Pose {
        let tick = || Some(Engine::singleton().get_physics_frames());
        if is_hidden || self.state.emitter.as_ref().is_none_or(Emitter::is_trail_broken) {
            self.state.broken_in = tick();
        } else {
            self.state.broken_in.take_if(|broken_in| Some(*broken_in) != tick());
        }
        let goal = self.state.broken_in.map(|_| self.base().get_global_transform());
        goal.filter(|goal| *goal != drawn && goal.is_finite()).map_or(self.state.pose, pose_of)
    }

    /// Draws it as of the last [`Self::advance`], or hides it.
    pub fn show(&mut self, showing: &Showing, batch: &mut Batch) {
        let is_seen =
            showing.is_seen && self.base().is_visible() && (showing.alpha > 0.0 || self.mesh.is_some());
        let bounds = self.state.bounds.filter(|_| is_seen).map(|own| showing.custom_bounds.unwrap_or(own));
        let Some(bounds) = bounds.filter(|bounds| bounds.half().is_finite()) else {
            return self.state.hide();
        };
        let layers = self.layers as u32;
        let dress = Dress { alpha: showing.alpha, backing: self.backing(showing.audience.of_layers(layers)) };
        let Some(is_new) = self.update_drawing(dress) else { return self.state.hide() };
        let (node, state) = (self.to_gd().upcast::<Node>(), &mut self.state);
        let (Some(emitter), Some(drawing)) = (&mut state.emitter, &mut state.drawing) else { return };

        // In a pause only a camera that moves around sorted particles, or a changed setting, needs a step.
        let is_sorted = state.settings.blend == Blend::Sorted;
        let view = is_sorted.then(|| showing.audience.view_for(bounds, layers)).flatten().unwrap_or_default();
        let turned = if self.mesh.is_some() { state.pose } else { Pose::default() };
        let frame = Pose { position: showing.origin, ..turned };
        let purpose = Some((state.settings, view, frame));
        let has_changed = std::mem::replace(&mut state.stepped_for, purpose) != purpose;
        if has_changed || is_new || emitter.is_behind() || state.seen_since.is_none() {
            let step = emitter.take_step(&state.settings, &view, frame);
            batch.add(drawing.swarm.job(step, state.flow, state.air), &node);
            state.seen_since.get_or_insert(drawing.swarm.steps());
            if step.births > 0 {
                state.last_births = drawing.swarm.steps();
            }
        }
        let mirror = Mat3::from_diagonal(Vec3::ONE.with_x(frame.handedness()));
        let bounds = bounds.moved(-frame.position).transformed(mirror);
        drawing.instance.show(Placement {
            scenario: showing.scenario,
            transform: instance_transform(frame),
            bounds: Aabb::new(vector3(bounds.min), vector3(2.0 * bounds.half())).grow(0.001),
            sorting_offset: f32::from(showing.rank) * RANK_OFFSET,
        });
    }
}

/// Where the MultiMesh stands. It is mirrored with its meshes, so that Godot culls the right faces.
fn instance_transform(frame: Pose) -> Transform3D {
    Transform3D::new(Basis::from_diagonal(frame.handedness(), 1.0, 1.0), vector3(frame.position))
}
