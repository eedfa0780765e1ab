//! An emitter's running state.

use fluid_shaders::particles::shared::{Step, TICKS_PER_SECOND};
use glam::{Quat, Vec3, Vec4};

use crate::cohorts::Cohorts;
use crate::emission::{Births, Emission};
use crate::{Blend, Bounds, Layout, MAX_LIFETIME, Pose, Settings, View};

/// One playing of an emitter.
///
/// Time passes in [`Self::advance`], and the GPU follows in [`Self::take_step`]. Motion is exact over any time, so
/// steps can be left out while nobody looks: the next one catches up.
#[derive(Default)]
pub struct Emitter {
    seed: u32,
    emission: Emission,
    cohorts: Cohorts,
    /// The births that no step has taken yet.
    waiting: Option<Births>,
    /// The time of the last step, in ticks since the start and on the kernels' clock.
    stepped: (u64, u32),
}

impl Emitter {
    /// An emitter at its start. Equal seeds give equal particles.
    pub fn new(seed: u32) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The seconds that it has played.
    pub fn elapsed(&self) -> f64 {
        self.emission.elapsed
    }

    /// Whether it has emitted for `duration`, where `None` is without end.
    pub fn has_ended(&self, duration: Option<f64>) -> bool {
        self.emission.has_ended(duration)
    }

    /// Whether even the longest life is over.
    pub fn is_empty(&self) -> bool {
        self.cohorts.is_empty()
    }

    /// Whether there are births that the GPU has not been told of.
    pub fn has_waiting_births(&self) -> bool {
        self.waiting.is_some()
    }

    /// Whether time has passed since the last step.
    pub fn is_behind(&self) -> bool {
        self.ticks() != self.stepped.0 || self.has_waiting_births()
    }

    /// How many particles are expected to live, from the rate and the range of lifetimes.
    pub fn expected_count(&self, capacity: u32) -> u32 {
        (self.cohorts.expected_count(self.elapsed()).round() as u32).min(capacity)
    }

    /// The box around every particle; `None` if there is none.
    pub fn bounds(&self, settings: &Settings) -> Option<Bounds> {
        self.cohorts.bounds(settings.radius)
    }

    /// Has the next frame's births start where the emitter then is, and not along its way there.
    pub fn break_trail(&mut self) {
        self.emission.pose = None;
    }

    /// Lets `delta` seconds pass, in which the emitter moves to `pose`.
    pub fn advance(&mut self, delta: f64, pose: Pose, settings: &Settings) {
        let births = self.emission.advance(delta, pose, settings);
        let now = self.elapsed();
        self.cohorts.advance(now, delta, births.as_ref(), settings);
        let waiting = [self.waiting, births].into_iter().flatten().reduce(Births::followed_by);
        self.waiting = waiting.and_then(|births| births.since(now - f64::from(settings.lifetime.y)));
    }

    fn ticks(&self) -> u64 {
        (self.elapsed() * f64::from(TICKS_PER_SECOND)).round() as u64
    }

