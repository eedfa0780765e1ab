//! The cells of a surface.

use fluid_shaders::surface::shared::{MARGIN, TILE};
use glam::{IVec2, Mat4, UVec2, Vec2, Vec3};

/// The most cells along the longest side of what is shown.
pub const MAX_RESOLUTION: u32 = 1024;
/// The grid moves by multiples of so many cells, which the ink's coarser flow can follow.
pub const SCROLL_STEP: f32 = 4.0;
/// The longest side of the copy of the heights that the CPU gets.
const SUMMARY_SIDE: u32 = 320;

/// The count of its cells decides what is allocated, and their size does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// With the margin.
    pub cells: UVec2,
    /// A cell's side in metres.
    pub cell: f32,
}

impl Layout {
    /// For an area of `size` metres, with so many cells along its longest side.
    pub fn new(size: Vec2, resolution: u32) -> Self {
        let cell = size.max_element() / resolution as f32;
        let shown = (size / cell - 0.01).ceil().max(Vec2::ONE).as_uvec2();
        Self { cells: shown.map(|side| side.next_multiple_of(TILE as u32) + 2 * MARGIN as u32), cell }
    }

    pub(super) fn is_sound(self) -> bool {
        let is_fit = |side: u32| {
            side.is_multiple_of(TILE as u32)
                && (3 * MARGIN as u32..=MAX_RESOLUTION + 2 * MARGIN as u32).contains(&side)
        };
        is_fit(self.cells.x) && is_fit(self.cells.y) && self.cell.is_normal() && self.cell > 0.0
    }

    /// From metres around its middle to the grid.
    pub fn to_grid(self) -> Mat4 {
        let middle = 0.5 * self.cells.as_vec2();
        Mat4::from_translation(Vec3::new(middle.x, 0.0, middle.y))
            * Mat4::from_scale(Vec3::splat(self.cell.recip()))
    }

    pub(super) fn count(self) -> usize {
        self.cells.element_product() as usize
    }

    /// The cells along a texel of the summary.
    pub(super) fn stride(self) -> i32 {
        self.cells.max_element().div_ceil(SUMMARY_SIDE).next_power_of_two() as i32
    }

    pub(super) fn summary(self) -> IVec2 {
        self.cells.as_ivec2() / self.stride()
    }
}
