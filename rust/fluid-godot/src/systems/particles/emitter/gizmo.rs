//! Outlines an emitter's shape and its flow's plane in the editor.

use fluid_sim::particles::Shape;
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::snapshot::pose_of;
use crate::base::convert::{vec3, vector3};
use crate::base::diagnostics::find_node;
use crate::base::lines_3d::{arc, edges};

/// Half the size of the cross that marks a point, in metres.
const CROSS: f32 = 0.1;

type Lines = Vec<[Vector3; 2]>;

impl VfxParticleEmitter3D {
    /// The outline of its shape, and that of its flow's plane, in the world. It must be in the tree.
    pub fn outlines(&self) -> [Lines; 2] {
        let pose = pose_of(self.base().get_global_transform());
        let place = |point| vector3(pose.position + pose.axes() * vec3(point));
        [self.shape_lines().into_iter().map(|line| line.map(place)).collect(), self.plane_lines()]
    }

    fn shape_lines(&self) -> Lines {
        let [x, y, z] = Basis::from_scale(self.shape_size).to_cols();
        let middle = Vector3::ZERO;
        let dome =
            |turns| arc(middle, x, z, 1.0).chain(arc(middle, x, y, turns)).chain(arc(middle, z, y, turns));
        match Shape::ALL[self.shape as usize] {
            Shape::Point => Basis::IDENTITY.to_cols().map(|axis| [-axis * CROSS, axis * CROSS]).into(),
            Shape::Sphere | Shape::SphereSurface => dome(1.0).collect(),
            Shape::Hemisphere => dome(0.5).collect(),
            Shape::Circle => arc(middle, x, z, 1.0).collect(),
            Shape::Box => edges(Aabb::new(-self.shape_size, self.shape_size * 2.0)).collect(),
            Shape::Cone => {
                // Its sides, and from its rim the steepest directions in which particles leave.
                let (sine, cosine) = (self.cone_angle.to_radians() as f32).sin_cos();
                let side = |heading: Vector3| {
                    let rim = y + heading * self.shape_size.x;
                    [[middle, rim], [rim, rim + (heading * sine + Vector3::UP * cosine) * 0.5]]
                };
                let sides = [Vector3::RIGHT, Vector3::BACK, Vector3::LEFT, Vector3::FORWARD].map(side);
                arc(y, x, Vector3::BACK * self.shape_size.x, 1.0).chain(sides.into_iter().flatten()).collect()
            }
        }
    }

    fn plane_lines(&self) -> Lines {
        let path = &self.flow_plane_path;
        let plane = if path.is_empty() {
            Some(self.to_gd().upcast())
        } else {
            find_node::<Node3D>(&self.base(), path)
        };
        let Some(plane) = plane.filter(|_| !self.flow_controller_path.is_empty()) else {
            return Lines::new();
        };
        let [corner, across, down] = self.flow_rectangle(plane.get_global_transform()).map(vector3);
        let corners = [corner, corner + across, corner + across + down, corner + down];
        (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect()
    }
}
