//! Floats and drags the rigid bodies on surfaces, in each physics tick.

use std::collections::{BTreeMap, BTreeSet};

use fluid_sim::liquid::{Floater, Load};
use fluid_sim::space::Shape;
use fluid_sim::surface::Hull;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::FluidSurface3D;
use super::plane::{Plane, level};
use crate::base::convert::mat4;
use crate::scene::bodies::{self, Wet};

/// A body that the water bears a smaller share of lies on the ground, and may sleep there.
const AFLOAT: f32 = 0.9;
/// In metres per second. Godot's own engine also puts a light body to sleep that is still sinking in.
const STILL: f32 = 0.005;

type Water<'a> = (GdRef<'a, FluidSurface3D>, Plane);

/// What is kept from tick to tick.
#[derive(Default)]
pub struct Floating {
    /// By the node that holds the shape.
    hulls: BTreeMap<InstanceId, Hull>,
    wet: Wet,
}

impl FluidSurface3D {
    /// Finds the bodies near it. Returns its plane if they float.
    fn begin_tick(&mut self) -> Option<Plane> {
        let runs = self.base().can_process() && !Engine::singleton().is_editor_hint();
        let plane = runs.then(|| self.plane()).flatten()?;
        self.find_bodies(&plane);
        (self.kind == Self::KIND_WATER && self.density > 0.0).then_some(plane)
    }

    /// How far a global point lies under its water. `None` beside the plane.
    pub(super) fn depth_at(&self, plane: &Plane, point: Vec3) -> Option<f32> {
        let own = Some(plane.own(point)).filter(|it| plane.covers(*it))?;
        Some(self.running.simulation().map_or(0.0, |it| it.heights().at(point)) - own.y)
    }
}

/// The water that a global point lies deepest in, and how deep.
fn deepest<'a, 'b>(waters: &[&'a Water<'b>], point: Vec3) -> Option<(&'a Water<'b>, f32)> {
    let depths = waters.iter().filter_map(|it| Some((*it, it.0.depth_at(&it.1, point)?)));
    depths.filter(|(water, depth)| *depth < water.0.depth as f32).max_by(|a, b| a.1.total_cmp(&b.1))
}

impl Floating {
    /// Surfaces that touch or overlap bear a body as one.
    pub fn run_tick(&mut self, surfaces: impl Iterator<Item = Gd<FluidSurface3D>>) {
        let begin = |mut it: Gd<FluidSurface3D>| {
            let plane = it.bind_mut().begin_tick()?;
            Some((it, plane))
        };
        let surfaces = Vec::from_iter(surfaces.filter_map(begin));
        let waters = Vec::from_iter(surfaces.iter().map(|(node, plane)| (node.bind(), *plane)));
        let mut near = BTreeMap::<InstanceId, (BTreeMap<InstanceId, &Shape>, Vec<&Water>)>::new();
        for water in &waters {
            for (holder, id, shape) in &water.0.running.floaters {
                let (shapes, waters) = near.entry(*id).or_default();
                shapes.insert(*holder, shape);
                waters.extend(waters.last().is_none_or(|last| !std::ptr::eq(*last, water)).then_some(water));
            }
        }
        let (mut known, mut wet) = (std::mem::take(&mut self.hulls), BTreeSet::new());
        for (id, (shapes, waters)) in near {
            for (&holder, &shape) in &shapes {
                let hull = known.remove(&holder).filter(|it| it.shape == *shape);
                self.hulls.insert(holder, hull.unwrap_or_else(|| Hull::new(shape)));
            }
            wet.extend(self.float(id, shapes.into_keys(), &waters).map(|()| id));
        }
        self.wet.replace(wet);
    }

    /// `None` if the body is dry.
    fn float(
        &self,
        id: InstanceId,
        holders: impl Iterator<Item = InstanceId>,
        waters: &[&Water],
    ) -> Option<()> {
        let (body, sleeps) = bodies::read(id)?;
        let (surface, plane) = deepest(waters, body.centre).map_or(waters[0], |it| it.0);
        let flow = plane.placed.transform_vector3(level(plane.current));
        let mut load = Load { centre: body.centre, flow, ..Load::default() };
        for node in holders.flat_map(Gd::<Node3D>::try_from_instance_id).filter(|it| it.is_inside_tree()) {
            let depth_at = |point| deepest(waters, point).map(|it| it.1);
            self.hulls[&node.instance_id()].weigh(
                &mut load,
                mat4(node.get_global_transform()),
                plane.up(),
                depth_at,
            );
        }
        (load.wet_area > 0.0).then_some(())?;
        let (dt, density) = (surface.base().get_physics_process_delta_time() as f32, surface.density as f32);
        let floater = Floater { mass: body.mass / density, inertia: body.inertia / density, ..body };
        let (push, spin) = load.impulse(&floater, -plane.up() * body.weight.length(), 0.0, dt);
        let is_aground =
            sleeps && load.displaced.length() < AFLOAT * floater.mass && body.velocity.length() < STILL;
        if push.is_finite() && spin.is_finite() && !is_aground {
            bodies::write(id, body.velocity + push, body.spin + spin);
        }
        Some(())
    }
}
