//! Godot's vectors as glam's, and back.

use glam::{Affine2, Mat2, UVec2, Vec2, Vec3, Vec4};
use godot::prelude::*;

pub fn vec2(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub fn vector2(vector: Vec2) -> Vector2 {
    Vector2::new(vector.x, vector.y)
}

pub fn uvec2(vector: Vector2i) -> UVec2 {
    UVec2::new(vector.x.max(0) as u32, vector.y.max(0) as u32)
}

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub fn vec4(color: Color) -> Vec4 {
    Vec4::new(color.r, color.g, color.b, color.a)
}

pub fn affine(transform: Transform2D) -> Affine2 {
    Affine2::from_mat2_translation(
        Mat2::from_cols(vec2(transform.a), vec2(transform.b)),
        vec2(transform.origin),
    )
}

pub fn transform2d(affine: Affine2) -> Transform2D {
    let Affine2 { matrix2, translation } = affine;
    Transform2D::from_cols(vector2(matrix2.x_axis), vector2(matrix2.y_axis), vector2(translation))
}

pub fn mat4(transform: Transform3D) -> glam::Mat4 {
    let [x, y, z] = transform.basis.to_cols().map(vec3);
    glam::Affine3A::from_cols(x.into(), y.into(), z.into(), vec3(transform.origin).into()).into()
}

/// A 2D transform that scales z as it does the plane.
pub fn flat_mat4(Affine2 { matrix2, translation }: Affine2) -> glam::Mat4 {
    let depth = Vec4::Z * matrix2.determinant().abs().sqrt();
    glam::Mat4::from_cols(
        (matrix2.x_axis, 0.0, 0.0).into(),
        (matrix2.y_axis, 0.0, 0.0).into(),
        depth,
        (translation, 0.0, 1.0).into(),
    )
}

/// An sRGB colour as linear light.
pub fn linear(color: Color) -> Vec3 {
    vec4(color.srgb_to_linear()).truncate()
}

pub fn transform3d(matrix: glam::Mat4) -> Transform3D {
    let [x, y, z, origin] = [0, 1, 2, 3].map(|column| vector3(matrix.col(column).truncate()));
    Transform3D::new(Basis::from_cols(x, y, z), origin)
}
