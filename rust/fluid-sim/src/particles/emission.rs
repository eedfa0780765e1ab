//! When and where particles are born, whatever the frame rate.

use super::{Pose, Settings};

/// A birth that is due within this share of the interval between births is not put off by a rounding error.
const SLACK: f64 = 1e-4;

/// One particle's birth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Birth {
    /// In seconds since the emitter began.
    pub time: f64,
    pub pose: Pose,
}

impl Birth {
    pub fn towards(self, other: Self, share: f64) -> Self {
        let pose = Pose {
            position: self.pose.position.lerp(other.pose.position, share as f32),
            rotation: self.pose.rotation.lerp(other.pose.rotation, share as f32),
            skew: other.pose.skew,
        };
        Self { time: self.time + (other.time - self.time) * share, pose }
    }
}

/// One or more births, spread evenly from the first to the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct Births {
    pub first: Birth,
    pub last: Birth,
    /// How many came before.
    pub first_number: u64,
    pub count: u64,
    /// Whether the emitter has jumped since the births before.
    pub follows_jump: bool,
}

impl Births {
    /// These and the ones that follow them, as one even run.
    pub fn followed_by(self, later: Self) -> Self {
        Self { last: later.last, count: self.count + later.count, ..self }
    }

    /// Those from `time` on.
    pub fn since(self, time: f64) -> Option<Self> {
        if time <= self.first.time || time > self.last.time {
            return (time <= self.first.time).then_some(self);
        }
        let gaps = (self.count - 1) as f64;
        let skipped = (gaps * (time - self.first.time) / (self.last.time - self.first.time)).ceil().min(gaps);
        Some(Self {
            first: self.first.towards(self.last, skipped / gaps.max(1.0)),
            first_number: self.first_number + skipped as u64,
            count: self.count - skipped as u64,
            ..self
        })
    }
}

/// An emitter's clock. At a steady rate, the nth birth is at n / rate.
#[derive(Default)]
pub struct Emission {
    pub elapsed: f64,
    born: u64,
    burst_born: u64,
    /// How far it is towards the next birth, from 0 to 1.
    owed: f64,
    /// Where the emitter stood in the last frame, unless it has jumped or been idle since.
    pub pose: Option<Pose>,
    /// Whether it has jumped since its last birth.
    has_jumped: bool,
}

impl Emission {
    pub fn has_ended(&self, duration: Option<f64>) -> bool {
        // Frames that add up to the duration may miss it by their rounding errors.
        duration.is_some_and(|duration| self.elapsed >= duration * (1.0 - 1e-7))
    }

    /// So many births now.
    pub fn burst(&mut self, pose: Pose, count: u32) -> Births {
        let (birth, count) = (Birth { time: self.elapsed, pose }, u64::from(count));
        // Counting down keeps the numbers of the other births as they are.
        self.burst_born += count;
        Births {
            first: birth,
            last: birth,
            first_number: self.burst_born.wrapping_neg(),
            count,
            follows_jump: true,
        }
    }

    /// Lets `delta` seconds pass, in which the emitter moves to `pose`.
    pub fn advance(&mut self, delta: f64, pose: Pose, settings: &Settings) -> Option<Births> {
        // Nobody sees how an idle emitter gets to its next place, and a flip has no way in between.
        let before = self.pose.take().filter(|before| before.handedness() == pose.handedness());
        self.has_jumped |= before.is_none();
        let start = Birth { time: self.elapsed, pose: before.unwrap_or(pose) };
        let had_ended = self.has_ended(settings.duration);
        self.elapsed += delta;
        if had_ended || delta <= 0.0 || settings.rate <= 0.0 {
            return None;
        }
        let end = settings.duration.filter(|_| self.has_ended(settings.duration));
        self.pose = end.is_none().then_some(pose);
        let until = end.unwrap_or(self.elapsed);
        let owed = self.owed + settings.rate * (until - start.time);
        let count = (owed + SLACK).floor();
        let owed_before = std::mem::replace(&mut self.owed, owed - count);
        let birth = |nth: f64| {
            let share = (nth - owed_before) / (settings.rate * delta);
            start.towards(Birth { time: self.elapsed, pose }, share.clamp(0.0, 1.0))
        };
        let births = Births {
            first: birth(1.0),
            last: birth(count),
            first_number: self.born,
            count: count as u64,
            follows_jump: self.has_jumped,
        };
        self.has_jumped &= births.count == 0;
        self.born += births.count;
        (births.count > 0).then_some(births)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// The births of an emitter that moves along X at 1 m/s.
    fn run(rate: f64, duration: Option<f64>, fps: f64, seconds: f64) -> Vec<Births> {
        let settings = Settings { rate, duration, ..Settings::default() };
        let mut emission = Emission { pose: Some(Pose::default()), ..Emission::default() };
        let frame = |frame: u32| {
            let pose = Pose { position: Vec3::X * (f64::from(frame) / fps) as f32, ..Pose::default() };
            emission.advance(1.0 / fps, pose, &settings)
        };
        (1..=(seconds * fps).round() as u32).filter_map(frame).collect()
    }

    fn total(all: &[Births]) -> u64 {
        all.iter().map(|births| births.count).sum()
    }

    #[test]
    fn a_burst_is_rate_times_duration_at_any_frame_rate() {
        for fps in [1.0, 7.0, 30.0, 60.0, 144.0, 240.0] {
            assert_eq!(total(&run(500.0, Some(2.0), fps, 3.0)), 1000, "{fps} fps");
            assert_eq!(total(&run(200.0, Some(0.3), fps, 3.0)), 60, "{fps} fps");
            assert_eq!(total(&run(1e6, Some(0.001), fps, 3.0)), 1000, "{fps} fps");
            assert_eq!(total(&run(0.5, None, fps, 7.0)), 3, "{fps} fps");
        }
    }

    #[test]
    fn the_nth_birth_is_at_n_over_the_rate_on_the_emitters_path() {
        for fps in [9.0, 60.0, 240.0] {
            for births in run(130.0, None, fps, 2.0) {
                for (birth, nth) in [(births.first, 1), (births.last, births.count)] {
                    let due = (births.first_number + nth) as f64 / 130.0;
                    assert!((birth.time - due).abs() < 1e-6);
                    assert!((f64::from(birth.pose.position.x) - due).abs() < 1e-5);
                }
            }
        }
    }

    #[test]
    fn joined_births_drop_the_old_ones_and_keep_their_numbers() {
        let all = run(100.0, None, 60.0, 5.0).into_iter().reduce(Births::followed_by).unwrap();
        let late = all.since(3.995).unwrap();
        assert_eq!((late.first_number, late.count), (399, 101));
        assert!((late.first.time - 4.0).abs() < 1e-6);
        assert!(all.since(5.1).is_none());
    }
}