    /// The step that brings the GPU up to date. Meshes are placed relative to `origin`.
    pub fn take_step(&mut self, settings: &Settings, view: &View, origin: Vec3) -> Step {
        // After the longest life all are dead, so a longer step would be no different.
        let ticks =
            (self.ticks() - self.stepped.0).min(((MAX_LIFETIME + 1.0) * f64::from(TICKS_PER_SECOND)) as u64);
        self.stepped = (self.ticks(), self.stepped.1.wrapping_add(ticks as u32));
        let Births { first, last, first_number, count } = self.waiting.take().unwrap_or_default();
        let is_far_side = first.pose.rotation.dot(last.pose.rotation) < 0.0;
        let (key_shift, key_base) = view.key_range(self.bounds(settings).unwrap_or_default());
        let [flow_u, flow_v] = settings.flow.map_or([Vec4::ZERO; 2], |flow| flow.to_uv());
        let [flow_x, flow_y] = settings.flow.map_or([Vec3::ZERO; 2], |flow| flow.axes());
        Step {
            first_position: first.pose.position,
            first_age: (self.elapsed() - first.time) as f32,
            last_position: last.pose.position,
            last_age: (self.elapsed() - last.time) as f32,
            first_rotation: first.pose.rotation.into(),
            last_rotation: Vec4::from(last.pose.rotation) * if is_far_side { -1.0 } else { 1.0 },
            shape_size: settings.shape_size,
            shape: settings.shape as u32,
            velocity_min: settings.velocity.min,
            cone_cosine: settings.cone_angle.cos(),
            velocity_max: settings.velocity.max,
            seed: self.seed,
            lifetime: settings.lifetime,
            start_size: settings.start_size,
            end_size: settings.end_size,
            angle: settings.angle,
            spin: settings.spin,
            births: count.min(i32::MAX as u64) as u32,
            first_number: first_number as u32,
            gravity: settings.gravity,
            drag: settings.drag(),
            flow_u,
            flow_v,
            flow_x: flow_x * settings.grip,
            has_flow: settings.flow.is_some().into(),
            flow_y: flow_y * settings.grip,
            delta: ticks as f32 / TICKS_PER_SECOND,
            start_color: settings.start_color,
            end_color: settings.end_color,
            orientation: self.emission.pose.map_or(Quat::IDENTITY, |pose| pose.rotation).into(),
            origin,
            mesh_scale: settings.mesh_scale.unwrap_or(0.0),
            eye: view.eye,
            key_base,
            forward: view.forward,
            key_shift,
            clock: self.stepped.1,
            capacity: settings.capacity,
            blocks: Layout { capacity: settings.capacity }.blocks(),
            sorted: (settings.blend == Blend::Sorted).into(),
            fade_in: settings.fade_in,
            ..Step::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    fn fountain() -> Settings {
        Settings {
            capacity: 10_000,
            rate: 1000.0,
            lifetime: Vec2::new(1.0, 3.0),
            velocity: Bounds { min: Vec3::new(-1.0, 5.0, 0.0), max: Vec3::new(1.0, 10.0, 0.0) },
            gravity: Vec3::Y * -10.0,
            ..Settings::default()
        }
    }

    fn played(settings: &Settings, frames: u32) -> Emitter {
        let mut emitter = Emitter::default();
        (0..frames).for_each(|_| emitter.advance(1.0 / 60.0, Pose::default(), settings));
        emitter
    }

    #[test]
    fn a_fountains_bounds_hold_its_parabolas_without_much_to_spare() {
        // The apex is at v² / 2g = 5. After 3 s the slowest is at 5 * 3 - 5 * 9 = -30.
        let Bounds { min, max } = played(&fountain(), 600).bounds(&fountain()).unwrap();
        assert!((5.0..10.0).contains(&max.y) && (-42.0..=-30.0).contains(&min.y), "{min} {max}");
        assert!((3.0..3.6).contains(&max.x) && max.z == 0.0, "{max}");
    }

    #[test]
    fn bounds_keep_the_particles_that_an_emitter_left_behind_until_they_die() {
        let settings = fountain();
        let mut emitter = played(&settings, 60);
        let far = Pose { position: Vec3::X * 100.0, ..Pose::default() };
        emitter.break_trail();
        let mut least_x = |frames| {
            (0..frames).for_each(|_| emitter.advance(1.0 / 60.0, far, &settings));
            emitter.bounds(&settings).unwrap().min.x
        };
        assert!(least_x(170) < -2.8);
        assert!(least_x(40) > 95.0);
    }

    #[test]
    fn the_expected_count_is_the_rate_times_the_mean_life() {
        assert!(played(&fountain(), 600).expected_count(10_000).abs_diff(2000) <= 10);
    }

    #[test]
    fn a_step_after_a_day_unseen_only_has_the_births_that_can_still_live() {
        let settings = fountain();
        let mut emitter = Emitter::default();
        (0..86_400).for_each(|_| emitter.advance(1.0, Pose::default(), &settings));
        let step = emitter.take_step(&settings, &View::default(), Vec3::ZERO);
        assert!(step.births.abs_diff(3000) <= 1 && (step.first_age - 3.0).abs() < 0.002);
        assert!(step.delta > MAX_LIFETIME as f32 && !emitter.is_behind());
    }
}
