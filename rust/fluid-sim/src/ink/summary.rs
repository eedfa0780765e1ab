//! A small copy of a simulation on the CPU, which answers scripts at once.

use std::sync::Arc;

use fluid_gpu::{AddressMode, Binding, Descriptor, Recording, Resource};
use fluid_shaders::BindingKind;
use fluid_shaders::ink::{Kernel, shared};
use glam::{UVec2, Vec2, Vec4};
use half::f16;
use parking_lot::Mutex;

use crate::ink::sensor::Mailbox;
use crate::ink::{Area, Fields, Texture};

/// The most samples of a copy, which is read back in every frame.
const MAX_SAMPLES: f32 = 32768.0;
/// The most reads along each axis of a sample.
const MAX_TAPS: u32 = 6;

/// The fields at the centres of a grid over the area.
#[derive(Debug)]
pub struct Summary {
    area: Area,
    size: UVec2,
    samples: Vec<[f16; 4]>,
}

/// The fields at one point.
#[derive(Clone, Copy, Default)]
pub struct Sampled {
    /// Of the ink.
    pub density: f32,
    /// Of the fluid.
    pub temperature: f32,
    /// In the domain's pixels per second.
    pub velocity: Vec2,
}

/// A request for a copy of `fields` as they are after a frame.
pub(crate) struct Request {
    pub fields: Fields,
    pub area: Area,
    /// Counts a simulation's requests.
    pub number: u32,
    pub mailbox: Arc<Mutex<Mailbox>>,
}

impl Request {
    pub fn record(self, recording: &mut Recording) {
        let Self { fields, area, number, mailbox } = self;
        let ink = fields.layout.ink;
        let scale = (MAX_SAMPLES / ink.element_product() as f32).sqrt().min(1.0);
        let size = (scale * ink.as_vec2()).as_uvec2().max(UVec2::ONE);
        let bytes = size.element_product() as usize * size_of::<[f16; 4]>();
        let samples = recording.transient(Descriptor::storage(bytes));
        let constants = shared::Summary {
            ink_rect: fields.rect_of(Texture::Ink),
            flow_rect: fields.rect_of(Texture::Velocity),
            size,
            taps: ((ink / size + 1) / 2).min(UVec2::splat(MAX_TAPS)),
        };
        let bind = |binding: &Binding| match binding.kind {
            BindingKind::Sampler => Resource::Sampler(AddressMode::Repeat),
            BindingKind::Buffer => samples,
            _ => fields.bound_to(binding, false).into(),
        };
        let groups = (size + shared::GROUP_SIDE - 1) / shared::GROUP_SIDE;
        recording.stage().dispatch(Kernel::Summarize.program(), groups.extend(1), &constants, bind);
        recording.read_back(samples, bytes as u32, move |read| {
            let mut mailbox = mailbox.lock();
            if let Some(read) = read.get(..bytes).filter(|_| number > mailbox.summarized_at) {
                mailbox.summary = Some(Summary { area, size, samples: bytemuck::pod_collect_to_vec(read) });
                mailbox.summarized_at = number;
            }
        });
    }
}

impl Summary {
    pub(crate) fn shift(&mut self, offset: Vec2) {
        self.area.origin += offset;
    }

    /// At a point of the domain. There is nothing beyond the area.
    pub fn at(&self, point: Vec2) -> Sampled {
        let uv = (point - self.area.origin) / self.area.size;
        if uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all() {
            self.at_uv(uv)
        } else {
            Sampled::default()
        }
    }

    /// The mean density along a line of the domain.
    pub fn mean_density(&self, from: Vec2, to: Vec2) -> f32 {
        let start = ((from - self.area.origin) / self.area.size).as_dvec2();
        let way = ((to - from) / self.area.size).as_dvec2();
        // An axis that the line does not move along gives infinities, which hold all of it or none.
        let (a, b) = (-start / way, (1.0 - start) / way);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        if enters >= leaves {
            return 0.0;
        }
        let count = (2.0 * (way * self.size.as_dvec2()).length() * (leaves - enters)).ceil().max(1.0);
        let share = (leaves - enters) / count;
        let density =
            |n: u32| self.at_uv((start + way * (enters + (f64::from(n) + 0.5) * share)).as_vec2()).density;
        (0..count as u32).map(density).sum::<f32>() * share as f32
    }

    fn at_uv(&self, uv: Vec2) -> Sampled {
        let place = (uv * self.size.as_vec2() - 0.5).max(Vec2::ZERO);
        let read = |x: u32, y: u32| {
            let index = (place.as_uvec2() + UVec2::new(x, y)).min(self.size - 1);
            Vec4::from_array(self.samples[(index.y * self.size.x + index.x) as usize].map(f16::to_f32))
        };
        let t = place.fract();
        let value = read(0, 0).lerp(read(1, 0), t.x).lerp(read(0, 1).lerp(read(1, 1), t.x), t.y);
        Sampled { density: value.x, temperature: value.y, velocity: Vec2::new(value.z, value.w) }
    }
}
