//! The obstacles, bodies and forces that cross a surface.

use std::collections::BTreeMap;

use fluid_sim::space::{Field, Obstacle, Placed};
use fluid_sim::surface::Mover;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

use super::FluidSurface3D;
use super::plane::{Plane, Window, level};
use crate::base::convert::{transform3d, vector3};
use crate::base::diagnostics::Diagnostics;
use crate::scene::forms::Role;
use crate::scene::forms_3d::{Forms, Piece};
use crate::scene::worlds::world_of;
use crate::systems::world_3d::{self, Meeting, Part, Reach};

/// Bodies are looked for up to so many metres above the water.
const ABOVE: f32 = 1.5;
/// The most shapes that such a search finds.
const MAX_FOUND: i32 = 1024;
/// In metres. What moves further in a frame was put there, and what moves less rests.
const JUMP: f32 = 3.0;
const REST: f32 = 1e-4;

/// The physics bodies near a surface.
#[derive(Default)]
pub struct Bodies {
    query: Option<(Gd<PhysicsShapeQueryParameters3D>, Gd<BoxShape3D>)>,
    found: BTreeMap<InstanceId, Forms>,
}

/// A shape that a surface meets, and whether it is a body's that has no obstacle.
pub type Met = (Piece, bool);

/// What crosses a surface, on its grid.
#[derive(Default)]
pub struct Crossing {
    pub banks: Vec<Placed>,
    pub movers: Vec<Mover>,
    pub forces: Vec<Field>,
    /// What has just fallen in: its middle, its radius in cells, and its speed in metres per second.
    pub plunges: Vec<(Vec2, f32, f32)>,
}

impl FluidSurface3D {
    /// Call it in a physics tick.
    pub(super) fn find_bodies(&mut self, plane: &Plane) {
        let space =
            world_of(&self.base()).filter(|_| self.detect_bodies).and_then(|it| it.get_direct_space_state());
        let [low, high] = [-self.depth as f32, ABOVE + self.thickness()];
        let bodies = &mut self.running.bodies;
        let Some(mut space) = space else { return bodies.found.clear() };
        let (query, shape) = bodies
            .query
            .get_or_insert_with(|| (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd()));
        let size = vector3(level(plane.size).with_y(high - low));
        if shape.get_size() != size {
            shape.set_size(size);
        }
        query.set_shape(&*shape);
        query.set_transform(transform3d(plane.placed * Mat4::from_translation(Vec3::Y * low.midpoint(high))));
        query.set_collision_mask(self.collision_mask as u32);
        let hits = space.intersect_shape_ex(&*query).max_results(MAX_FOUND).done();
        let nodes = hits.iter_shared().filter_map(|hit| hit.get("collider")?.try_to::<Gd<Node3D>>().ok());
        let moving = nodes.filter(|it| it.is_class("RigidBody3D") || it.is_class("CharacterBody3D"));
        let mut known = std::mem::take(&mut bodies.found);
        for id in moving.map(|it| it.instance_id()) {
            bodies.found.entry(id).or_insert_with(|| known.remove(&id).unwrap_or_default());
        }
    }

    /// Whether a shape may come to lie over or under the plane before the next frame.
    pub(super) fn is_near(plane: &Plane, piece: &Piece) -> bool {
        let [low, high] = piece.shape.bounds(plane.placed.inverse() * piece.now);
        plane.covers((low - JUMP).max(Vec3::ZERO).min(high + JUMP))
    }

    /// Every shape of its world that is on a layer of its mask, as it is now.
    pub(super) fn met(&mut self) -> Vec<Met> {
        let (scenario, survey) = (self.scenario(), world_3d::survey());
        let own = survey.iter().filter(|it| it.scenario == scenario && matches!(it.part, Part::Obstacle));
        let is_taken = |piece: &Piece| {
            own.clone()
                .flat_map(|it| &it.pieces)
                .any(|it| it.holder == piece.holder || (it.body.is_some() && it.body == piece.body))
        };
        let obstacles =
            own.clone().filter(|it| it.layers & self.collision_mask != 0).flat_map(|it| &it.pieces);
        let mut met = Vec::from_iter(obstacles.map(|it| (it.clone(), false)));
        for (id, forms) in &mut self.running.bodies.found {
            if let Some(body) = Gd::<Node3D>::try_from_instance_id(*id).ok().filter(|it| it.is_inside_tree())
            {
                let pieces = forms.survey(
                    (&body, &Diagnostics::silent()),
                    (&NodePath::default(), Role::Obstacle),
                    world_3d::frame_number(),
                );
                met.extend(pieces.into_iter().filter(|it| !is_taken(it)).map(|it| (it, true)));
            }
        }
        met
    }

    /// For a step of `delta` seconds, which are so many `frames`.
    pub(super) fn crossing(&mut self, window: &Window, (delta, frames): (f32, f32)) -> Crossing {
        let (Window { to_grid, layout, .. }, mut crossing) = (*window, Crossing::default());
        let top = level(layout.cells.as_vec2()).with_y(self.thickness() / layout.cell);
        let touches = |[low, high]: [Vec3; 2]| low.cmple(top).all() && high.cmpge(Vec3::ZERO).all();
        for (piece, is_bare) in self.met() {
            let moved = |before: &Mat4| {
                !before.abs_diff_eq(piece.now, REST) && before.w_axis.distance(piece.now.w_axis) < JUMP
            };
            let before = piece
                .before
                .filter(|it| moved(it) && frames > 0.0)
                .map(|it| piece.now + (it - piece.now) * frames);
            let [low, high] = piece.shape.bounds(to_grid * piece.now);
            if piece.shape.is_land() || (before.is_none() && piece.body.is_none() && !is_bare) {
                let transform = to_grid * piece.now;
                // Fog lies on the ground, so its banks are what rises to half its height.
                let sunk = Mat4::from_translation(-0.5 * top.y * Vec3::Y);
                let is_bank = touches([low, high]) && (low.y..high.y).contains(&(0.5 * top.y));
                crossing
                    .banks
                    .extend(is_bank.then(|| Placed { shape: piece.shape, transform: sunk * transform }));
                continue;
            }
            let earlier = piece.shape.bounds(to_grid * before.unwrap_or(piece.now));
            if earlier[0].y > 0.0 && touches([low, high.max(earlier[1])]) && top.y == 0.0 {
                let speed = (earlier[0].y - low.y) * layout.cell / delta;
                crossing.plunges.push((
                    0.5 * (low + high).xz(),
                    0.25 * (high - low).xz().element_sum(),
                    speed,
                ));
            }
            if touches([low, high]) {
                let (shape, inner) = piece.shape.rounded();
                let [transform, before] =
                    [piece.now, before.unwrap_or(piece.now)].map(|it| to_grid * it * inner);
                let obstacle = Obstacle { placed: Placed { shape, transform }, before, body: 0 };
                crossing.movers.push(Mover { key: piece.holder.to_i64() as u64, obstacle });
            }
        }
        if world_3d::has_forces() {
            let (node, diagnostics) = (&*self.base(), &self.diagnostics);
            let reach = Reach { corners: [Vec3::ZERO, top], jump: 0.0, has_sensors: false };
            let (scenario, collision_layer) = (self.scenario(), self.collision_layer);
            let meeting = Meeting {
                node,
                diagnostics,
                scenario,
                collision_layer,
                collision_mask: 0,
                reach,
                to_grid,
                earlier: None,
                frames,
            };
            crossing.forces = meeting.scene(|_, _, _| 0).fields;
        }
        crossing
    }
}
