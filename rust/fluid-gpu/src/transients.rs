//! The memory behind transient resources. Both runners use it, so they reuse and free memory alike.

use crate::{BufferUsage, Descriptor, Id, Resource};

/// A buffer of up to this size is rounded up to a power of two, and may idle. All of those take little memory, and
/// the uniform sets that hold them stay with them.
const SMALL_BYTES: u32 = 1 << 18;
/// Any other resource is freed after this many frames without use, or at once when another takes its place.
const IDLE_FRAMES: u64 = 120;

struct Slot {
    id: Id,
    descriptor: Descriptor,
    /// The frame of its last use.
    used: u64,
}

/// The resources that stand for the transients of one recording after another.
#[derive(Default)]
pub struct Transients {
    slots: Vec<Slot>,
    /// For the recording that is being run.
    assigned: Vec<Id>,
    frame: u64,
    /// Whether idle resources are freed at the end of this frame, however briefly they have been idle.
    is_trimming: bool,
}

fn is_small(descriptor: Descriptor) -> bool {
    matches!(descriptor, Descriptor::Buffer(..=SMALL_BYTES, _))
}

impl Transients {
    /// Finds a resource for each of a recording's transients, and has `create` make those that are new.
    pub fn assign(&mut self, wanted: &[Descriptor], mut create: impl FnMut(Id, Descriptor)) {
        self.assigned.clear();
        for &asked in wanted {
            let descriptor = match asked {
                // Some versions of Godot want a uniform buffer of exactly its struct's size.
                Descriptor::Buffer(bytes, usage) if is_small(asked) && usage != BufferUsage::Uniform => {
                    Descriptor::Buffer(bytes.next_power_of_two(), usage)
                }
                _ => asked,
            };
            let is_free = |slot: &Slot| slot.descriptor == descriptor && !self.assigned.contains(&slot.id);
            let index = self.slots.iter().position(is_free).unwrap_or_else(|| {
                let id = Id::unique();
                create(id, descriptor);
                self.slots.push(Slot { id, descriptor, used: 0 });
                self.is_trimming |= !is_small(descriptor);
                self.slots.len() - 1
            });
            self.slots[index].used = self.frame;
            self.assigned.push(self.slots[index].id);
        }
    }

    /// What the runner keeps `resource` as, unless it is the host's or a sampler.
    pub fn id_of(&self, resource: Resource) -> Option<Id> {
        match resource {
            Resource::Kept(id) => Some(id),
            Resource::Transient(index) => Some(self.assigned[index as usize]),
            _ => None,
        }
    }

    /// Has the end of this frame free what the frame has not used.
    pub fn trim(&mut self) {
        self.is_trimming = true;
    }

    /// Has `free` free the resources that are out of use.
    pub fn end_frame(&mut self, free: impl FnMut(Id)) {
        let is_trimming = std::mem::take(&mut self.is_trimming);
        let is_idle = |slot: &mut Slot| match self.frame - slot.used {
            0 => false,
            idle => is_trimming || (idle > IDLE_FRAMES && !is_small(slot.descriptor)),
        };
        self.slots.extract_if(.., is_idle).map(|slot| slot.id).for_each(free);
        self.frame += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count of resources that a frame of these recordings makes, and the count that it frees.
    fn frame(transients: &mut Transients, recordings: &[&[usize]]) -> (usize, usize) {
        let (mut made, mut freed) = (0, 0);
        for sizes in recordings {
            let wanted: Vec<_> = sizes.iter().copied().map(Descriptor::storage).collect();
            transients.assign(&wanted, |_, _| made += 1);
        }
        transients.end_frame(|_| freed += 1);
        (made, freed)
    }

    const LARGE: usize = 1 << 20;

    #[test]
    fn recordings_share_memory_and_the_transients_of_one_do_not() {
        let mut transients = Transients::default();
        assert_eq!(frame(&mut transients, &[&[LARGE, LARGE], &[LARGE]]), (2, 0));
        assert_eq!(frame(&mut transients, &[&[LARGE, LARGE], &[LARGE]]), (0, 0));
    }

    #[test]
    fn a_size_that_changes_in_every_frame_does_not_pile_up() {
        let mut transients = Transients::default();
        frame(&mut transients, &[&[LARGE, 600]]);
        for step in 1..100 {
            assert_eq!(frame(&mut transients, &[&[LARGE + 4 * step, 600 + 4 * step]]), (1, 1));
        }
    }

    #[test]
    fn large_memory_outlasts_a_short_rest_and_small_memory_any() {
        let mut transients = Transients::default();
        frame(&mut transients, &[&[LARGE, 16]]);
        let freed_in = (1..1000).filter(|_| frame(&mut transients, &[]).1 > 0);
        assert_eq!(freed_in.collect::<Vec<_>>(), [IDLE_FRAMES + 1]);
        assert_eq!(frame(&mut transients, &[&[16]]), (0, 0));
    }
}
