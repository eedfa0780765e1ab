//! The sizes of a simulation's fields.

use fluid_shaders::ink::shared::PLANES;
use glam::{UVec2, Vec2};

use crate::ink::Texture;

/// The shortest side of the ink texture and of the flow grid.
pub const MIN_SIDE: u32 = 4;
/// The longest side of either: the largest texture that Vulkan guarantees.
pub const MAX_SIDE: u32 = 4096;
/// The most cells of a flow grid. Its buffer then just fits the 128 MiB that Vulkan guarantees.
pub const MAX_FLOW_CELLS: u32 = 2_200_000;

/// With fewer cells, listing the tiles costs about as much as skipping them saves.
const MIN_TILED_CELLS: u32 = 500_000;

/// The sizes that decide what is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// Texels of ink.
    pub ink: UVec2,
    /// Cells of flow.
    pub flow: UVec2,
}

impl Layout {
    /// A flow grid of `scale` times the ink, within the limits.
    ///
    /// The multigrid needs cells that are roughly square. Where the area stretches the ink by more than
    /// √2, the grid is reshaped, in steps, so that animating the area seldom reallocates it.
    pub fn new(ink: UVec2, scale: f32, area: Vec2) -> Self {
        let ink = ink.clamp(UVec2::splat(MIN_SIDE), UVec2::splat(MAX_SIDE));
        let texel = area / ink.as_vec2();
        let reshape = ((texel.x / texel.y).log2().round() / 2.0).exp2();
        let wanted = ink.as_vec2() * scale * Vec2::new(reshape, reshape.recip());
        let by_count = (MAX_FLOW_CELLS as f32 / wanted.element_product()).sqrt();
        let fit = by_count.min(MAX_SIDE as f32 / wanted.max_element()).min(1.0);
        let grow = (MIN_SIDE as f32 / (wanted * fit).min_element()).max(1.0);
        let flow = (wanted * fit * grow).round().as_uvec2();
        Self { ink, flow: flow.clamp(UVec2::splat(MIN_SIDE), UVec2::splat(MAX_SIDE)) }
    }

    /// Whether [`Self::new`] could have given it. That rounds each side, and so may pass the count of cells a little.
    pub(crate) fn is_within_limits(self) -> bool {
        let sides = [self.ink, self.flow].map(|size| size.to_array());
        sides.as_flattened().iter().all(|side| (MIN_SIDE..=MAX_SIDE).contains(side))
            && (self.flow - 1).element_product() <= MAX_FLOW_CELLS
    }

    /// The size of one of its textures.
    pub fn size_of(self, texture: Texture) -> UVec2 {
        match texture {
            Texture::Ink | Texture::MovedInk => self.ink,
            _ => self.flow,
        }
    }

    /// The video memory that fields of these sizes take.
    pub fn bytes(self) -> usize {
        let texels: u32 = Texture::ALL.map(|texture| self.size_of(texture).element_product()).iter().sum();
        8 * texels as usize + self.grid_bytes()
    }

    /// Whether it is large enough to skip its empty tiles.
    pub fn has_tiles(self) -> bool {
        self.flow.element_product() >= MIN_TILED_CELLS
    }

    /// The cells of a multigrid level.
    pub(crate) fn level(self, level: u32) -> UVec2 {
        ((self.flow - 1) >> level) + 1
    }

    /// The first level of at most 2 by 2 cells.
    pub(crate) fn top_level(self) -> u32 {
        self.flow.max_element().next_power_of_two().ilog2() - 1
    }

    /// Where the states of its tiles start in the grid buffer.
    pub(crate) fn tile_states(self) -> i32 {
        (self.grid_bytes() / size_of::<f32>()) as i32
    }

    /// The values in one plane of the grid buffer.
    pub fn plane_len(self) -> usize {
        (self.flow + 1).element_product() as usize
    }

    /// The size of the grid buffer in bytes.
    pub fn grid_bytes(self) -> usize {
        let levels: u32 = (0..=self.top_level()).map(|level| self.level(level).element_product()).sum();
        size_of::<f32>()
            * (PLANES as usize * self.plane_len() + (3 * levels - self.flow.element_product()) as usize)
    }
}
