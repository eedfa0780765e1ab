//! What an emitter's particles meet in the scene, and what follows from their hits and deaths.

use fluid_sim::particles::{Bounds, CELLS_PER_METRE, Collision, Neighbours, Pose, Reports};
use fluid_sim::space::{Obstacle, Placed};
use glam::{Mat4, Quat, Vec3};
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use crate::base::diagnostics::{find_node, missing_node};
use crate::scene::worlds::scenario_of;
use crate::systems::particles::{Batch, WORLD_KERNELS};
use crate::systems::surface;
use crate::systems::world_3d::{self, Meeting, Part, Reach};

/// Emitters look for obstacles in boxes whose corners are multiples of so many metres, so that many look in the same.
const NEIGHBOURHOOD: f32 = 32.0;
/// An obstacle that moves so many metres in a frame was put there.
const JUMP: f32 = 3.0;

/// All that decides which forms an emitter meets.
#[derive(Clone, Copy, PartialEq)]
pub struct Search {
    scenario: Rid,
    layers: [i64; 2],
    reach: Reach,
    /// Now and in the last frame.
    to_grid: [Mat4; 2],
}

/// Where a sub emitter is to emit, and how many.
pub struct Firing {
    pub emitter: Gd<VfxParticleEmitter3D>,
    /// Each with the normal of the hit.
    pub places: Vec<(Vec3, Option<Vec3>)>,
    pub amount: u32,
}

impl VfxParticleEmitter3D {
    pub(super) fn collision(&self) -> Option<Collision> {
        let bouncing = Collision::Bounce { bounce: self.bounce as f32, friction: self.friction as f32 };
        [None, Some(bouncing), Some(Collision::Die)][self.collision_mode as usize]
    }

    pub(super) fn reports(&self) -> Reports {
        let fires = |mode| !self.sub_emitter_path.is_empty() && self.sub_emitter_mode == mode;
        Reports {
            hits: fires(Self::SUB_EMITTER_HIT),
            deaths: fires(Self::SUB_EMITTER_DEATH),
            splashes: false,
        }
    }

    /// Whether its own settings need the kernels that meet the world.
    pub fn meets_world(&self) -> bool {
        self.collision_mode != Self::COLLISION_OFF
            || self.turbulence > 0.0
            || !self.sub_emitter_path.is_empty()
    }

    /// The most that the forces which reach into `bounds` accelerate a particle.
    pub(super) fn push_within(&self, bounds: Bounds) -> Option<f32> {
        let scenario = world_3d::has_forces().then(|| scenario_of(&self.base()))?;
        let push = |entry: &world_3d::Entry| {
            let Part::Force(push) = entry.part else { return None };
            let mut boxes = entry.pieces.iter().map(|it| it.shape.bounds(it.now));
            let is_near =
                boxes.any(|[low, high]| low.cmple(bounds.max).all() && high.cmpge(bounds.min).all());
            (is_near && entry.scenario == scenario && entry.layers & self.collision_layer != 0)
                .then(|| push.most())
        };
        world_3d::survey().iter().filter_map(push).reduce(|a, b| a + b).filter(|_| WORLD_KERNELS.are_ready())
    }

