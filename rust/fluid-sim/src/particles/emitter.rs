//! An emitter's running state.

use fluid_shaders::particles::shared::{BirthRun, HAS_AIR, HAS_PLANE, Step, TICKS_PER_SECOND};
use glam::{Mat4, Vec3};

use super::backlog::Backlog;
use super::cohorts::Cohorts;
use super::emission::Emission;
use super::{Blend, Bounds, Collision, Curves, Layout, MAX_LIFETIME, Neighbours, Pose, Settings, View};

/// The anchor is a multiple of so many metres, and at most this far from the newest birth along each axis. Floats are
/// then at most 8 µm apart around the emitter.
const ANCHOR_SPACING: f32 = 128.0;

/// The phase of the emitter's own turbulence grows by this each second.
const TURBULENCE_PACE: f64 = 0.12;

/// How the particles are drawn in a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawn {
    /// The camera that they are sorted for, in the space that they move in.
    pub view: View,
    /// From that space to the world.
    pub space: Mat4,
    /// Meshes are placed relative to this, and turned with it.
    pub frame: Pose,
    /// Of their size and colour.
    pub curves: Curves,
}

/// One playing of an emitter.
///
/// Time passes in [`Self::advance`], and the GPU follows in [`Self::take_step`]. Motion is exact over any time, so
/// steps can be left out while nobody looks: the next one catches up.
#[derive(Default)]
pub struct Emitter {
    seed: u32,
    emission: Emission,
    cohorts: Cohorts,
    waiting: Backlog,
    /// The time of the last step, in ticks since the start and on the kernels' clock.
    stepped: (u64, u32),
    /// What the GPU's positions are relative to, from the next step on and until then.
    anchor: Vec3,
    stepped_anchor: Vec3,
    /// From the space that they move in to what the last step's instances held.
    placed: Option<Mat4>,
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
        !self.waiting.is_empty()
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
        self.cohorts.bounds(settings, self.anchor)
    }

    /// Has the next frame's births start where the emitter then is, and not along its way there.
    pub fn break_trail(&mut self) {
        self.emission.pose = None;
    }

    /// Whether the next births do not continue a trail.
    pub fn is_trail_broken(&self) -> bool {
        self.emission.pose.is_none()
    }

    /// Moves the emitter without births along the way, where that way may or may not be a jump.
    pub fn skip_to(&mut self, pose: Pose) {
        self.emission.pose =
            self.emission.pose.filter(|last| last.handedness() == pose.handedness()).and(Some(pose));
    }

    /// Lets `delta` seconds pass, in which the emitter moves to `pose`.
    pub fn advance(&mut self, delta: f64, pose: Pose, settings: &Settings) {
        let births = self.emission.advance(delta, pose, settings);
        if births.is_some() {
            self.anchor_near(pose.position);
        }
        let now = self.elapsed();
        self.cohorts.advance(now, delta, births.as_ref(), settings);
        self.waiting.update(births, now - f64::from(settings.lifetime.y));
    }

    /// Has so many born at once, in addition to its rate.
    pub fn burst(&mut self, pose: Pose, count: u32, settings: &Settings) {
        let births = self.emission.burst(pose, count);
        self.anchor_near(pose.position);
        self.cohorts.add(&births, self.elapsed(), settings);
        self.waiting.add_burst(births);
    }

    /// What the positions of its next step are relative to.
    pub fn anchor(&self) -> Vec3 {
        self.anchor
    }

    fn anchor_near(&mut self, birthplace: Vec3) {
        if (birthplace - self.anchor).abs().max_element() > ANCHOR_SPACING {
            self.anchor = (birthplace / ANCHOR_SPACING).round() * ANCHOR_SPACING;
        }
    }

    fn ticks(&self) -> u64 {
        (self.elapsed() * f64::from(TICKS_PER_SECOND)).round() as u64
    }

    /// The step that brings the GPU up to date.
    pub fn take_step(
        &mut self,
        settings: &Settings,
        drawn: &Drawn,
        neighbours: Neighbours,
    ) -> (Step, Vec<BirthRun>) {
        let Drawn { view, frame, .. } = drawn;
        // After the longest life all are dead, so a longer step would be no different.
        let ticks =
            (self.ticks() - self.stepped.0).min(((MAX_LIFETIME + 1.0) * f64::from(TICKS_PER_SECOND)) as u64);
        self.stepped = (self.ticks(), self.stepped.1.wrapping_add(ticks as u32));
        let anchor = self.anchor;
        let runs = self.waiting.take(self.elapsed(), anchor);
        let (key_shift, key_base) = view.key_range(self.bounds(settings).unwrap_or_default());
        let [flow_u, flow_v] = settings.flow.map_or([Vec3::ZERO; 2], |flow| flow.to_uv());
        let [flow_x, flow_y] = settings.flow.map_or([Vec3::ZERO; 2], |flow| flow.axes());
        let air = settings.air.and_then(|air| air.flow);
        let origin = if settings.mesh_scale.is_some() { frame.position } else { Vec3::ZERO };
        let placed = Mat4::from_translation(-origin) * drawn.space;
        let (bounce, friction) = match settings.collision {
            Some(Collision::Bounce { bounce, friction }) => (bounce, friction),
            _ => (-1.0, 0.0),
        };
        let mut step = Step {
            place: placed * Mat4::from_translation(anchor),
            last_place: self.placed.replace(placed).unwrap_or(placed) * Mat4::from_translation(anchor),
            stretch: settings.stretch.0 / settings.stretch.1.max(1e-6),
            obstacles: neighbours.obstacles,
            forces: neighbours.forces,
            frame_delta: neighbours.delta,
            radius: settings.inner_radius,
            bounce,
            friction,
            turbulence: settings.turbulence.0,
            eddies: settings.turbulence.1,
            phases: [
                (self.elapsed() * TURBULENCE_PACE).fract() as f32,
                crate::space::turbulence_phase(self.elapsed()),
            ]
            .into(),
            reports: settings.reports.bits(),
            to_air: air.map_or(Mat4::ZERO, |it| (Mat4::from_translation(-anchor) * it.0).inverse()),
            air_pull: air
                .map_or(Mat4::ZERO, |it| it.0 * Mat4::from_diagonal((settings.grip / it.1).extend(1.0))),
            last_anchor: std::mem::replace(&mut self.stepped_anchor, anchor) - anchor,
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
            births: runs.iter().map(|run| run.count).sum(),
            handedness: frame.handedness(),
            gravity: settings.acceleration(),
            drag: settings.drag(),
            flow_corner: settings.flow.map_or(Vec3::ZERO, |flow| flow.corner - anchor),
            flow_u,
            flow_v,
            flow_x: flow_x * settings.grip,
            has_flow: u32::from(settings.flow.is_some()) * HAS_PLANE + u32::from(air.is_some()) * HAS_AIR,
            flow_y: flow_y * settings.grip,
            delta: ticks as f32 / TICKS_PER_SECOND,
            start_color: settings.start_color,
            end_color: settings.end_color,
            orientation: frame.rotation.into(),
            mesh_scale: settings.mesh_scale.unwrap_or(0.0),
            eye: view.eye - anchor,
            key_base,
            forward: view.forward,
            key_shift,
            clock: self.stepped.1,
            capacity: settings.capacity,
            blocks: Layout { capacity: settings.capacity }.blocks(),
            sorted: (settings.blend == Blend::Sorted).into(),
            fade_in: settings.fade_in,
            ..Step::default()
        };
        drawn.curves.write(&mut step);
        (step, runs)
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
    fn bounds_follow_a_slow_particle_far_from_the_origin() {
        let velocity = Bounds::at(Vec3::X * 0.1);
        let (duration, lifetime) = (Some(0.001), Vec2::splat(20.0));
        let settings = Settings { velocity, duration, lifetime, gravity: Vec3::ZERO, ..fountain() };
        let (mut emitter, far) = (Emitter::default(), Pose { position: Vec3::X * 8200.0, ..Pose::default() });
        (0..2400).for_each(|_| emitter.advance(1.0 / 240.0, far, &settings));
        let Bounds { min, max } = emitter.bounds(&settings).unwrap();
        assert!(min.x <= 8201.0 && max.x >= 8201.0 && max.x - min.x < 0.05, "{min} {max}");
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
        let (step, runs) = emitter.take_step(&settings, &Drawn::default(), Neighbours::default());
        assert!(step.births.abs_diff(3000) <= 1 && (runs[0].first_age - 3.0).abs() < 0.002);
        assert!(step.delta > MAX_LIFETIME as f32 && !emitter.is_behind());
    }
}
