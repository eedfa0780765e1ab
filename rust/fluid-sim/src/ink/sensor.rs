//! Asking the GPU what a simulation holds, and hearing back frames later without waiting.

use std::sync::Arc;

use fluid_gpu::Id;
use fluid_shaders::ink::shared::{self, READING_WORDS, REPORT_HEADER, Sensor};
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};
use parking_lot::Mutex;

use crate::ink::segments::Sheet;
use crate::ink::{Outline, Summary};

/// The most sensors that one simulation reads in a frame.
pub const MAX_SENSORS: usize = shared::MAX_SENSORS as usize;

/// One form of a sensor, in one frame. Forms that follow each other under one key are read as their union.
#[derive(Clone, Debug, PartialEq)]
pub struct SensorInput {
    /// Names the sensor in the readings.
    pub key: u64,
    /// Where it is.
    pub outline: Outline,
}

/// The means over a sensor's form. What it covers beyond the area counts as empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The sensor's key.
    pub key: u64,
    /// Premultiplied colour, and density.
    pub ink: Vec4,
    /// In the domain's pixels per second.
    pub velocity: Vec2,
    /// The temperature.
    pub temperature: f32,
}

/// What has come back from the GPU.
#[derive(Debug, Default)]
pub(crate) struct Mailbox {
    /// The latest step that was found to have no visible ink.
    pub empty_at: u32,
    /// The step that the readings are of. Answers about earlier steps are dropped.
    pub read_at: u32,
    pub readings: Vec<Reading>,
    /// The latest step whose active tiles were counted, and their count.
    pub active_tiles: (u32, u32),
    /// The latest copy for scripts, and the number of its request. Answers to earlier ones are dropped.
    pub summary: Option<Summary>,
    pub summarized_at: u32,
}

/// A request to read a report buffer once the frame has run, without waiting for it.
pub(crate) struct Probe {
    pub report: Id,
    /// Where its words start in that buffer.
    pub start: u32,
    pub serial: u32,
    /// Whether the step looked for visible ink.
    pub looked: bool,
    /// Whether the report holds a count of active tiles.
    pub counted: bool,
    pub keys: Vec<u64>,
    pub mailbox: Arc<Mutex<Mailbox>>,
}

/// The bytes of a report of this many sensors.
pub(crate) const fn report_bytes(sensors: usize) -> usize {
    size_of::<u32>() * (REPORT_HEADER as usize + READING_WORDS as usize * sensors)
}

impl Probe {
    /// How many bytes it wants from the start of the buffer.
    pub fn bytes(&self) -> usize {
        size_of::<u32>() * self.start as usize + report_bytes(self.keys.len())
    }

    /// Hands the buffer's content to the simulation that asked. Any thread may call it, at any time.
    /// An empty report stands for a simulation that holds nothing.
    pub fn answer(&self, report: &[u8]) {
        let report = report.get(size_of::<u32>() * self.start as usize..).unwrap_or_default();
        let mut mailbox = self.mailbox.lock();
        if self.counted && self.serial > mailbox.active_tiles.0 {
            mailbox.active_tiles =
                (self.serial, report.get(4..8).map_or(u32::MAX, bytemuck::pod_read_unaligned));
        }
        if self.looked && !report.starts_with(&self.serial.to_le_bytes()) {
            mailbox.empty_at = mailbox.empty_at.max(self.serial);
        }
        if self.serial > mailbox.read_at {
            let each = report_bytes(1) - report_bytes(0);
            let values = report.get(report_bytes(0)..).unwrap_or_default().chunks_exact(each);
            let reading = |(key, bytes): (&u64, &[u8])| {
                let [r, g, b, a, x, y, temperature]: [f32; READING_WORDS as usize] =
                    bytemuck::pod_read_unaligned(bytes);
                Reading { key: *key, ink: Vec4::new(r, g, b, a), velocity: Vec2::new(x, y), temperature }
            };
            mailbox.read_at = self.serial;
            mailbox.readings.clear();
            mailbox.readings.extend(self.keys.iter().zip(values).map(reading));
        }
    }
}

/// Writes the sensors that reach into the area. Returns the first one's index, and their keys.
pub(crate) fn write(sheet: &mut Sheet, inputs: &[SensorInput]) -> (u32, Vec<u64>) {
    let (mut sensors, mut keys, mut outlines) = (Vec::new(), Vec::new(), Vec::new());
    let least = 0.25 * sheet.cell_pixels();
    for forms in inputs.chunk_by(|a, b| a.key == b.key) {
        outlines.clear();
        outlines.extend(forms.iter().filter_map(|form| form.outline.describe(sheet, least)));
        let union = |a: Vec4, b: Vec4| Vec4::from((a.xy().min(b.xy()), a.zw().max(b.zw())));
        let bounds = outlines.iter().map(|outline| outline.bounds).reduce(union);
        let reaches = |bounds: &Vec4| {
            bounds.xy().cmplt(sheet.area.extent()).all() && bounds.zw().cmpgt(Vec2::ZERO).all()
        };
        if let Some(bounds) = bounds.filter(|bounds| reaches(bounds) && keys.len() < MAX_SENSORS) {
            let range = sheet.frame.push_all(&outlines) + UVec2::new(0, outlines.len() as u32);
            sensors.push(Sensor { bounds, outlines: range, ..Default::default() });
            keys.push(forms[0].key);
        }
    }
    (if keys.is_empty() { 0 } else { sheet.frame.push_all(&sensors) }, keys)
}
