//! The pictures that all volumes are marched into, and each one's patch of them.

use fluid_gpu::{Format, Id, Recording, Texture};
use glam::{UVec2, Vec2, Vec4};

/// The numbers of a row of `slots`.
const SLOT_WORDS: usize = 12;
/// Patches that do not fit are made smaller by this, until they do.
const SHRINKING: f32 = 0.8;

/// Godot draws one viewport after another, so they all share one set.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Maps {
    pub colors: Id,
    pub depths: Id,
    /// The scene's, for each pixel of each eye.
    pub scene_depths: Id,
    /// For each volume a row for each of two eyes, which `volume.gdshader` describes.
    pub slots: Id,
    /// The most pixels of all eyes side by side.
    pub screen: UVec2,
    /// Of `colors` and `depths`.
    pub size: UVec2,
    /// The most volumes.
    pub capacity: u32,
}

/// A volume's part of the picture, and of the maps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patch {
    /// The corners of the rectangle that it covers, in pixels.
    pub(super) corners: [Vec2; 2],
    /// The pixels along a texel.
    pub(super) pixels: f32,
    /// The depth of its box.
    pub(super) farthest: f32,
    pub(super) place: UVec2,
}

/// What `slots` is to hold.
pub struct Slots(Vec<[f32; SLOT_WORDS]>);

impl Patch {
    /// Its first texel in a lattice that starts at the picture's corner. It has one to spare all round.
    pub(super) fn first(&self) -> Vec2 {
        (self.corners[0] / self.pixels).floor() - 1.0
    }

    pub(super) fn texels(&self) -> UVec2 {
        ((self.corners[1] / self.pixels).ceil() + 1.0 - self.first()).as_uvec2()
    }
}

/// Puts patches in rows within `room`. Returns whether they fit.
fn shelve(patches: &mut [&mut Patch], room: UVec2) -> bool {
    let (mut next, mut bottom) = (UVec2::ZERO, 0);
    patches.iter_mut().all(|patch| {
        if next.x + patch.texels().x > room.x {
            next = UVec2::new(0, bottom);
        }
        patch.place = next;
        (next.x, bottom) = (next.x + patch.texels().x, bottom.max(next.y + patch.texels().y));
        next.x <= room.x && bottom <= room.y
    })
}

impl Maps {
    /// The size that holds two volumes that fill `screen`, at `scale` texels to the pixel.
    pub fn size_for(screen: UVec2, scale: f32, capacity: u32) -> UVec2 {
        let size = (screen.as_vec2() * Vec2::new(scale, (2.0 * scale).min(1.0))).ceil().as_uvec2() + 8;
        // Even the smallest patches have four texels a side.
        size.max(UVec2::splat(16 * (capacity.isqrt() + 1)))
    }

    /// Makes them.
    pub fn create(recording: &mut Recording, screen: UVec2, size: UVec2, capacity: u32) -> Self {
        let mut create = |size, format| recording.create(Texture::flat(size, format));
        let this = Self {
            colors: create(size, Format::Rgba16Float),
            depths: create(size, Format::Rgba16Float),
            scene_depths: create(screen, Format::R32Float),
            slots: create(UVec2::new(SLOT_WORDS as u32, 2 * capacity), Format::R32Float),
            screen,
            size,
            capacity,
        };
        recording.clear(this.slots);
        this
    }

    /// Places the patches of one of so many `eyes`. Where many volumes overlap they get coarser, so that their cost
    /// has a limit.
    pub fn pack<'a>(&self, patches: impl Iterator<Item = &'a mut Patch>, eye: u32, eyes: u32) {
        let (mut patches, room) = (Vec::from_iter(patches), self.size / UVec2::new(eyes, 1));
        patches.sort_by_key(|it| std::cmp::Reverse(it.texels().y));
        while !shelve(&mut patches, room) {
            patches.iter_mut().for_each(|it| it.pixels /= SHRINKING);
        }
        patches.iter_mut().for_each(|it| it.place.x += eye * room.x);
    }

    /// With no volume to be drawn.
    pub fn empty_slots(&self) -> Slots {
        Slots(vec![[0.0; SLOT_WORDS]; 2 * self.capacity as usize])
    }
}

impl Slots {
    /// Has the volume with the number `slot` drawn for an eye of the view that has `stamp`.
    pub fn set(&mut self, (slot, eye): (u32, u32), patch: &Patch, stamp: Vec4) {
        let ([low, high], offset) = (patch.corners, patch.place.as_vec2() - patch.first());
        let rest = Vec4::new(offset.x, offset.y, patch.pixels.recip(), patch.farthest);
        self.0[(2 * slot + eye) as usize] =
            bytemuck::cast([stamp, Vec4::new(low.x, low.y, high.x, high.y), rest]);
    }

    /// Hands them to the materials.
    pub fn upload(&self, recording: &mut Recording, maps: &Maps) {
        recording.upload(maps.slots, 0, &self.0);
    }
}
