//! A list of shapes as the kernels read it.

use std::ops::Range;

use fluid_gpu::{Binding, Descriptor, Id, Recording, Resource};
use fluid_shaders::space::Kernel;
use fluid_shaders::space::shared::*;
use glam::{IVec3, Mat4, UVec2, UVec3, Vec3};

use super::{Field, Obstacle, Placed, Shape, tree};
use crate::ink::MAX_SENSORS;

/// Where the numbers of shapes go.
pub(crate) trait Shelf {
    /// Returns where they start, and the count of boxes in their tree.
    fn file(&mut self, shape: &Shape) -> Option<[u32; 2]>;
}

impl Shelf for Vec<f32> {
    fn file(&mut self, shape: &Shape) -> Option<[u32; 2]> {
        let first = self.len() as u32;
        self.extend(shape.data().iter().flat_map(|it| it.iter()));
        Some([first, 0])
    }
}

/// Each method that adds some returns their range.
pub(crate) struct Forms<S = Vec<f32>> {
    pub list: Vec<Form>,
    pub data: S,
}

fn upload(recording: &mut Recording, bytes: &[u8]) -> Resource {
    let buffer = recording.transient(Descriptor::storage(bytes.len().next_power_of_two().max(1 << 14)));
    if !bytes.is_empty() {
        recording.upload(buffer, 0, bytes);
    }
    buffer
}

/// The buffers `forms` and `form_data`, for one recording.
#[derive(Clone, Copy)]
pub(crate) struct FormsOnGpu(pub [Resource; 2]);

impl FormsOnGpu {
    pub fn bound_to(self, binding: &Binding) -> Option<Resource> {
        ["forms", "form_data"].iter().position(|name| *name == binding.name).map(|index| self.0[index])
    }

    /// For forms whose numbers are in the buffer of a [`Store`](super::Store).
    pub fn stored(recording: &mut Recording, list: &[Form], data: Id) -> Self {
        Self([upload(recording, bytemuck::cast_slice(list)), data.into()])
    }
}

impl Obstacle {
    /// With a box that holds its way through the last `dt` seconds.
    fn swept(&self, least: f32, dt: f32, shelf: &mut impl Shelf) -> Option<Form> {
        let Self { placed: Placed { shape, transform }, before, body } = self;
        let (form, [low, high]) = (shape.describe(*transform, least, shelf)?, shape.bounds(*before));
        let motion = (*transform - *before) * transform.try_inverse()? / dt;
        Some(Form { motion, low: low.min(form.low), high: high.max(form.high), tag: *body, ..form })
    }
}

impl Default for Forms {
    fn default() -> Self {
        Self { list: Vec::new(), data: Vec::new() }
    }
}

impl Forms {
    pub fn upload(&self, recording: &mut Recording) -> FormsOnGpu {
        FormsOnGpu(
            [bytemuck::cast_slice(&self.list), bytemuck::cast_slice(&self.data)]
                .map(|it| upload(recording, it)),
        )
    }
}

impl<S: Shelf> Forms<S> {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    fn add<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        describe: impl Fn(T, &mut S) -> Option<Form>,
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

    /// For `sweep.wgsl`: as thin as they are, and in a tree. They have moved within `dt` seconds.
    pub fn add_colliders(&mut self, obstacles: &[Obstacle], dt: f32) -> UVec2 {
        let describe = |obstacle: &Obstacle| {
            let (form, Placed { shape, transform }) =
                (obstacle.swept(0.0, dt, &mut self.data)?, &obstacle.placed);
            let size = Vec3::from([0, 1, 2].map(|axis| transform.col(axis).length()));
            let unscaled = || Form { to_own: Mat4::from_scale(size) * transform.inverse(), size, ..form };
            Some(if shape.is_triangles() { unscaled() } else { form })
        };
        let (mut leaves, first) =
            (Vec::from_iter(obstacles.iter().filter_map(describe)), self.list.len() as u32);
        // The root would seldom be missed.
        for (number, branch) in tree::grow(&mut leaves, |it| [it.low, it.high]).into_iter().enumerate() {
            let tree::Branch { corners: [low, high], branches, items } = branch;
            let counts = UVec2::X * (branches + items.len()) as u32;
            self.list.extend((number > 0).then_some(Form {
                kind: FormKind::Group as u32,
                low,
                high,
                counts,
                ..Form::default()
            }));
            self.list.extend(leaves[items].iter().filter(|_| branches == 0));
        }
        UVec2::new(first, self.list.len() as u32)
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

    /// For a surface: with boxes that hold their way through the last `dt` seconds, and a `margin` around that.
    pub fn add_wading<'a>(
        &mut self,
        obstacles: impl Iterator<Item = &'a Obstacle>,
        margin: f32,
        dt: f32,
    ) -> UVec2 {
        self.add(obstacles, |obstacle, data| {
            let form = obstacle.swept(1.0, dt, data)?;
            Some(Form { low: form.low - margin, high: form.high + margin, ..form })
        })
    }

    /// Each is at least `least` cells from its middle.
    pub fn add_shapes(&mut self, shapes: impl IntoIterator<Item = Placed>, least: f32) -> UVec2 {
        self.add(shapes, |it, data| it.shape.describe(it.transform, least, data))
    }

    /// Also returns their keys, by their tags. Each shape's `softness` is its weight within its sensor.
    pub fn add_sensors(&mut self, sensors: &[(u64, Placed)]) -> (UVec2, Vec<u64>) {
        let (first, mut keys) = (self.list.len() as u32, Vec::new());
        for shapes in sensors.chunk_by(|a, b| a.0 == b.0).take(MAX_SENSORS) {
            let start = self.add_shapes(shapes.iter().map(|it| it.1.clone()), 0.0).x;
            let own = &mut self.list[start as usize..];
            let room = |form: &Form| (form.high - form.low).element_product();
            let most = own.iter().map(room).fold(1e-20, f32::max);
            own.iter_mut().for_each(|it| (it.tag, it.softness) = (keys.len() as u32, room(it) / most));
            keys.push(shapes[0].0);
        }
        (UVec2::new(first, self.list.len() as u32), keys)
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
