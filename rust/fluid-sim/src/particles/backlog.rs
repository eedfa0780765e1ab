//! The births that the GPU has not been told of, as while an emitter is unseen.

use fluid_shaders::particles::shared::{BirthRun, RUNS};
use glam::{Vec3, Vec4};

use super::emission::{Birth, Births};

/// So many births fit in a run, that those of all runs can be added up in 31 bits.
const MAX_COUNT: u64 = i32::MAX as u64 / RUNS as u64;

/// A few runs of births that follow the emitter's path, from the oldest to the newest.
#[derive(Default)]
pub struct Backlog(Vec<Births>);

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the newest births, and forgets those before the time `oldest`.
    pub fn update(&mut self, births: Option<Births>, oldest: f64) {
        self.0.extend(births);
        self.0.retain_mut(|run| run.since(oldest).map(|rest| *run = rest).is_some());
        if self.0.len() <= RUNS as usize {
            return;
        }
        let joints = (1..self.0.len()).filter(|later| !self.0[*later].follows_jump);
        let errors = joints.map(|later| (later, joining_error(self.0[later - 1], self.0[later])));
        match errors.min_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((later, _)) => self.0[later - 1] = self.0[later - 1].followed_by(self.0.remove(later)),
            // To miss the oldest particles shows less than to strew them along a jump.
            None => _ = self.0.remove(0),
        }
    }

    /// Hands all over for a step that ends at the time `now`, with positions relative to `anchor`.
    pub fn take(&mut self, now: f64, anchor: Vec3) -> [BirthRun; RUNS as usize] {
        let mut runs = [BirthRun::default(); RUNS as usize];
        for (run, Births { first, last, first_number, count, .. }) in runs.iter_mut().zip(self.0.drain(..)) {
            let is_far_side = first.pose.rotation.dot(last.pose.rotation) < 0.0;
            *run = BirthRun {
                first_position: first.pose.position - anchor,
                first_age: (now - first.time) as f32,
                last_position: last.pose.position - anchor,
                last_age: (now - last.time) as f32,
                first_rotation: first.pose.rotation.into(),
                last_rotation: Vec4::from(last.pose.rotation) * if is_far_side { -1.0 } else { 1.0 },
                axis_x: last.pose.skew.x_axis,
                count: count.min(MAX_COUNT) as u32,
                axis_z: last.pose.skew.z_axis,
                first_number: first_number as u32,
            };
        }
        runs
    }
}

/// How far one even run would misplace the births where two meet, for particles that fly 1 m/s for a second.
fn joining_error(earlier: Births, later: Births) -> f32 {
    let gaps = (earlier.count + later.count - 1) as f64;
    let error = |birth: Birth, nth: u64| {
        let joined = earlier.first.towards(later.last, nth as f64 / gaps);
        joined.pose.position.distance(birth.pose.position)
            + joined.pose.rotation.angle_between(birth.pose.rotation)
            + (joined.time - birth.time).abs() as f32
    };
    error(earlier.last, earlier.count - 1).max(error(later.first, earlier.count))
}
