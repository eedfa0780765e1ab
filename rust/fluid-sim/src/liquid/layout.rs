//! The size of a liquid's grid, and of the levels of its multigrid.

use glam::{IVec3, Mat4, UVec2, UVec3, Vec3};

/// The most cells of a grid. Its fields then fill the 128 MiB that every GPU can bind.
pub const MAX_CELLS: u32 = 1 << 21;
/// The most cells along one side.
pub const MAX_SIDE: u32 = 4096;
/// A full box holds this many times its particles at rest, at most.
const MOST_DENSITY: f32 = 1.5;
/// In 2D, the pixels that a texel of the pictures should span, and the most texels along a cell.
const TEXEL_PIXELS: f32 = 2.0;
const MOST_DETAIL: u32 = 4;

/// What decides a liquid's memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// With one cell of padding all round. A 2D grid has one along z.
    pub cells: IVec3,
    /// A cell's side in the node's space.
    pub cell_size: f32,
    /// The most particles.
    pub capacity: u32,
}

impl Layout {
    /// For a box of `size`, whose z is 0 in 2D. The error is the count of cells along each side, if that is too many.
    pub fn new(size: Vec3, cell_size: f32, max_particles: u32) -> Result<Self, Vec3> {
        let live = Vec3::new(1.0, 1.0, f32::from(size.z > 0.0));
        let inner = ((size / cell_size).round().max(Vec3::splat(2.0)) * live).max(Vec3::ONE);
        let cells = inner + 2.0 * live;
        if !(cells.element_product() <= MAX_CELLS as f32 && inner.max_element() <= MAX_SIDE as f32) {
            return Err(inner);
        }
        let most = MOST_DENSITY * inner.element_product() * live.element_sum().exp2();
        Ok(Self { cells: cells.as_ivec3(), cell_size, capacity: max_particles.min(most as u32).max(1) })
    }

    /// 2 or 3.
    pub fn axes(self) -> u32 {
        2 + u32::from(self.cells.z > 1)
    }

    /// 1 on each axis that there is.
    pub fn live(self) -> Vec3 {
        Vec3::new(1.0, 1.0, (self.axes() - 2) as f32)
    }

    /// The cells of the box along each axis that there is.
    pub fn inner(self) -> Vec3 {
        (self.cells.as_vec3() - 2.0) * self.live()
    }

    /// From the grid to the node's space, in which the box is centred.
    pub fn to_local(self) -> Mat4 {
        Mat4::from_scale(Vec3::splat(self.cell_size))
            * Mat4::from_translation(-0.5 * self.cells.as_vec3() * self.live())
    }

    /// So many fill a cell.
    pub fn particles_per_cell(self) -> u32 {
        1 << self.axes()
    }

    /// The most spray, foam and bubbles.
    pub fn foam_capacity(self) -> u32 {
        (self.capacity / 4).clamp(256, 1 << 18)
    }

    pub(super) fn cell_count(self) -> i32 {
        self.cells.element_product()
    }

    /// Each level's cells and where they start, down to one of at most two along each side.
    pub(super) fn levels(self) -> impl Iterator<Item = (IVec3, i32)> + Clone {
        std::iter::successors(Some((self.cells, 0)), |(cells, start)| {
            (cells.max_element() > 2).then(|| ((cells + 1) / 2, start + cells.element_product()))
        })
    }

    pub(super) fn level_cells(self) -> i32 {
        self.levels().map(|(cells, _)| cells.element_product()).sum()
    }

    /// The workgroups that cover `cells`.
    pub(super) fn tiles(self, cells: IVec3) -> UVec3 {
        let tile = if self.axes() == 3 { IVec3::new(8, 8, 4) } else { IVec3::new(16, 16, 1) };
        ((cells + tile - 1) / tile).as_uvec3()
    }

    /// The texels along a cell in the pictures of a 2D liquid.
    pub(super) fn detail(self) -> u32 {
        let most = (MAX_SIDE / self.inner().max_element() as u32).min(MOST_DETAIL);
        ((self.cell_size / TEXEL_PIXELS).round() as u32).clamp(1, most)
    }

    /// The size of those pictures.
    pub fn texels(self) -> UVec2 {
        self.inner().truncate().as_uvec2() * self.detail()
    }
}
