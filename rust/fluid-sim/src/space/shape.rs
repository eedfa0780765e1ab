//! The shapes of 3D obstacles, forces and sensors, and how the kernels read them.

use std::sync::Arc;

use fluid_shaders::space::shared::{Form, FormKind};
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3};

use super::forms::Shelf;

/// Half the size of the box around a shape that has no end.
const ENDLESS: f32 = 1e6;

/// A shape in its own space.
#[derive(Clone, Debug)]
pub struct Shape {
    kind: FormKind,
    /// The middle of the box around it, and half the size of that.
    centre: Vec3,
    half: Vec3,
    data: Option<Arc<[f32]>>,
    counts: UVec2,
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        let address = |shape: &Self| shape.data.as_ref().map(|data| data.as_ptr());
        (self.kind, self.half, address(self)) == (other.kind, other.half, address(other))
    }
}

impl Shape {
    fn plain(kind: FormKind, half: Vec3) -> Self {
        Self { kind, centre: Vec3::ZERO, half, data: None, counts: UVec2::ZERO }
    }

    /// `None` without points, or if one is not finite.
    fn around(kind: FormKind, points: &[Vec3], data: &[f32], counts: UVec2) -> Option<Self> {
        let (low, high) =
            (points.iter().copied().reduce(Vec3::min)?, points.iter().copied().reduce(Vec3::max)?);
        let shape = Self {
            kind,
            centre: 0.5 * (low + high),
            half: 0.5 * (high - low),
            data: Some(data.into()),
            counts,
        };
        data.iter().all(|it| it.is_finite()).then_some(shape)
    }

    /// A box of this size.
    pub fn cuboid(size: Vec3) -> Self {
        Self::plain(FormKind::Box, 0.5 * size)
    }

    /// An upright capsule of this whole height. A sphere's is twice its radius.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::plain(FormKind::Capsule, Vec3::new(radius, radius.max(0.5 * height), radius))
    }

    /// An upright cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::plain(FormKind::Cylinder, Vec3::new(radius, 0.5 * height, radius))
    }

    /// All that lies behind a plane.
    pub fn half_space(normal: Vec3, distance: f32) -> Option<Self> {
        let (corners, plane) =
            ([-ENDLESS, ENDLESS].map(Vec3::splat), normal.try_normalize()?.extend(distance));
        Self::around(FormKind::Planes, &corners, &plane.to_array(), UVec2::X)
    }

    /// The convex hull of points. `None` if it is flat.
    pub fn convex(points: &[Vec3]) -> Option<Self> {
        let planes = super::hull::planes(points)?;
        Self::around(FormKind::Planes, points, bytemuck::cast_slice(&planes), UVec2::X * planes.len() as u32)
    }

    /// A surface, with three corners for each clockwise triangle.
    pub fn triangles(corners: &[Vec3]) -> Option<Self> {
        Self::around(
            FormKind::Triangles,
            corners,
            bytemuck::cast_slice(corners),
            UVec2::X * (corners.len() / 3) as u32,
        )
    }

    /// All below a centred grid of heights, one unit apart and in rows along x.
    pub fn heights(counts: UVec2, heights: &[f32]) -> Option<Self> {
        let (Vec2 { x, y: z }, top) =
            (0.5 * (counts.as_vec2() - 1.0), heights.iter().copied().reduce(f32::max)?);
        (counts.min_element() > 1 && heights.len() == counts.element_product() as usize).then_some(())?;
        // A hole, which is not a number, is a pit.
        let filled: Vec<_> = heights.iter().map(|height| height.max(-ENDLESS)).collect();
        let shape = Self::around(
            FormKind::Heights,
            &[Vec3::new(-x, -ENDLESS, -z), Vec3::new(x, top + 1.0, z)],
            &filled,
            counts,
        );
        shape.filter(|_| top.is_finite())
    }

    /// Whether it has an inside and an end, as the shape of a sensor or a force must.
    pub fn is_closed(&self) -> bool {
        !self.is_level_geometry() && self.half.x < ENDLESS
    }

    /// Whether it may be too large to put on the grid in every step.
    pub fn is_level_geometry(&self) -> bool {
        matches!(self.kind, FormKind::Heights | FormKind::Triangles)
    }

    /// Itself, or for triangles and heights the ellipsoid that fills its box. Also the way from that to its own space.
    pub fn rounded(&self) -> (Self, Mat4) {
        if self.is_level_geometry() {
            (
                Self::capsule(1.0, 0.0),
                Mat4::from_translation(self.centre) * Mat4::from_scale(self.half.max(Vec3::splat(0.01))),
            )
        } else {
            (self.clone(), Mat4::IDENTITY)
        }
    }

    /// The box around it in its own space, as its middle and half its size.
    pub(crate) fn own_box(&self) -> (Vec3, Vec3) {
        (self.centre, self.half)
    }

    /// Whether a closed one holds a point of that box.
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        match (self.kind, &self.data) {
            (FormKind::Cylinder, _) => point.with_y(0.0).length() < self.half.x,
            (FormKind::Capsule, _) => {
                point.with_y((point.y.abs() - self.half.y + self.half.x).max(0.0)).length() < self.half.x
            }
            (_, Some(planes)) => planes.chunks_exact(4).all(|it| Vec3::from_slice(it).dot(point) < it[3]),
            _ => true,
        }
    }

    /// Whether it is a height map or has no end, and so is always a part of the land.
    pub fn is_land(&self) -> bool {
        self.half.max_element() >= 0.25 * ENDLESS
    }

    pub(super) fn is_triangles(&self) -> bool {
        self.kind == FormKind::Triangles
    }

    pub(super) fn data(&self) -> Option<&Arc<[f32]>> {
        self.data.as_ref()
    }

    /// The low and the high corner of the box around it, after `transform`.
    pub fn bounds(&self, transform: Mat4) -> [Vec3; 2] {
        let (centre, half) =
            (transform.transform_point3(self.centre), Mat3::from_mat4(transform).abs() * self.half);
        [centre - half, centre + half]
    }

    /// As the kernels read it, at least `least` cells from its middle, and with a box that is so much wider. Its
    /// numbers are put on `shelf`. `None` if it is flat.
    pub(crate) fn describe(&self, to_grid: Mat4, least: f32, shelf: &mut impl Shelf) -> Option<Form> {
        let scale = Vec3::new(to_grid.x_axis.length(), to_grid.y_axis.length(), to_grid.z_axis.length());
        let (to_own, size) = match self.kind {
            FormKind::Triangles => (to_grid, Vec3::splat(to_grid.determinant().signum())),
            _ => {
                let size =
                    if self.data.is_some() { scale } else { (self.half * scale).max(Vec3::splat(least)) };
                (Mat4::from_scale(scale) * to_grid.try_inverse()?, size)
            }
        };
        let ([low, high], [first, boxes]) = (self.bounds(to_grid), shelf.file(self)?);
        let form = Form {
            to_own,
            low: low - 2.0 * least,
            high: high + 2.0 * least,
            kind: self.kind as u32,
            size,
            first,
            counts: self.counts + UVec2::Y * boxes,
            cap: (self.half.x * scale.y).max(least),
            ..Form::default()
        };
        (to_own.is_finite() && size.is_finite()).then_some(form)
    }
}
