//! The planes, heights and triangles of shapes, kept on the GPU for the systems that read them in every frame.

use std::collections::HashMap;
use std::sync::Arc;

use fluid_gpu::{Descriptor, Id, Recording};
use glam::Vec3;

use super::forms::Shelf;
use super::{Shape, tree};

/// In floats. The most is what every GPU can bind.
const LEAST_ROOM: usize = 1 << 12;
const MOST_ROOM: usize = 1 << 25;

struct Filed {
    /// Keeps its address from being used again, and tells when its shape is gone.
    data: Arc<[f32]>,
    place: [u32; 2],
    length: usize,
}

/// The buffer `form_data`. A shape keeps its place until [`Self::tidy`].
#[derive(Default)]
pub struct Store {
    /// By the address of their data.
    filed: HashMap<usize, Filed>,
    used: usize,
    /// The end of what is used, which is not yet on the GPU.
    unsent: Vec<f32>,
    buffer: Option<(Id, usize)>,
    has_overflowed: bool,
}

/// The corners in the order of their tree, and then its boxes as `sweep.wgsl` reads them. Also the count of those.
fn with_tree(corners: &[f32]) -> (Vec<f32>, u32) {
    let mut triangles: Vec<[Vec3; 3]> = bytemuck::pod_collect_to_vec(&corners[..corners.len() / 9 * 9]);
    let tree = tree::grow(&mut triangles, |&[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]);
    let boxes = tree.iter().flat_map(|it| {
        let own = if it.branches == 0 { it.items.len() } else { 0 };
        [it.corners[0], it.corners[1], Vec3::new(it.branches as f32, it.items.start as f32, own as f32)]
    });
    (triangles.into_iter().flatten().chain(boxes).flat_map(|it| it.to_array()).collect(), tree.len() as u32)
}

impl Shelf for &mut Store {
    fn file(&mut self, shape: &Shape) -> Option<[u32; 2]> {
        let Some(data) = shape.data() else { return Some([0; 2]) };
        if let Some(filed) = self.filed.get(&data.as_ptr().addr()) {
            return Some(filed.place);
        }
        // A tree takes less room than its triangles.
        let fits = self.used + 2 * data.len() <= MOST_ROOM;
        self.has_overflowed |= !fits;
        fits.then_some(())?;
        let (floats, boxes) = if shape.is_triangles() { with_tree(data) } else { (data.to_vec(), 0) };
        let place = [self.used as u32, boxes];
        self.filed.insert(data.as_ptr().addr(), Filed { data: data.clone(), place, length: floats.len() });
        self.used += floats.len();
        self.unsent.extend(floats);
        Some(place)
    }
}

impl Store {
    /// The buffer, if it holds all that has been filed.
    pub fn buffer(&self) -> Option<Id> {
        self.buffer.filter(|_| self.unsent.is_empty()).map(|it| it.0)
    }

    /// Brings the buffer up to date. If it creates a larger one, the old one is no longer needed after this frame.
    pub fn send(&mut self, recording: &mut Recording) -> Id {
        let sent = (size_of::<f32>() * (self.used - self.unsent.len())) as u32;
        let (id, _) = *self.buffer.insert(self.buffer.filter(|it| it.1 >= self.used).unwrap_or_else(|| {
            let room = self.used.next_power_of_two().max(LEAST_ROOM);
            let new = recording.create(Descriptor::storage(size_of::<f32>() * room));
            if let Some((old, _)) = self.buffer.filter(|_| sent > 0) {
                recording.copy_buffer((old.into(), 0), (new.into(), 0), sent);
            }
            (new, room)
        }));
        if !self.unsent.is_empty() {
            recording.upload(id, sent, &std::mem::take(&mut self.unsent));
        }
        id
    }

    /// Whether a shape has been left out for want of room since the last call.
    pub fn take_overflow(&mut self) -> bool {
        std::mem::take(&mut self.has_overflowed)
    }

    /// Call between frames. It starts again when most of its shapes are gone, and returns whether it did.
    pub fn tidy(&mut self) -> bool {
        self.filed.retain(|_, it| Arc::strong_count(&it.data) > 1);
        let is_wasteful = self.used > LEAST_ROOM + 2 * self.filed.values().map(|it| it.length).sum::<usize>();
        if is_wasteful {
            *self = Self::default();
        }
        is_wasteful
    }
}
