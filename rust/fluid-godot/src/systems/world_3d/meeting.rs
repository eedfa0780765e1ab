//! Which obstacles, forces and sensors a fluid meets, on its own grid.

use fluid_sim::ink::MAX_SENSORS;
use fluid_sim::space::{Body, Field, Obstacle, Placed, Space};
use glam::{Mat4, Vec3};
use godot::prelude::*;

use super::Part;
use crate::base::diagnostics::Diagnostics;
use crate::scene::forms_3d::Piece;

/// An obstacle that crosses this share of the box's longest side in one frame was put there, and pushes nothing.
const JUMP: f32 = 0.2;
/// Thin shapes are thickened, so those this many cells beyond the grid may still reach into it.
const MARGIN: f32 = 2.0;
/// A move of fewer cells is rounding.
const ROUNDING: f32 = 1e-3;

/// The part of a grid that things can act on, in cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Reach {
    pub corners: [Vec3; 2],
    /// An obstacle that moves further in one frame was put there.
    pub jump: f32,
    pub has_sensors: bool,
}

impl Reach {
    pub fn of_grid(cells: Vec3) -> Self {
        Self {
            corners: [Vec3::splat(-MARGIN), cells + MARGIN],
            jump: JUMP * cells.max_element(),
            has_sensors: true,
        }
    }
}

/// A fluid's grid in one step.
pub struct Meeting<'a> {
    pub node: &'a Node,
    pub diagnostics: &'a Diagnostics,
    pub scenario: Rid,
    pub collision_layer: i64,
    pub collision_mask: i64,
    pub reach: Reach,
    /// From global metres, now and in the last frame.
    pub to_grid: Mat4,
    pub earlier: Option<Mat4>,
    /// The step is so many times as long as the frame. At 0, nothing has moved.
    pub frames: f32,
}

impl Meeting<'_> {
    /// `number` adds a rigid body's shape that lies between two corners, and gives the body's number.
    pub fn scene(&self, mut number: impl FnMut(&mut Vec<Body>, InstanceId, [Vec3; 2]) -> u32) -> Space {
        let Self { to_grid, reach, earlier, frames, .. } = *self;
        let cell = to_grid.determinant().abs().cbrt().recip();
        let placed = |piece: &Piece| Placed { shape: piece.shape.clone(), transform: to_grid * piece.now };
        let touches = |piece: &&Piece| {
            let [low, high] = piece.shape.bounds(to_grid * piece.now);
            low.cmplt(reach.corners[1]).all() && high.cmpgt(reach.corners[0]).all()
        };
        let departure = |piece: &Piece, now: Mat4| {
            let before = earlier? * piece.before?;
            let is_move =
                before.w_axis.distance(now.w_axis) < reach.jump && !before.abs_diff_eq(now, ROUNDING);
            (is_move && frames > 0.0).then(|| now + (before - now) * frames)
        };
        let (mut scene, mut sensors) = (Space::default(), 0);
        for entry in super::survey().iter().filter(|it| it.scenario == self.scenario) {
            let mut near = entry.pieces.iter().filter(touches);
            let own =
                if matches!(entry.part, Part::Obstacle) { self.collision_mask } else { self.collision_layer };
            match entry.part {
                _ if entry.layers & own == 0 => {}
                Part::Obstacle => scene.obstacles.extend(near.map(|piece| {
                    let placed = placed(piece);
                    let corners = placed.shape.bounds(placed.transform);
                    let number = |id| number(&mut scene.bodies, id, corners);
                    let before = departure(piece, placed.transform).unwrap_or(placed.transform);
                    Obstacle { placed, before, body: piece.body.map_or(0, number) }
                })),
                Part::Force(push) => scene.fields.extend(near.map(|piece| Field {
                    placed: placed(piece),
                    mode: push.mode,
                    direction: to_grid.transform_vector3(push.direction).normalize_or_zero(),
                    acceleration: push.strength / cell,
                    softness: push.softness,
                    eddies: push.eddies / cell,
                })),
                // The shapes beyond the box count towards the mean too.
                Part::Sensor if reach.has_sensors && near.next().is_some() => {
                    sensors += 1;
                    scene
                        .sensors
                        .extend(entry.pieces.iter().map(|piece| (entry.id.to_i64() as u64, placed(piece))));
                }
                Part::Sensor => {}
            }
        }
        if sensors > MAX_SENSORS {
            let message =
                format!("holds over {MAX_SENSORS} sensors, and the rest read nothing. Disable some.");
            self.diagnostics.report(self.node, "its box", "too many sensors", message);
        }
        scene
    }
}
