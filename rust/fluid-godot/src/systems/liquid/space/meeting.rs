//! Which obstacles, forces and sensors a 3D liquid meets, on its own grid.

use fluid_sim::liquid::{Field, MAX_SENSORS, Obstacle, Placed, Space};
use glam::{Mat4, Vec3};

use super::FluidLiquid3D;
use crate::scene::forms_3d::Piece;
use crate::systems::liquid::bodies;
use crate::systems::liquid::tank::{Grid, Liquid};
use crate::systems::world_3d::{self, Part};

/// An obstacle that crosses this share of the box's longest side in one frame was put there, and pushes nothing.
const JUMP: f32 = 0.2;
/// Thin shapes are thickened, so those this many cells beyond the grid may still reach into it.
const MARGIN: f32 = 2.0;
/// A move of fewer cells is rounding.
const ROUNDING: f32 = 1e-3;

impl FluidLiquid3D {
    pub(super) fn meet_world(&mut self, grid: Grid, frames: f32) -> Space {
        let (to_grid, cells) = (grid.from_global, grid.layout.cells.as_vec3());
        let earlier = self
            .met_at
            .replace(to_grid)
            .filter(|_| self.tank.grid.is_some_and(|it| it.layout == grid.layout));
        let placed = |piece: &Piece| Placed { shape: piece.shape.clone(), transform: to_grid * piece.now };
        let touches = |piece: &&Piece| {
            let [low, high] = piece.shape.bounds(to_grid * piece.now);
            low.cmplt(cells + MARGIN).all() && high.cmpgt(Vec3::splat(-MARGIN)).all()
        };
        let departure = |piece: &Piece, now: Mat4| {
            let before = earlier? * piece.before?;
            let is_move = before.w_axis.distance(now.w_axis) < JUMP * cells.max_element()
                && !before.abs_diff_eq(now, ROUNDING);
            (is_move && frames > 0.0).then(|| now + (before - now) * frames)
        };
        let (mut scene, mut sensors, node, scenario) = (Space::default(), 0, self.node(), self.place().0);
        for entry in world_3d::survey().iter().filter(|it| it.scenario == scenario) {
            let mut near = entry.pieces.iter().filter(touches);
            let own =
                if matches!(entry.part, Part::Obstacle) { self.collision_mask } else { self.collision_layer };
            match entry.part {
                _ if entry.layers & own == 0 => {}
                Part::Obstacle => scene.obstacles.extend(near.map(|piece| {
                    let placed = placed(piece);
                    let corners = placed.shape.bounds(placed.transform);
                    let number = |id| {
                        bodies::number(&mut scene.bodies, (&node, &self.diagnostics), to_grid, id, corners)
                    };
                    let before = departure(piece, placed.transform).unwrap_or(placed.transform);
                    Obstacle { placed, before, body: piece.body.map_or(0, number) }
                })),
                Part::Force(push) => scene.fields.extend(near.map(|piece| Field {
                    placed: placed(piece),
                    mode: push.mode,
                    direction: to_grid.transform_vector3(push.direction).normalize_or_zero(),
                    acceleration: push.strength / grid.cell(),
                    softness: push.softness,
                    eddies: push.eddies / grid.cell(),
                })),
                // The shapes beyond the box count towards the mean too.
                Part::Sensor if near.next().is_some() => {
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
            self.diagnostics.report(&node, "its box", "too many sensors", message);
        }
        scene
    }
}
