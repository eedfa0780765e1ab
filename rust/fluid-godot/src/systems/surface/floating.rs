//! Floats and drags the rigid bodies on a surface, in each physics tick.

use std::collections::BTreeMap;

use fluid_sim::liquid::{Floater, Load};
use fluid_sim::surface::Hull;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::FluidSurface3D;
use super::plane::{Plane, level};
use crate::base::convert::mat4;
use crate::scene::bodies;

/// A smaller change, in metres per second, is not worth waking a body for.
const LEAST_CHANGE: f32 = 0.01;

impl FluidSurface3D {
    pub(super) fn run_tick(&mut self) {
        let runs =
            self.simulation_active && self.base().can_process() && !Engine::singleton().is_editor_hint();
        if let Some(plane) = runs.then(|| self.plane()).flatten() {
            self.find_bodies(&plane);
            if self.kind == Self::KIND_WATER && self.density > 0.0 {
                self.float_bodies(&plane);
            }
        }
    }

    /// How far a global point lies under its water. `None` beside the plane.
    pub(super) fn depth_at(&self, plane: &Plane, point: Vec3) -> Option<f32> {
        let own = Some(plane.own(point)).filter(|it| plane.covers(*it))?;
        Some(self.running.simulation().map_or(0.0, |it| it.heights().at(point)) - own.y)
    }

    fn float_bodies(&mut self, plane: &Plane) {
        let (mut known, mut hulls) = (std::mem::take(&mut self.running.hulls), BTreeMap::new());
        let mut loads = BTreeMap::<InstanceId, (Floater, bool, Load)>::new();
        let flow = plane.placed.transform_vector3(level(plane.current));
        for (holder, id, shape) in &self.running.floaters {
            let node = Gd::<Node3D>::try_from_instance_id(*holder).ok().filter(|it| it.is_inside_tree());
            let Some((node, (body, sleeps))) = node.zip(bodies::read(*id)) else { continue };
            let hull =
                known.remove(holder).filter(|it| it.shape == *shape).unwrap_or_else(|| Hull::new(shape));
            let (_, _, load) = loads.entry(*id).or_insert((
                body,
                sleeps,
                Load { centre: body.centre, flow, ..Load::default() },
            ));
            hull.weigh(load, mat4(node.get_global_transform()), plane.up(), |point| {
                self.depth_at(plane, point)
            });
            hulls.insert(*holder, hull);
        }
        self.running.hulls = hulls;
        let (dt, density) = (self.base().get_physics_process_delta_time() as f32, self.density as f32);
        for (id, (body, sleeps, load)) in loads.into_iter().filter(|it| it.1.2.wet_area > 0.0) {
            let floater = Floater { mass: body.mass / density, inertia: body.inertia / density, ..body };
            let gravity = -plane.up() * body.weight.length();
            let (push, spin) = load.impulse(&floater, gravity, 0.0, dt);
            let is_at_rest = sleeps && (push + body.weight * dt).length() < LEAST_CHANGE;
            if push.is_finite() && spin.is_finite() && !is_at_rest {
                bodies::write(id, body.velocity + push, body.spin + spin);
            }
        }
    }
}
