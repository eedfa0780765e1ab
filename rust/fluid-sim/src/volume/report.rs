//! What comes back from the GPU, a few frames late.

use fluid_shaders::volume::shared::*;
use glam::{IVec3, Mat4, Vec2, Vec3};
use half::f16;

use super::Layout;

/// The means over a sensor's form.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Reading {
    pub key: u64,
    pub smoke: f32,
    pub temperature: f32,
    /// In global metres per second.
    pub velocity: Vec3,
}

/// All of a volume's fire as one light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fire {
    /// Its middle, on the grid.
    pub centre: Vec3,
    /// Its radiance times its area in square metres, at a brightness of 1.
    pub intensity: Vec3,
}

/// The smoke and the temperature, at a quarter of the flow's resolution.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    blocks: IVec3,
    values: Vec<[f16; 2]>,
    to_grid: Mat4,
}

/// A volume at the end of a frame.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The bricks that hold smoke, heat or fuel.
    pub filled: u32,
    /// Its fire.
    pub fire: Fire,
    /// One for each sensor.
    pub readings: Vec<Reading>,
    /// Empty unless it was asked for.
    pub summary: Summary,
    /// The numbers of the frames that it is of: the last that ran a step, and the last of all.
    pub(super) stepped: u64,
    pub(super) serial: u64,
}

/// What a report was asked about.
pub(super) struct Question {
    pub serial: u64,
    pub sensors: Vec<u64>,
    /// Otherwise only the sensors were read.
    pub has_stepped: bool,
    pub rules: Rules,
}

pub(super) fn bytes(sensors: usize) -> usize {
    4 * (REPORT_SENSORS as usize + SENSOR_WORDS as usize * sensors)
}

pub(super) fn summary_bytes(layout: Layout) -> usize {
    4 * (layout.cells() / SUMMARY_SIDE).element_product() as usize
}

impl Report {
    /// Takes an answer, unless it has a later one.
    pub(super) fn update(&mut self, question: &Question, answer: &[u8]) {
        if question.serial <= self.serial || answer.len() < bytes(question.sensors.len()) {
            return;
        }
        let whole = |word: u32| bytemuck::pod_read_unaligned::<i32>(&answer[4 * word as usize..][..4]);
        let vector =
            |word: u32| IVec3::new(whole(word), whole(word + 1), whole(word + 2)).as_vec3() / REPORT_SCALE;
        let Rules { to_global, cells, extinction, .. } = question.rules;
        let reading = |(index, key): (u32, &u64)| {
            let first = REPORT_SENSORS + index * SENSOR_WORDS;
            let (sums, velocity) = (vector(first), to_global.transform_vector3(vector(first + 3)));
            let weight = sums.x.max(1e-3);
            Reading {
                key: *key,
                smoke: sums.y / weight,
                temperature: sums.z / weight,
                velocity: velocity / weight,
            }
        };
        (self.serial, self.readings) = (question.serial, (0..).zip(&question.sensors).map(reading).collect());
        if question.has_stepped {
            let (glow, face) = (vector(REPORT_GLOW), to_global.determinant().abs().powf(2.0 / 3.0));
            let brightness = glow.dot(Vec3::new(0.2126, 0.7152, 0.0722)).max(1e-6);
            self.fire = Fire {
                centre: (vector(REPORT_PLACE) / brightness).min(Vec3::ONE) * cells.as_vec3(),
                intensity: glow * BRICK.pow(3) as f32 * extinction * face,
            };
            (self.filled, self.stepped) = (whole(REPORT_FILLED) as u32, question.serial);
        }
    }
}

impl Summary {
    pub(super) fn new(layout: Layout, to_grid: Mat4, answer: &[u8]) -> Self {
        Self { blocks: layout.cells() / SUMMARY_SIDE, values: bytemuck::pod_collect_to_vec(answer), to_grid }
    }

    /// Call after the world has moved by `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        self.to_grid *= Mat4::from_translation(-offset);
    }

    fn place_of(&self, point: Vec3) -> Vec3 {
        self.to_grid.transform_point3(point) / SUMMARY_SIDE as f32
    }

    fn sample(&self, place: Vec3) -> Vec2 {
        if self.values.is_empty()
            || !(place.cmpge(Vec3::ZERO).all() && place.cmple(self.blocks.as_vec3()).all())
        {
            return Vec2::ZERO;
        }
        let first = (place - 0.5).floor();
        let corner = |number: i32| {
            let corner = IVec3::new(number & 1, number >> 1 & 1, number >> 2);
            let block = (first.as_ivec3() + corner).clamp(IVec3::ZERO, self.blocks - 1);
            let value = self.values[(block.x + self.blocks.x * (block.y + self.blocks.y * block.z)) as usize];
            Vec2::from(value.map(f32::from))
                * (1.0 - (place - 0.5 - first - corner.as_vec3()).abs()).element_product()
        };
        (0..8).map(corner).sum()
    }

    /// The smoke and the temperature at a global point.
    pub fn at(&self, point: Vec3) -> Vec2 {
        self.sample(self.place_of(point))
    }

    /// The smoke times the metres between two global points.
    pub fn smoke_along(&self, from: Vec3, to: Vec3) -> f32 {
        let (start, way) = (self.place_of(from), self.place_of(to) - self.place_of(from));
        let safe = Vec3::select(way.abs().cmplt(Vec3::splat(1e-9)), Vec3::splat(1e-9), way);
        let (one, other) = (-start / safe, (self.blocks.as_vec3() - start) / safe);
        let (enters, leaves) = (one.min(other).max_element().max(0.0), one.max(other).min_element().min(1.0));
        let inside = (leaves - enters).max(0.0);
        let count = (2.0 * inside * way.length()).ceil().clamp(1.0, 1024.0);
        let sample =
            |number: u32| self.sample(start + way * (enters + inside * (number as f32 + 0.5) / count)).x;
        (0..count as u32).map(sample).sum::<f32>() * inside * from.distance(to) / count
    }
}