    /// What lies within `bounds`, and whether water does. `spaces` lead to the world from the space that the particles
    /// move in, now and `delta` seconds ago, and `bounds` and `anchor` are in that space.
    pub(super) fn neighbours(
        &self,
        batch: &mut Batch,
        (scenario, delta): (Rid, f32),
        spaces: [Mat4; 2],
        (bounds, anchor): (Bounds, Vec3),
    ) -> (Neighbours, bool) {
        let settings = &self.state.settings;
        let layers = [
            (self.collision_layer, settings.push > 0.0),
            (self.collision_mask, settings.collision.is_some()),
        ];
        let layers = layers.map(|(layers, meets)| if meets { layers } else { 0 });
        if layers == [0; 2] {
            return Default::default();
        }
        let to_cells = Mat4::from_scale(Vec3::splat(CELLS_PER_METRE)) * Mat4::from_translation(-anchor);
        let corners = [(bounds.min / NEIGHBOURHOOD).floor() - 1.0, (bounds.max / NEIGHBOURHOOD).ceil() + 1.0];
        let corners = corners.map(|it| to_cells.transform_point3(it * NEIGHBOURHOOD));
        let reach = Reach { corners, jump: JUMP * CELLS_PER_METRE, has_sensors: false };
        let key = Search { scenario, layers, reach, to_grid: spaces.map(|it| to_cells * it.inverse()) };
        if let Some((_, neighbours, has_water)) = batch.met.iter().find(|it| it.0 == key) {
            return (*neighbours, *has_water);
        }
        let (node, diagnostics, [to_grid, earlier]) = (&*self.base(), &self.diagnostics, key.to_grid);
        let [collision_layer, collision_mask] = layers;
        let (earlier, frames) = (Some(earlier), f32::from(delta > 0.0));
        let meeting = Meeting {
            node,
            diagnostics,
            scenario,
            collision_layer,
            collision_mask,
            reach,
            to_grid,
            earlier,
            frames,
        };
        let mut scene = meeting.scene(|_, _, _| 0);
        let solids = scene.obstacles.len();
        scene.obstacles.extend(surface::waters(scenario, collision_mask).map(
            |Placed { shape, transform }| {
                let transform = to_grid * transform;
                Obstacle { placed: Placed { shape, transform }, before: transform, body: 1 }
            },
        ));
        let neighbours =
            world_3d::with_store((node, diagnostics), |store| batch.scenery.add(store, &scene, delta));
        batch.met.push((key, neighbours, scene.obstacles.len() > solids));
        (neighbours, scene.obstacles.len() > solids)
    }

    /// Its sub emitter, or what to say after "sub_emitter_path".
    pub(super) fn sub_emitter(&self) -> Result<Option<Gd<Self>>, String> {
        let path = &self.sub_emitter_path;
        match find_node::<Self>(&self.base(), path) {
            None if path.is_empty() => Ok(None),
            None => Err(missing_node::<Self>(path)),
            Some(found) if found == self.to_gd() || found.get_parent() != self.base().get_parent() => {
                Err(format!("is \"{path}\". Point it at another emitter of the same system."))
            }
            found => Ok(found),
        }
    }

    /// Hands the splashes that have come back to the surfaces, and returns what its sub emitter is to do.
    pub fn take_events(&mut self) -> Option<Firing> {
        self.state.is_fed = false;
        self.meets_world().then_some(())?;
        let events = self.state.drawing.as_ref().map(|it| it.swarm.tally.take_events()).unwrap_or_default();
        let mut splashes = events.iter().filter(|it| it.kind.splashes).peekable();
        if splashes.peek().is_some() {
            let drops = splashes.map(|it| (it.position, it.radius, it.blow.length()));
            surface::splash(scenario_of(&self.base()), self.collision_mask, &Vec::from_iter(drops));
        }
        let found = self
            .sub_emitter()
            .map_err(|it| self.diagnostics.report(&self.base(), "sub_emitter_path", "unfit", it));
        let Reports { hits, deaths, .. } = self.reports();
        let wanted = events.iter().filter(|it| (hits && it.kind.hits) || (deaths && it.kind.deaths));
        let places = wanted.map(|it| (it.position, it.blow.try_normalize())).collect();
        Some(Firing { emitter: found.ok()??, places, amount: self.sub_emitter_amount as u32 })
    }
}

impl Firing {
    /// Has the sub emitter emit these in this frame, and nothing by itself.
    pub fn fire(mut self) {
        let state = &mut self.emitter.bind_mut().state;
        let pose = |(position, normal): (Vec3, Option<Vec3>)| match normal {
            Some(normal) => {
                Pose { position, rotation: Quat::from_rotation_arc(Vec3::Y, normal), ..Pose::default() }
            }
            None => Pose { position, ..state.pose },
        };
        let bursts = Vec::from_iter(self.places.into_iter().map(|it| (pose(it), self.amount)));
        state.bursts.extend(bursts);
        state.is_fed = true;
    }
}
