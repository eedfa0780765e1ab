//! Where the particles can be, and about how many there are, without asking the GPU.
//!
//! Those born at about the same time form a cohort: a box of positions and a box of velocities. Motion is linear in
//! both, so moving the boxes' corners as particles keeps every particle inside, also when settings change.

use glam::{Mat3, Vec2, Vec3};

use super::emission::Births;
use super::settings::shape_bounds;
use super::{Bounds, Flow, Settings};

/// A cohort takes births for this share of the longest life.
const COHORT_SHARE: f64 = 1.0 / 8.0;
/// Only changing the lifetime makes this many. The newest then stays open.
const MAX_COHORTS: usize = 32;
/// Sizes are stored in half floats, and positions gather rounding errors.
const MARGIN: f32 = 1.01;
/// The kernels' dither leaves a particle a few floats off its path. This is a share of its coordinates.
const DITHER_MARGIN: f32 = 8.0 * f32::EPSILON;

#[derive(Clone, Copy)]
struct Cohort {
    /// Positions are relative to this, as far from the world's origin a frame's way would be rounded off.
    origin: Vec3,
    /// As if the air were still.
    position: Bounds,
    velocity: Bounds,
    /// Where a flow can have taken them.
    carried: Option<Bounds>,
    /// Where they can be, and their top speed, once anything may have taken them any way.
    roamed: Option<(Bounds, f32)>,
    first_birth: f64,
    last_birth: f64,
    last_death: f64,
    count: u64,
    lifetime: Vec2,
    size: f32,
}

/// The exact effect of some time under gravity and drag.
struct Flight {
    /// The way that a velocity of 1 makes.
    coast: f32,
    kept: f32,
    fall: Vec3,
    gain: Vec3,
    /// The way that an acceleration of 1 makes.
    push: f32,
}

impl Flight {
    fn new(time: f64, settings: &Settings) -> Self {
        let drag = f64::from(settings.drag());
        let (coast, push) = if drag * time < 1e-6 {
            (time, 0.5 * time * time)
        } else {
            let coast = -(-drag * time).exp_m1() / drag;
            (coast, (time - coast) / drag)
        };
        let (fall, gain) = (settings.acceleration() * push as f32, settings.acceleration() * coast as f32);
        Self { coast: coast as f32, kept: (-drag * time).exp() as f32, fall, gain, push: push as f32 }
    }

    /// For particles within a box and under a speed, which an acceleration may take any way.
    fn roam(&self, (within, speed): (Bounds, f32), acceleration: f32) -> (Bounds, f32) {
        let way = speed * self.coast + acceleration * self.push;
        (within.grown(Vec3::splat(way)), speed * self.kept + acceleration * self.coast)
    }
}

impl Cohort {
    fn new(births: &Births, now: f64, settings: &Settings) -> Self {
        let (first, last) = (births.first.pose, births.last.pose);
        // Between two rotations a point swings out from the chord by at most this share of its distance.
        let swing = 1.0 - first.rotation.dot(last.rotation).abs().min(1.0);
        let turned = |local: Bounds| {
            let local = local.transformed(last.skew);
            let reach = local.reach();
            let [first, last] = [first, last].map(|pose| local.transformed(Mat3::from_quat(pose.rotation)));
            first.with(last).grown(Vec3::splat(swing * reach))
        };
        let path = Bounds::default().with(Bounds::at(last.position - first.position));
        let launch = turned(settings.launch());
        // They have flown for anything from no time to the age of the first.
        let flight = Flight::new((now - births.first.time).min(settings.lifetime.y.into()), settings);
        let up_to = |most: Bounds| most.with(Bounds::default());
        let way = up_to(launch.times(flight.coast)).plus(up_to(Bounds::at(flight.fall)));
        let start = path.plus(turned(shape_bounds(settings.shape, settings.shape_size)));
        // The youngest have not slowed down.
        let roam = |acceleration| {
            let (within, speed) = flight.roam((start, launch.reach()), acceleration);
            (within, speed.max(launch.reach()))
        };
        Self {
            origin: first.position,
            position: start.plus(way),
            roamed: settings.roaming().map(roam),
            velocity: launch.with(launch.times(flight.kept).plus(Bounds::at(flight.gain))),
            carried: None,
            first_birth: births.first.time,
            last_birth: births.last.time,
            last_death: births.last.time + f64::from(settings.lifetime.y),
            count: births.count,
            lifetime: settings.lifetime,
            size: settings.start_size.y.max(settings.end_size.y),
        }
    }

    fn roaming(&self) -> (Bounds, f32) {
        self.roamed.unwrap_or((self.position, self.velocity.reach()))
    }

