//! Where an emitter stands, and where its axes point.

use glam::{Mat3, Mat4, Quat, Vec3};

/// A transform without the lengths of its axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Its origin.
    pub position: Vec3,
    /// It takes Y to the emitter's Y axis.
    pub rotation: Quat,
    /// The axes before the rotation. X is reversed in a mirrored pose, and under an unevenly scaled parent X and Z
    /// lean.
    pub skew: Mat3,
}

impl Pose {
    /// An axis of `basis` that is scaled to nothing is made up from the others.
    pub fn new(position: Vec3, basis: Mat3) -> Self {
        let [x, y, z] = [basis.x_axis, basis.y_axis, basis.z_axis].map(Vec3::normalize_or_zero);
        let y = y.try_normalize().or(z.cross(x).try_normalize()).unwrap_or(Vec3::Y);
        let x = x.try_normalize().or(y.cross(z).try_normalize()).unwrap_or(Vec3::X);
        let normal = x.cross(y).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
        let z = z.try_normalize().unwrap_or(normal);
        let normal = if normal.dot(z) < 0.0 { -normal } else { normal };
        let turned = Mat3::from_cols(y.cross(normal), y, normal);
        let skew = Mat3::from_cols(turned.transpose() * x, Vec3::Y, turned.transpose() * z);
        Self { position, rotation: Quat::from_mat3(&turned).normalize(), skew }
    }

    /// The directions of its axes in the world.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_quat(self.rotation) * self.skew
    }

    /// From its space to the world.
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_mat3_translation(self.axes(), self.position)
    }

    /// As seen from a space that `matrix` places in the world.
    pub fn within(&self, matrix: Mat4) -> Self {
        let own = matrix.inverse() * self.matrix();
        Self::new(own.w_axis.truncate(), Mat3::from_mat4(own))
    }

    /// -1 if it is mirrored, or else 1.
    pub fn handedness(&self) -> f32 {
        self.skew.x_axis.x.signum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn() -> Mat3 {
        Mat3::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.8)
    }

    #[test]
    fn every_axis_keeps_its_direction_under_any_scale() {
        for scale in [[1.0; 3], [-1.0, 1.0, 1.0], [2.0, -5.0, 0.1], [-3.0, 1.0, -1.0], [-1e-6; 3]] {
            let basis = Mat3::from_diagonal(scale.into()) * turn();
            let pose = Pose::new(Vec3::ZERO, basis);
            assert_eq!(pose.handedness(), basis.determinant().signum(), "{scale:?}");
            for axis in 0..3 {
                assert!(pose.axes().col(axis).abs_diff_eq(basis.col(axis).normalize(), 1e-5), "{scale:?}");
            }
        }
    }

    #[test]
    fn one_flattened_axis_leaves_the_rotation() {
        for flat in Vec3::AXES {
            let pose = Pose::new(Vec3::ZERO, turn() * Mat3::from_diagonal(1.0 - flat));
            assert!(pose.axes().abs_diff_eq(turn(), 1e-5), "{flat}");
        }
        assert_eq!(Pose::new(Vec3::ZERO, Mat3::ZERO), Pose::default());
    }
}
