//! The rectangle of the domain that a simulation covers.

use glam::{Affine2, Mat2, UVec2, Vec2, Vec4};

/// A rectangle of the domain, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its top left corner.
    pub origin: Vec2,
    /// Its size, above zero on both axes.
    pub size: Vec2,
}

impl Area {
    /// The length of an area unit.
    pub fn unit(self) -> f32 {
        self.size.min_element()
    }

    /// Its size in area units.
    pub fn extent(self) -> Vec2 {
        self.size / self.unit()
    }

    /// A point of the domain in area units.
    pub fn place(self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.unit()
    }

    /// The upright box around it after `transform`.
    pub fn bounds(self, transform: Affine2) -> Self {
        let half = half_box(transform.matrix2 * Mat2::from_diagonal(0.5 * self.size));
        Self { origin: transform.transform_point2(self.origin + 0.5 * self.size) - half, size: 2.0 * half }
    }

    /// Whether the two share any point.
    pub fn overlaps(self, other: Self) -> bool {
        other.origin.cmple(self.origin + self.size).all()
            && self.origin.cmple(other.origin + other.size).all()
    }

    /// The nearest area whose corner is on a whole texel, so that moving it never resamples the ink.
    pub fn snapped(self, texels: UVec2) -> Self {
        let texel = self.size / texels.as_vec2();
        Self { origin: (self.origin / texel).round() * texel, size: self.size }
    }

    /// The scale and shift that take a texel of this area to the same place in `before`.
    pub(crate) fn scroll_from(self, before: Area, texels: UVec2) -> (Vec2, Vec2) {
        let shift = (self.origin - before.origin) / before.size * texels.as_vec2();
        let shift = if self.size == before.size { shift.round() } else { shift };
        (self.size / before.size, shift.clamp(Vec2::splat(-1e5), Vec2::splat(1e5)))
    }

    /// The columns of the matrix from an offset in the area to the space that `basis` puts in the domain.
    /// `None` if that space is flat.
    pub(crate) fn inverse(self, basis: Mat2) -> Option<Vec4> {
        let columns = Vec4::from_array((basis / self.unit()).try_inverse()?.to_cols_array());
        (columns.is_finite() && columns.abs().max_element() < 1e7).then_some(columns)
    }
}

/// Half the size of the box around the square from -1 to 1 under `basis`.
pub(crate) fn half_box(basis: Mat2) -> Vec2 {
    basis.x_axis.abs() + basis.y_axis.abs()
}
