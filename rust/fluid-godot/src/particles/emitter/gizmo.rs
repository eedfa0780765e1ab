//! Outlines an emitter's shape and its flow's plane in the editor.

use fluid_particles::Shape;
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::snapshot::pose_of;
use crate::complaints::find_node;
use crate::convert::vector3;
use crate::particles::wire::{Wire, arc, edges};

const SHAPE_COLOR: Color = Color::from_rgb(1.0, 0.45, 0.7);
const PLANE_COLOR: Color = Color::from_rgb(0.35, 0.7, 1.0);
/// Half the size of the cross that marks a point, in metres.
const CROSS: f32 = 0.1;

type Lines = Vec<[Vector3; 2]>;

/// The shape and the plane, each with the lines in world space that it was made of.
#[derive(Default)]
pub struct Gizmo([Option<(Lines, Wire)>; 2]);

impl VfxParticleEmitter3D {
    /// Shows the outlines in a scenario, or removes them.
    pub fn show_gizmo(&mut self, scenario: Option<Rid>) {
        let Some(scenario) = scenario.filter(|_| self.base().is_visible()) else {
            self.gizmo = Gizmo::default();
            return;
        };
        let pose = pose_of(self.base().get_global_transform());
        let place = |point| vector3(pose.position + pose.axes() * crate::convert::vec3(point));
        let shape = self.shape_lines().into_iter().map(|line| line.map(place)).collect();
        let wanted: [(Lines, _); 2] = [(shape, SHAPE_COLOR), (self.plane_lines(), PLANE_COLOR)];
        for (slot, (lines, color)) in self.gizmo.0.iter_mut().zip(wanted) {
            slot.take_if(|(known, _)| *known != lines);
            if !lines.is_empty() && lines.iter().flatten().all(|end| end.is_finite()) {
                let (_, wire) = slot.get_or_insert_with(|| (lines.clone(), Wire::new(lines, color)));
                wire.show(scenario, Transform3D::IDENTITY);
            }
        }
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
