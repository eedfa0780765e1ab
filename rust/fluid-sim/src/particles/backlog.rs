//! The births that the GPU has not been told of, as while an emitter is unseen.

use std::collections::VecDeque;

use fluid_shaders::particles::shared::BirthRun;
use glam::{Vec3, Vec4};

use super::emission::{Birth, Births};

/// The most runs along the emitter's path. Only a step that catches up has more than one.
const RUNS: usize = 4;
/// The most bursts. The oldest give way.
const BURSTS: usize = 1024;

/// A few runs of births that follow the emitter's path, from the oldest to the newest, and bursts.
#[derive(Default)]
pub struct Backlog {
    path: Vec<Births>,
    bursts: VecDeque<Births>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.path.is_empty() && self.bursts.is_empty()
    }

    /// Adds the newest births, and forgets those before the time `oldest`.
    pub fn update(&mut self, births: Option<Births>, oldest: f64) {
        self.bursts.retain(|burst| burst.last.time >= oldest);
        self.path.extend(births);
        self.path.retain_mut(|run| run.since(oldest).map(|rest| *run = rest).is_some());
        if self.path.len() <= RUNS {
            return;
        }
        let joints = (1..self.path.len()).filter(|later| !self.path[*later].follows_jump);
        let errors = joints.map(|later| (later, joining_error(self.path[later - 1], self.path[later])));
        match errors.min_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((later, _)) => {
                self.path[later - 1] = self.path[later - 1].followed_by(self.path.remove(later))
            }
            // To miss the oldest particles shows less than to strew them along a jump.
            None => _ = self.path.remove(0),
        }
    }

    pub fn add_burst(&mut self, burst: Births) {
        if self.bursts.len() == BURSTS {
            self.bursts.pop_front();
        }
        self.bursts.push_back(burst);
    }

    /// Hands all over for a step that ends at the time `now`, with positions relative to `anchor`.
    pub fn take(&mut self, now: f64, anchor: Vec3) -> Vec<BirthRun> {
        let mut total = 0;
        let run = |Births { first, last, first_number, count, .. }| {
            // Those of all runs are added up in 31 bits.
            let (births_before, count) = (total, count.min((i32::MAX as u64 - u64::from(total)) / 2) as u32);
            total += count;
            let is_far_side = first.pose.rotation.dot(last.pose.rotation) < 0.0;
            BirthRun {
                first_position: first.pose.position - anchor,
                first_age: (now - first.time) as f32,
                last_position: last.pose.position - anchor,
                last_age: (now - last.time) as f32,
                first_rotation: first.pose.rotation.into(),
                last_rotation: Vec4::from(last.pose.rotation) * if is_far_side { -1.0 } else { 1.0 },
                axis_x: last.pose.skew.x_axis,
                count,
                births_before,
                axis_z: last.pose.skew.z_axis,
                first_number: first_number as u32,
                ..BirthRun::default()
            }
        };
        self.path.drain(..).chain(self.bursts.drain(..)).map(run).collect()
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
