//! The textures that users give to brushes and forces.

use fluid_shaders::ink::shared::{self, PICTURE_LINEAR, PICTURE_NEAREST, PICTURE_PREMULTIPLIED};
use glam::{Vec2, Vec4};

/// How many different textures one simulation can read in a frame.
pub const PICTURE_SLOTS: usize = 12;

/// Names a user's texture to a runner. The default stands for a blank one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureId(pub u64);

/// A region of a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    /// The texture.
    pub texture: TextureId,
    /// The whole texture's size in texels.
    pub texture_size: Vec2,
    /// The region's corner in texels.
    pub origin: Vec2,
    /// The region's size in texels.
    pub size: Vec2,
    /// Its colours are multiplied by alpha, as a transparent viewport's are.
    pub premultiplied: bool,
    /// Its colours are linear, as an HDR viewport's are.
    pub linear: bool,
    /// It is read without filtering.
    pub nearest: bool,
}

/// The textures that one simulation binds in a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slots {
    pub textures: [TextureId; PICTURE_SLOTS],
    pub used: usize,
    pub overflowed: bool,
    /// Whether anything has been bound since this was last cleared.
    pub is_read: bool,
}

impl Slots {
    /// How many more textures it takes.
    pub fn room(&self) -> usize {
        PICTURE_SLOTS - self.used
    }

    /// Gives the picture a slot, if one is left. `texels_per_sample` chooses its mipmap.
    pub fn bind(&mut self, picture: &Picture, texels_per_sample: f32) -> Option<shared::Picture> {
        let known = self.textures[..self.used].iter().position(|texture| *texture == picture.texture);
        let slot = known.unwrap_or(self.used);
        if slot == PICTURE_SLOTS {
            self.overflowed = true;
            return None;
        }
        (self.textures[slot], self.is_read) = (picture.texture, true);
        self.used = self.used.max(slot + 1);

        let corners = |inset: Vec2| {
            let (low, high) = (picture.origin + inset, picture.origin + picture.size - inset);
            Vec4::from((low / picture.texture_size, high / picture.texture_size))
        };
        // A mipmap of a region would mix in its neighbours.
        let whole = picture.size == picture.texture_size;
        let lod = if whole && !picture.nearest { texels_per_sample.max(1.0).log2() } else { 0.0 };
        Some(shared::Picture {
            region: corners(Vec2::ZERO),
            inset: corners(0.5 * picture.size.min(Vec2::splat(lod.ceil().exp2()))),
            size: picture.texture_size,
            slot: slot as u32,
            flags: flag(picture.premultiplied, PICTURE_PREMULTIPLIED)
                | flag(picture.linear, PICTURE_LINEAR)
                | flag(picture.nearest, PICTURE_NEAREST),
            lod,
            ..Default::default()
        })
    }
}

/// `bit` if `on`.
pub(crate) fn flag(on: bool, bit: u32) -> u32 {
    if on { bit } else { 0 }
}
