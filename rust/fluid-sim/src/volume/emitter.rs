//! What adds smoke, heat and fuel.

use fluid_shaders::volume::shared::{Source, SourceShape};
use glam::{Mat3, Mat4, Vec3, Vec4};

use crate::space::{Forms, Placed, Shape};

/// The most emitters that act on a volume in one frame. A listed brick has a bit for each.
pub const MAX_EMITTERS: usize = 64;
/// A smaller sphere or box could fall between the cells.
const LEAST_RADIUS: f32 = 0.8;
/// How fast the air takes on an emitter's velocity, per second.
const GRIP: f32 = 60.0;
/// A mesh is marked once for every two cells of its way, up to so many times.
const MOST_COPIES: f32 = 16.0;

/// The form of an emitter, in its own space.
#[derive(Clone, Debug, PartialEq)]
pub enum EmitterShape {
    /// The unit sphere.
    Sphere,
    /// The cube around that.
    Box,
    /// The surface of these triangles.
    Mesh(Shape),
}

/// An emitter in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// Its form.
    pub shape: EmitterShape,
    /// From its own space to the grid.
    pub transform: Mat4,
    /// Where its origin was a frame ago.
    pub came_from: Vec3,
    /// What it drives the air at, in cells per second. At zero it leaves the air alone.
    pub velocity: Vec3,
    /// The smoke, the temperature and the fuel that it holds, and the rate at which its air expands.
    pub content: Vec4,
    /// Linear.
    pub color: Vec3,
    /// From 0 for an even one to 1.
    pub flicker: f32,
}

impl Emitter {
    fn trail(&self) -> Vec3 {
        self.came_from - self.transform.w_axis.truncate()
    }

    /// The corners of the box around all that it touches in this frame.
    pub fn bounds(&self) -> [Vec3; 2] {
        let [low, high] = match &self.shape {
            EmitterShape::Mesh(shape) => shape.bounds(self.transform),
            _ => Shape::cuboid(Vec3::splat(2.0)).bounds(self.transform),
        };
        [low + self.trail().min(Vec3::ZERO) - 2.0, high + self.trail().max(Vec3::ZERO) + 2.0]
    }

    /// As the kernels read it in steps of `dt`. A mesh is added to `forms`.
    pub(super) fn source(&self, number: usize, dt: f32, forms: &mut Forms) -> Option<Source> {
        let ([low, high], trail) = (self.bounds(), self.trail());
        let (shape, unit, marked) = match &self.shape {
            EmitterShape::Mesh(shape) => {
                let copies = (0.5 * trail.length()).floor().min(MOST_COPIES);
                let copy = |number: u32| Placed {
                    shape: shape.clone(),
                    transform: Mat4::from_translation(trail * number as f32 / (copies + 1.0))
                        * self.transform,
                };
                // Its flicker has patches of a few cells.
                let unit = Mat4::from_translation(self.transform.w_axis.truncate())
                    * Mat4::from_scale(Vec3::splat(4.0));
                (SourceShape::Mesh, unit, forms.add_shapes((0..=copies as u32).map(copy), 0.0))
            }
            other => {
                let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.transform;
                let [x, y, z] =
                    [x_axis, y_axis, z_axis].map(|axis| axis * (LEAST_RADIUS / axis.length()).max(1.0));
                let shape = if *other == EmitterShape::Box { SourceShape::Box } else { SourceShape::Sphere };
                (shape, Mat4::from_cols(x, y, z, w_axis), Default::default())
            }
        };
        let (to_unit, axes) = (unit.try_inverse().filter(Mat4::is_finite)?, Mat3::from_mat4(unit));
        Some(Source {
            to_unit,
            low,
            high,
            shape: shape as u32,
            radius: axes.x_axis.length().min(axes.y_axis.length()).min(axes.z_axis.length()),
            trail: to_unit.transform_vector3(trail),
            flicker: self.flicker,
            velocity: self.velocity,
            grip: if self.velocity == Vec3::ZERO { 0.0 } else { 1.0 - (-GRIP * dt).exp() },
            content: self.content,
            color: self.color.extend(1.0),
            marked,
            offset: 0.382 * number as f32,
            ..Source::default()
        })
    }
}
