//! A list of shapes as the kernels read it.

use std::ops::Range;

use fluid_gpu::{Binding, Descriptor, Recording, Resource};
use fluid_shaders::space::Kernel;
use fluid_shaders::space::shared::*;
use glam::{IVec3, UVec2, UVec3};

use super::{Field, Obstacle, Placed};
use crate::ink::MAX_SENSORS;

/// Each method that adds some returns their range.
#[derive(Default)]
pub(crate) struct Forms {
    list: Vec<Form>,
    data: Vec<f32>,
}

/// The buffers `forms` and `form_data`, for one recording.
#[derive(Clone, Copy)]
pub(crate) struct FormsOnGpu(pub [Resource; 2]);

impl FormsOnGpu {
    pub fn bound_to(self, binding: &Binding) -> Option<Resource> {
        ["forms", "form_data"].iter().position(|name| *name == binding.name).map(|index| self.0[index])
    }
}

impl Forms {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    fn add<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        describe: impl Fn(T, &mut Vec<f32>) -> Option<Form>,
    ) -> UVec2 {
        let first = self.list.len() as u32;
        self.list.extend(items.into_iter().filter_map(|it| describe(it, &mut self.data)));
        UVec2::new(first, self.list.len() as u32)
    }

    /// As they move through a part of the frame that lasts `dt` seconds.
    pub fn add_obstacles<'a>(
        &mut self,
        obstacles: impl Iterator<Item = &'a Obstacle>,
        part: &Range<f32>,
        dt: f32,
    ) -> UVec2 {
        self.add(obstacles, |obstacle, data| {
            let now = obstacle.placed.transform;
            let [from, to] =
                [part.start, part.end].map(|share| now + (obstacle.before - now) * (1.0 - share));
            // A wall of two cells holds, so a thinner one is made that thick.
            let form = obstacle.placed.shape.describe(to, 1.0, data)?;
            Some(Form { motion: (to - from) * to.try_inverse()? / dt, tag: obstacle.body, ..form })
        })
    }

    pub fn add_fields(&mut self, fields: &[Field]) -> UVec2 {
        self.add(fields, |field, data| {
            let form = field.placed.shape.describe(field.placed.transform, 0.0, data)?;
            Some(Form {
                tag: field.mode as u32,
                push: field.direction.extend(field.acceleration),
                softness: (0.5 * field.softness * (form.high - form.low).min_element()).max(0.01),
                eddies: field.eddies.max(1.0),
                ..form
            })
        })
    }

    pub fn add_shapes(&mut self, shapes: impl IntoIterator<Item = Placed>) -> UVec2 {
        self.add(shapes, |it, data| it.shape.describe(it.transform, 0.0, data))
    }

    /// Also returns their keys, by their tags. Each shape's `softness` is its weight within its sensor.
    pub fn add_sensors(&mut self, sensors: &[(u64, Placed)]) -> (UVec2, Vec<u64>) {
        let (first, mut keys) = (self.list.len() as u32, Vec::new());
        for shapes in sensors.chunk_by(|a, b| a.0 == b.0).take(MAX_SENSORS) {
            let start = self.add_shapes(shapes.iter().map(|it| it.1.clone())).x;
            let own = &mut self.list[start as usize..];
            let room = |form: &Form| (form.high - form.low).element_product();
            let most = own.iter().map(room).fold(1e-20, f32::max);
            own.iter_mut().for_each(|it| (it.tag, it.softness) = (keys.len() as u32, room(it) / most));
            keys.push(shapes[0].0);
        }
        (UVec2::new(first, self.list.len() as u32), keys)
    }

    pub fn upload(&self, recording: &mut Recording) -> FormsOnGpu {
        FormsOnGpu([bytemuck::cast_slice::<_, u8>(&self.list), bytemuck::cast_slice(&self.data)].map(
            |bytes| {
                let buffer =
                    recording.transient(Descriptor::storage(bytes.len().next_power_of_two().max(1 << 14)));
                if !bytes.is_empty() {
                    recording.upload(buffer, 0, bytes);
                }
                buffer
            },
        ))
    }

    /// The most triangles of any form in `range`.
    pub fn most_triangles(&self, range: UVec2) -> Option<u32> {
        let chosen = self.list[range.x as usize..range.y as usize].iter();
        chosen.filter(|it| it.kind == FORM_KIND_TRIANGLES).map(|it| it.counts.x).max()
    }

    /// Adds the triangles of those in `range` to the buffer `marks`, which has a word for each of `cells`.
    pub fn mark(
        &self,
        recording: &mut Recording,
        own: FormsOnGpu,
        range: UVec2,
        (marks, cells): (Resource, IVec3),
    ) {
        if let Some(most) = self.most_triangles(range) {
            let marking = Marking { cells, first: range.x, end: range.y, ..Marking::default() };
            let groups = UVec3::new(most.clamp(1, TRIANGLE_GROUPS), 1, 1);
            recording
                .stage()
                .dispatch(Kernel::Mark.program(), groups, &marking, |it| own.bound_to(it).unwrap_or(marks));
        }
    }
}
