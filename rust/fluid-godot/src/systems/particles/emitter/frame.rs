//! An emitter's frame: letting time pass, and then handing a step to the GPU if it is seen.

use std::sync::Arc;

use fluid_sim::particles::{Blend, Bounds, Curves, Drawn, Emitter, Job, Pose, Settings};
use glam::{Mat3, Mat4, Vec3, Vec4};
use godot::classes::Engine;
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::look::Drawing;
use super::materials::Dress;
use super::snapshot::pose_of;
use crate::base::convert::vector3;
use crate::base::diagnostics::{path_in_scene, warn};
use crate::base::instance::Placement;
use crate::base::watch::Derived;
use crate::scene::cameras::Audience;
use crate::systems::particles::{Batch, WORLD_KERNELS};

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
    /// The seconds of the frame.
    pub delta: f32,
    /// The emitter's place among the system's.
    pub rank: u16,
}

/// An emitter's running state.
#[derive(Default)]
pub struct EmitterState {
    /// It outlasts the effect's end, and tells how long that was.
    pub emitter: Option<Emitter>,
    is_released: bool,
    /// Whether its particles were born with `local_coords`.
    pub(super) is_local: bool,
    /// The bursts that wait for the next frame, in the world.
    pub(super) bursts: Vec<(Pose, u32)>,
    /// Whether it is another's sub emitter.
    pub(super) is_fed: bool,
    pub(super) size_samples: Derived<(), Arc<[f32]>>,
    pub(super) color_samples: Derived<(), Arc<[Vec4]>>,
    /// These seven are this frame's. The settings and the bounds are in the space that the particles move in.
    pub(super) settings: Settings,
    pub(super) curves: Curves,
    /// From that space to the world, now and in the last frame.
    spaces: [Mat4; 2],
    /// As it is drawn.
    pub(super) pose: Pose,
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
    stepped_for: Option<(Settings, Drawn)>,
}

impl EmitterState {
    /// The GPU's count, if it has one from the step `since` on and is up to date.
    fn counted(&self, since: u32) -> Option<u32> {
        self.drawing.as_ref()?.swarm.tally.since(self.seen_since?.max(since))
    }

    pub fn count(&self) -> u32 {
        let live = self.emitter.as_ref().filter(|emitter| !(self.is_released || emitter.is_empty()));
        live.map_or(0, |emitter| {
            self.counted(0).unwrap_or_else(|| emitter.expected_count(self.settings.capacity))
        })
    }

    pub fn positions(&self) -> PackedVector3Array {
        let drawn =
            self.drawing.as_ref().zip(self.stepped_for.as_ref()).filter(|_| self.seen_since.is_some());
        drawn
            .map(|(drawing, (_, drawn))| drawing.positions(instance_transform(drawn.frame)))
            .unwrap_or_default()
    }

    /// Whether the GPU has said that no particle lives.
    fn has_counted_none(&self) -> bool {
        !self.emitter.as_ref().is_some_and(Emitter::has_waiting_births)
            && self.counted(self.last_births) == Some(0)
    }

    fn world_bounds(&self) -> Option<Bounds> {
        self.bounds.map(|it| if self.spaces[0] == Mat4::IDENTITY { it } else { it.placed(self.spaces[0]) })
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
        let has_events = || state.drawing.as_ref().is_some_and(|it| it.swarm.tally.has_events());
        state.emitter.as_ref().is_some_and(|it| it.has_ended(state.settings.duration))
            && (state.bounds.is_none() || state.has_counted_none())
            && !has_events()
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
        self.take_settings(placed);
        let is_hidden = !self.base().is_visible_in_tree();
        let pose = if self.local_coords { Pose::default() } else { self.birthplace(placed, is_hidden) };
        let is_idle = self.emission_time() == Some(0.0) && self.emission_rate > 0.0 && !self.state.is_fed;
        if is_idle && self.state.emitter.is_none() && self.state.bursts.is_empty() {
            self.warn_of_duration();
        }
        let state = &mut self.state;
        let seed = || if self.seed == 0 { fluid_sim::fresh_seed() } else { self.seed as u32 };
        let emitter = state.emitter.get_or_insert_with(|| Emitter::new(seed()));
        if is_hidden {
            emitter.skip_to(pose);
        }
        for (pose, count) in state.bursts.drain(..).filter(|it| it.0.position.is_finite()) {
            let pose = if self.local_coords { pose.within(state.spaces[0]) } else { pose };
            emitter.burst(pose, count, &state.settings);
        }
        emitter.advance(delta, pose, &state.settings);
        // The deaths of the last ones are only reported by a step after them.
        let bounds = emitter.bounds(&state.settings);
        let lingers =
            !self.sub_emitter_path.is_empty() && state.seen_since.is_some() && !state.has_counted_none();
        state.bounds = bounds.or(state.bounds.filter(|_| lingers));
        state.world_bounds()
    }