    fn fly(&mut self, flight: &Flight, settings: &Settings) {
        let acceleration = settings.roaming().or(self.roamed.map(|_| settings.acceleration().length()));
        self.roamed = acceleration.map(|acceleration| flight.roam(self.roaming(), acceleration));
        let way = self.velocity.times(flight.coast).plus(Bounds::at(flight.fall));
        self.position = self.position.plus(way);
        self.carried = self.carried.map(|carried| carried.plus(way));
        self.velocity = self.velocity.times(flight.kept).plus(Bounds::at(flight.gain));
    }

    fn adopt(&mut self, younger: Self) {
        let [(own, speed), (other, other_speed)] = [&*self, &younger].map(Self::roaming);
        let both = (own.with(other.moved(younger.origin - self.origin)), speed.max(other_speed));
        self.roamed = self.roamed.or(younger.roamed).and(Some(both));
        self.position = self.position.with(younger.position.moved(younger.origin - self.origin));
        self.velocity = self.velocity.with(younger.velocity);
        self.last_birth = younger.last_birth;
        self.last_death = self.last_death.max(younger.last_death);
        self.count += younger.count;
        self.lifetime = younger.lifetime;
        self.size = self.size.max(younger.size);
    }

    /// How many are expected to be alive.
    fn survivors(&self, now: f64) -> f64 {
        const SAMPLES: u64 = 64;
        let (least, most) = (f64::from(self.lifetime.x), f64::from(self.lifetime.y));
        let samples = self.count.min(SAMPLES);
        let chance = |sample: u64| {
            let along = sample as f64 / (samples - 1).max(1) as f64;
            let age = now - self.first_birth - (self.last_birth - self.first_birth) * along;
            ((most - age) / (most - least).max(1e-12)).clamp(0.0, 1.0)
        };
        (0..samples).map(chance).sum::<f64>() * self.count as f64 / samples as f64
    }
}

/// All of an emitter's particles that may still live.
#[derive(Default)]
pub struct Cohorts(Vec<Cohort>);

impl Cohorts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, births: &Births, now: f64, settings: &Settings) {
        let born = Cohort::new(births, now, settings);
        let (open_for, is_full) =
            (COHORT_SHARE * f64::from(settings.lifetime.y), self.0.len() >= MAX_COHORTS);
        match self.0.last_mut() {
            Some(open) if is_full || born.last_birth - open.first_birth < open_for => open.adopt(born),
            _ => self.0.push(born),
        }
    }

    /// Lets the `delta` seconds up to `now` pass.
    pub fn advance(&mut self, now: f64, delta: f64, births: Option<&Births>, settings: &Settings) {
        let flight = Flight::new(delta, settings);
        self.0.iter_mut().for_each(|cohort| cohort.fly(&flight, settings));
        births.inspect(|births| self.add(births, now, settings));
        self.0.retain(|cohort| cohort.last_death > now);
        // A flow can take a particle anywhere over its rectangle or in its box, and then fling it off an edge.
        let coast = Flight::new(f64::from(settings.lifetime.y), settings).coast;
        for cohort in &mut self.0 {
            let flat = settings.flow.map(|flow| {
                let [right, down] = flow.axes();
                let moved = Flow { corner: flow.corner - cohort.origin, ..flow };
                moved
                    .swept_through(cohort.position)
                    .grown((right.abs() + down.abs()) * flow.max_speed * coast)
            });
            let deep = settings.air.and_then(|air| air.flow).map(|(placed, _, max_speed)| {
                Bounds { min: Vec3::ZERO, max: Vec3::ONE }
                    .placed(placed)
                    .moved(-cohort.origin)
                    .grown(Vec3::splat(max_speed * coast))
            });
            cohort.carried = [cohort.carried, flat, deep].into_iter().flatten().reduce(Bounds::with);
        }
    }

    /// The box around all that is drawn, if the GPU keeps positions relative to `anchor`.
    pub fn bounds(&self, settings: &Settings, anchor: Vec3) -> Option<Bounds> {
        let drawn = |cohort: &Cohort| {
            let (own, speed) = cohort.roaming();
            let centres = cohort.carried.map_or(own, |carried| carried.with(own));
            let error =
                centres.half() * (MARGIN - 1.0) + cohort.origin.abs().max(anchor.abs()) * DITHER_MARGIN;
            centres
                .grown(error + (cohort.size * settings.radius + speed * settings.stretch.0) * MARGIN)
                .moved(cohort.origin)
        };
        self.0.iter().map(drawn).reduce(Bounds::with)
    }

    pub fn expected_count(&self, now: f64) -> f64 {
        self.0.iter().map(|cohort| cohort.survivors(now)).sum()
    }
}
