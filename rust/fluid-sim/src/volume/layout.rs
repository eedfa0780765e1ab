//! The size of a volume's grids.

use bytemuck::{Pod, Zeroable};
use fluid_shaders::volume::shared::BRICK;
use glam::{IVec3, Mat4, UVec3, Vec3};

/// The most cells along a side.
pub const MAX_RESOLUTION: u32 = 256;
/// The most voxels of smoke. Its two textures then take 1 GiB.
pub const MAX_VOXELS: u32 = 1 << 26;

/// What decides a volume's memory.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Layout {
    /// Of the box, in the node's space.
    pub size: Vec3,
    /// The cells along its longest side.
    pub resolution: u32,
    /// The voxels of smoke along a brick: 8, 12 or 16.
    pub fine_side: u32,
}

impl Layout {
    /// Whether it is within the limits.
    pub fn is_sound(self) -> bool {
        self.size.is_finite()
            && self.size.min_element() > 0.0
            && self.cell_size().is_normal()
            && (1..=MAX_RESOLUTION).contains(&self.resolution)
            && [8, 12, 16].contains(&self.fine_side)
            && self.voxels().element_product() <= MAX_VOXELS
    }

    /// A cell's side in the node's space.
    pub fn cell_size(self) -> f32 {
        self.size.max_element() / self.resolution as f32
    }

    pub(super) fn bricks(self) -> IVec3 {
        (self.size / self.cell_size() / BRICK as f32 - 1e-3).ceil().as_ivec3().max(IVec3::ONE)
    }

    /// Of the flow. They are whole bricks, and so may cover more than the box.
    pub fn cells(self) -> IVec3 {
        self.bricks() * BRICK
    }

    /// Of the smoke.
    pub fn voxels(self) -> UVec3 {
        self.bricks().as_uvec3() * self.fine_side
    }

    /// The box's corners on the grid. It stands on the grid's bottom, which may be its floor.
    pub fn corners(self) -> [Vec3; 2] {
        let extent = self.size / self.cell_size();
        let low = (0.5 * (self.cells().as_vec3() - extent)).with_y(0.0);
        [low, low + extent]
    }

    /// From the grid to the node's space, in which the box is centred.
    pub fn to_local(self) -> Mat4 {
        let [low, high] = self.corners();
        Mat4::from_scale(Vec3::splat(self.cell_size())) * Mat4::from_translation(-0.5 * (low + high))
    }

    /// Each level of the multigrid as its cells and where they start: those within a brick, and on to one that fits
    /// in one.
    pub(super) fn levels(self) -> Vec<(IVec3, i32)> {
        let mut levels = vec![(self.cells(), 0)];
        while let Some(&(cells, start)) =
            levels.last().filter(|it| levels.len() < 4 || it.0.max_element() > BRICK)
        {
            levels.push(((cells + 1) / 2, start + cells.element_product()));
        }
        levels
    }
}
