//! Upright boxes of positions or velocities.

use glam::{Mat3, Mat4, Vec3};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box that is only `point`.
    pub fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// Its middle.
    pub fn centre(self) -> Vec3 {
        0.5 * (self.min + self.max)
    }

    /// Half its size.
    pub fn half(self) -> Vec3 {
        0.5 * (self.max - self.min)
    }

    /// The length of its farthest point from the origin.
    pub(crate) fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// The box around its image under `matrix`.
    pub fn placed(self, matrix: Mat4) -> Self {
        self.transformed(Mat3::from_mat4(matrix)).moved(matrix.w_axis.truncate())
    }

    /// The box around both.
    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Every sum of a point of each.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    /// `factor` is not negative.
    pub(crate) fn times(self, factor: f32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// The box around its image under `matrix`.
    pub fn transformed(self, matrix: Mat3) -> Self {
        Self::at(matrix * self.centre()).grown(matrix.abs() * self.half())
    }

    /// The same box, moved by `offset`.
    pub fn moved(self, offset: Vec3) -> Self {
        self.plus(Self::at(offset))
    }
}
