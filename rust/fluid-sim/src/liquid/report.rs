//! What comes back from the GPU, a few frames late.

use fluid_shaders::liquid::shared::*;
use fluid_shaders::liquid_world::shared::SENSOR_WORDS;
use glam::Vec3;

use super::{Body, Load};

/// The most sensors that one liquid reads in a frame.
pub const MAX_SENSORS: usize = crate::ink::MAX_SENSORS;
pub(super) const FIRST_SENSOR: u32 = REPORT_BODIES + MAX_BODIES * BODY_WORDS;

/// The means over a sensor's form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The sensor's key.
    pub key: u64,
    /// The share that is in liquid.
    pub submersion: f32,
    /// Of that liquid, in cells per second.
    pub velocity: Vec3,
}

/// A liquid at the end of a frame.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Its particles.
    pub count: u32,
    /// Whether any were refused for lack of room.
    pub was_full: bool,
    /// Whether any spray, foam or bubble lives.
    pub has_foam: bool,
    /// One for each sensor.
    pub readings: Vec<Reading>,
    /// One for each rigid body, by its key.
    pub loads: Vec<(u64, Load)>,
    pub(super) is_calm: bool,
    /// The number of its frame, and the most particles that had been added by then.
    pub(super) serial: u64,
    pub(super) added: f64,
}

/// What a report was asked about.
pub(super) struct Question {
    pub serial: u64,
    pub added: f64,
    pub sensors: Vec<u64>,
    pub bodies: Vec<Body>,
    pub metre: f32,
    /// Otherwise only the sensors were read.
    pub is_whole: bool,
}

pub(super) fn bytes(sensors: usize) -> usize {
    size_of::<i32>() * (FIRST_SENSOR as usize + SENSOR_WORDS as usize * sensors)
}

impl Report {
    /// Takes an answer, unless it has a later one.
    pub(super) fn update(&mut self, question: &Question, answer: &[u8]) {
        if question.serial <= self.serial || answer.len() < bytes(question.sensors.len()) {
            return;
        }
        let whole = |word: u32| bytemuck::pod_read_unaligned::<i32>(&answer[4 * word as usize..][..4]);
        let number = |word: u32| whole(word) as f32 / REPORT_SCALE;
        let vector = |word: u32| Vec3::new(number(word), number(word + 1), number(word + 2));
        let reading = |(index, key): (u32, &u64)| {
            let first = FIRST_SENSOR + index * SENSOR_WORDS;
            let wet = number(first + 1);
            Reading {
                key: *key,
                submersion: wet / number(first).max(1e-3),
                velocity: vector(first + 2) / wet.max(1.0),
            }
        };
        (self.serial, self.readings) = (question.serial, (0..).zip(&question.sensors).map(reading).collect());
        if !question.is_whole {
            return;
        }
        let load = |(index, body): (u32, &Body)| {
            let first = REPORT_BODIES + index * BODY_WORDS;
            let load = Load {
                centre: body.centre,
                displaced: vector(first),
                moment: vector(first + 3) * body.radius,
                flow: vector(first + 6) * question.metre / number(first + 9).max(1.0),
                wet_area: number(first + 10),
                waterline: number(first + 11),
                radius: body.radius,
            };
            (body.key, load)
        };
        self.loads = (0..).zip(&question.bodies).map(load).collect();
        (self.count, self.added) = (whole(REPORT_COUNT) as u32, question.added);
        self.was_full |= whole(REPORT_FULL) != 0;
        self.has_foam = whole(REPORT_FOAM) != 0;
        // A few particles always stir at the walls.
        self.is_calm = 200 * whole(REPORT_RESTLESS) as u32 <= self.count && !self.has_foam;
    }
}
