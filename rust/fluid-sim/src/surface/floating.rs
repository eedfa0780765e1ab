//! How much of a body's shape lies under a surface.

use glam::{Mat3, Mat4, UVec3, Vec3};

use crate::liquid::Load;
use crate::space::Shape;

/// A shape's box is cut into so many blocks along each side, and each block is probed at so many points along its own.
const BLOCKS: u32 = 4;
const PROBES: u32 = 3;

/// A shape as blocks, each with the share of it that the shape fills.
pub struct Hull {
    /// What it was made from.
    pub shape: Shape,
    /// From the blocks' space to the shape's.
    placed: Mat4,
    block: Vec3,
    blocks: Vec<(Vec3, f32)>,
}

/// The middles of the cells of a cube from -0.5 to 0.5.
fn lattice(side: u32) -> impl Iterator<Item = Vec3> {
    let cell = move |n: u32| UVec3::new(n % side, n / side % side, n / (side * side));
    (0..side.pow(3)).map(move |n| (cell(n).as_vec3() + 0.5) / side as f32 - 0.5)
}

impl Hull {
    /// Triangles count as the ellipsoid that fills their box.
    pub fn new(shape: &Shape) -> Self {
        let (closed, placed) = shape.rounded();
        let (centre, half) = closed.own_box();
        let block = 2.0 * half / BLOCKS as f32;
        let filled =
            |middle: Vec3| lattice(PROBES).filter(|it| closed.holds(middle + *it * block)).count() as f32;
        let blocks = lattice(BLOCKS)
            .map(|it| centre + 2.0 * half * it)
            .map(|it| (it, filled(it) / PROBES.pow(3) as f32));
        Self { shape: shape.clone(), placed, block, blocks: blocks.filter(|it| it.1 > 0.0).collect() }
    }

    /// Adds what the water does to it to `load`, in metres. `depth_at` tells how far a global point lies under water.
    pub fn weigh(&self, load: &mut Load, transform: Mat4, up: Vec3, depth_at: impl Fn(Vec3) -> Option<f32>) {
        let transform = transform * self.placed;
        let sides = Mat3::from_mat4(transform) * Mat3::from_diagonal(self.block);
        let (volume, height) = (sides.determinant().abs(), (sides.transpose() * up).length().max(1e-6));
        for &(middle, share) in &self.blocks {
            let point = transform.transform_point3(middle);
            let depth = depth_at(point).map_or(-1.0, |it| it / height);
            let under = (depth + 0.5).clamp(0.0, 1.0);
            let lift = up * volume * share * under;
            load.displaced += lift;
            load.moment += (point - load.centre).cross(lift);
            load.radius = load.radius.max(point.distance(load.centre) + 0.5 * height);
            load.wet_area += share * under * volume.powf(2.0 / 3.0) * 6.0 / BLOCKS as f32 / BLOCKS as f32;
            // A line that lies just between two layers of blocks counts for both.
            load.waterline += share * (1.0 - depth.abs()).max(0.0) * volume / height;
        }
    }
}
