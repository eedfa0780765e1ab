//! The work of the simulations in atlases, gathered so that each pass runs once for all that share one.

use fluid_gpu::Id;
use fluid_shaders::ink::Kernel;
use fluid_shaders::ink::shared::{Job, REPORT_HEADER};
use glam::UVec2;

use crate::ink::Fields;
use crate::ink::fields::ATLAS_REPORT_WORDS;
use crate::ink::picture::Slots;

/// The most workgroups of a job. All the jobs of a dispatch get as many as the largest, so a large simulation is cut up.
const JOB_GROUPS: UVec2 = UVec2::new(5, 5);
/// The same for the ink's passes, whose workgroups are twice as high as wide.
const INK_JOB_GROUPS: UVec2 = UVec2::new(8, 4);

/// What simulations must have in common to share a dispatch. Dispatches run in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    /// The atlas's grid buffer.
    pub atlas: Id,
    /// Its place in a frame, which is the same whatever passes a simulation leaves out.
    pub order: u32,
    pub kernel: Kernel,
    /// `false` for a kernel that binds no texture of a pair.
    pub odd: bool,
    /// Which of the frame's sets of pictures it binds.
    pub pictures: Option<usize>,
}

/// One dispatch.
pub(crate) struct Batch {
    pub key: Key,
    /// Those of any member, for the atlas's textures and buffers.
    pub fields: Fields,
    pub jobs: Vec<Job>,
    /// For each job.
    pub groups: UVec2,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// In the order of their keys.
    pub list: Vec<Batch>,
    /// The textures that the members read. Members share a set for as long as it has room.
    pub pictures: Vec<Slots>,
    /// Each atlas's report, and the words of it that are taken.
    pub reports: Vec<(Id, u32)>,
    /// Whether most members were on an odd step when this frame began, and how many more end it so than not.
    pub odd: bool,
    pub odd_votes: i32,
    /// The batch that was last added to.
    last: usize,
    /// Lists that are kept for their memory.
    spare: Vec<Vec<Job>>,
}

impl Batches {
    /// Adds a member's pass over `size` elements, of which a workgroup takes `stride`.
    pub fn add(&mut self, key: Key, fields: &Fields, job: Job, size: UVec2, stride: UVec2) {
        // A member's passes mostly follow each other in the list, or the one after.
        let guessed = (self.last + 1..self.list.len()).take(2).find(|index| self.list[*index].key == key);
        let found = guessed.map_or_else(|| self.list.binary_search_by_key(&key, |batch| batch.key), Ok);
        let index = found.unwrap_or_else(|index| {
            let jobs = self.spare.pop().unwrap_or_default();
            self.list.insert(index, Batch { key, fields: *fields, jobs, groups: UVec2::ZERO });
            index
        });
        self.last = index;
        let batch = &mut self.list[index];
        let most = if stride.x == stride.y { JOB_GROUPS } else { INK_JOB_GROUPS };
        if (batch.groups * stride).cmplt(size.min(most * stride)).any() {
            batch.groups = batch.groups.max(((size + stride - 1) / stride).min(most));
        }
        let (reach, mut low) = (most * stride, UVec2::ZERO);
        while low.y < size.y {
            batch.jobs.push(Job { low: low.as_ivec2(), high: (low + reach).min(size).as_ivec2(), ..job });
            low = if low.x + reach.x < size.x {
                low.with_x(low.x + reach.x)
            } else {
                UVec2::new(0, low.y + reach.y)
            };
        }
    }

    /// The number of a set of pictures with room for `count` more, or else of an empty one.
    pub fn pictures_with_room(&mut self, count: usize) -> usize {
        if self.pictures.last().is_none_or(|slots| slots.used > 0 && count > slots.room()) {
            self.pictures.push(Slots::default());
        }
        self.pictures.len() - 1
    }

    /// The start of `words` of an atlas's report, if it has so many left in this frame.
    pub fn reserve_report(&mut self, report: Id, words: u32) -> Option<u32> {
        let index = self.reports.iter().position(|(known, _)| *known == report).unwrap_or_else(|| {
            // Members that ask for nothing write to the first words.
            self.reports.push((report, REPORT_HEADER));
            self.reports.len() - 1
        });
        let taken = &mut self.reports[index].1;
        (*taken + words <= ATLAS_REPORT_WORDS).then(|| std::mem::replace(taken, *taken + words))
    }

    pub fn clear(&mut self) {
        for mut batch in self.list.drain(..) {
            batch.jobs.clear();
            self.spare.push(batch.jobs);
        }
        self.pictures.clear();
        self.reports.clear();
        let votes = std::mem::take(&mut self.odd_votes);
        self.odd = if votes == 0 { self.odd } else { votes > 0 };
    }
}