    fn take_settings(&mut self, placed: Transform3D) {
        let (flow, texture) = self.flow(placed).unzip();
        let (air, stirred) = self.air().unzip();
        let curves = self.curves();
        if std::mem::replace(&mut self.state.curves, curves) != self.state.curves {
            self.state.drawing.iter_mut().for_each(|drawing| drawing.dressed_for = None);
        }
        let near = self.state.world_bounds().unwrap_or(Bounds::at(self.state.pose.position));
        let mut settings =
            Settings { push: self.push_within(near).unwrap_or(0.0), ..self.settings(flow, air) };
        let state = &mut self.state;
        let space = if self.local_coords { state.pose.matrix() } else { Mat4::IDENTITY };
        if self.local_coords {
            settings = settings.transformed(space.inverse());
        }
        state.spaces = [space, if state.emitter.is_some() { state.spaces[0] } else { space }];
        state.is_local = self.local_coords;
        (state.settings, state.flow, state.air) = (settings, texture, stirred.flatten());
    }

    fn warn_of_duration(&mut self) {
        if !(std::mem::replace(&mut self.has_warned, true) || Engine::singleton().is_editor_hint()) {
            let name = path_in_scene(&self.base());
            warn(format!(
                "VfxParticleEmitter3D \"{name}\": duration is 0, so it emits nothing. Raise it, or turn on looping."
            ));
        }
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
        let is_seen = showing.is_seen && self.base().is_visible() && showing.alpha > 0.0;
        let is_seen =
            is_seen && (!self.meets_world() || (WORLD_KERNELS.are_supported() && WORLD_KERNELS.are_ready()));
        let bounds =
            self.state.world_bounds().filter(|_| is_seen).map(|own| showing.custom_bounds.unwrap_or(own));
        let Some(bounds) = bounds.filter(|bounds| bounds.half().is_finite()) else {
            return self.state.hide();
        };
        let layers = self.layers as u32;
        let dress = Dress { alpha: showing.alpha, backing: self.backing(showing.audience.of_layers(layers)) };
        let tracks_motion = showing.audience.of_layers(layers).any(|it| it.tracks_motion);
        let Some(is_new) = self.update_drawing(dress, tracks_motion) else { return self.state.hide() };

        // In a pause only a camera that moves around sorted particles, or a changed setting, needs a step.
        let EmitterState { mut settings, spaces: [space, _], pose, .. } = self.state;
        let is_sorted = settings.blend == Blend::Sorted;
        let view = is_sorted.then(|| showing.audience.view_for(bounds, layers)).flatten().unwrap_or_default();
        let view = if self.local_coords && is_sorted { view.transformed(space.inverse()) } else { view };
        let frame =
            Pose { position: showing.origin, ..if self.mesh.is_some() { pose } else { Pose::default() } };
        if self.mesh.is_some() {
            let alpha = self.vertex_alpha(showing.alpha);
            (settings.start_color.w, settings.end_color.w) =
                (settings.start_color.w * alpha, settings.end_color.w * alpha);
        }
        let purpose = Some((settings, Drawn { view, space, frame, curves: self.state.curves.clone() }));
        let has_changed = std::mem::replace(&mut self.state.stepped_for, purpose) != self.state.stepped_for;
        let is_behind = self.state.emitter.as_ref().is_some_and(Emitter::is_behind);
        if has_changed || is_new || is_behind || self.state.seen_since.is_none() {
            self.step(showing, batch);
        }
        let Some(drawing) = &mut self.state.drawing else { return };
        let mirror = Mat3::from_diagonal(Vec3::ONE.with_x(frame.handedness()));
        let bounds = bounds.moved(-frame.position).transformed(mirror);
        drawing.instance.show(Placement {
            scenario: showing.scenario,
            transform: instance_transform(frame),
            bounds: Aabb::new(vector3(bounds.min), vector3(2.0 * bounds.half())).grow(0.001),
            sorting_offset: f32::from(showing.rank) * RANK_OFFSET,
        });
    }

    fn step(&mut self, showing: &Showing, batch: &mut Batch) -> Option<()> {
        let (anchor, frame) = (self.state.emitter.as_ref()?.anchor(), (showing.scenario, showing.delta));
        let (neighbours, has_water) =
            self.neighbours(batch, frame, self.state.spaces, (self.state.bounds?, anchor));
        let (node, state) = (self.to_gd().upcast::<Node>(), &mut self.state);
        let (swarm, (settings, drawn)) = (&mut state.drawing.as_mut()?.swarm, state.stepped_for.as_ref()?);
        let mut settings = *settings;
        settings.reports.splashes = has_water;
        let (mut step, runs) = state.emitter.as_mut()?.take_step(&settings, drawn, neighbours);
        swarm.number(&mut step);
        state.seen_since.get_or_insert(swarm.steps());
        if step.births > 0 {
            state.last_births = swarm.steps();
        }
        let (flow, to_world) = (state.flow.map(Rid::to_u64), drawn.space * Mat4::from_translation(anchor));
        batch.add(
            Job {
                buffers: swarm.buffers,
                step,
                runs,
                to_world,
                flow,
                air: state.air,
                tally: swarm.tally.clone(),
            },
            &node,
        );
        Some(())
    }
}

/// Where the MultiMesh stands. It is mirrored with its meshes, so that Godot culls the right faces.
fn instance_transform(frame: Pose) -> Transform3D {
    Transform3D::new(Basis::from_diagonal(frame.handedness(), 1.0, 1.0), vector3(frame.position))
}
