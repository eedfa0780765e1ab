//! Floats and drags the rigid bodies in a liquid, in each physics tick.

use std::collections::BTreeSet;

use fluid_sim::liquid::{Body, Floater, MAX_BODIES};
use glam::{Mat3, Mat4, Vec3};
use godot::classes::{PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;

use super::tank::Liquid;
use crate::base::convert::{vec2, vec3};
use crate::base::diagnostics::Diagnostics;
use crate::scene::bodies::{read, write};

/// A smaller change, in cells per second, is not worth waking a body for.
const LEAST_CHANGE: f32 = 0.3;

/// The centre of a body's mass as it is drawn, unless the engine does not move it or it carries the liquid.
fn centre_of(id: InstanceId, liquid: &Gd<Node>) -> Option<Vec3> {
    match_class! { Gd::<Node>::try_from_instance_id(id).ok().filter(|it| it.is_inside_tree() && !it.is_ancestor_of(liquid))?,
        it @ RigidBody2D => (!it.is_freeze_enabled()).then(|| {
            vec2(it.get_global_transform() * own_centre_2d(&it)).extend(0.0)
        }),
        mut it @ RigidBody3D => (!it.is_freeze_enabled()).then(|| {
            vec3(it.get_global_transform_interpolated() * own_centre_3d(&it))
        }),
        _ => None,
    }
}

fn own_centre_2d(body: &RigidBody2D) -> Vector2 {
    use godot::classes::physics_server_2d::BodyParameter;
    PhysicsServer2D::singleton()
        .body_get_param(body.get_rid(), BodyParameter::CENTER_OF_MASS)
        .try_to()
        .unwrap_or_default()
}

fn own_centre_3d(body: &RigidBody3D) -> Vector3 {
    use godot::classes::physics_server_3d::BodyParameter;
    PhysicsServer3D::singleton()
        .body_get_param(body.get_rid(), BodyParameter::CENTER_OF_MASS)
        .try_to()
        .unwrap_or_default()
}

/// Adds a body's shape that lies within `corners` on the grid. Returns the body's number from 1, or 0 if it has none.
pub fn number(
    bodies: &mut Vec<Body>,
    (liquid, diagnostics): (&Gd<Node>, &Diagnostics),
    to_grid: Mat4,
    id: InstanceId,
    [low, high]: [Vec3; 2],
) -> u32 {
    let key = id.to_i64() as u64;
    let index = bodies.iter().position(|it| it.key == key).unwrap_or(bodies.len());
    if index == MAX_BODIES as usize {
        let message = format!(
            "holds over {MAX_BODIES} rigid bodies, and the rest do not float. Take some out of its collision_mask."
        );
        diagnostics.report(liquid, "its box", "too many bodies", message);
        return 0;
    }
    if index == bodies.len() {
        let Some(centre) = centre_of(id, liquid) else { return 0 };
        bodies.push(Body { key, centre: to_grid.transform_point3(centre), radius: 1.0 });
    }
    let body = &mut bodies[index];
    body.radius = body.radius.max((low - body.centre).abs().max((high - body.centre).abs()).max_element());
    index as u32 + 1
}

/// One physics tick. Adds the bodies that are in the liquid to `wet`.
pub fn carry<L: Liquid>(liquid: &L, wet: &mut BTreeSet<InstanceId>) {
    let (tank, config) = (liquid.tank(), liquid.config());
    let (Some(simulation), Some(grid)) = (tank.simulation(), tank.grid) else { return };
    let dt = liquid.node().get_physics_process_delta_time() as f32;
    let loads = simulation.report().loads.clone();
    let (turn, cell) = (Mat3::from_mat4(grid.from_global), grid.cell());
    // A spin is no vector: a mirror reverses it.
    let twist = turn * cell * turn.determinant().signum();
    let cell_mass = config.density * cell.powi(L::AXES as i32);
    for (key, load) in loads.into_iter().filter(|it| it.1.wet_area > 0.0) {
        let id = InstanceId::from_i64(key as i64);
        let Some((body, sleeps)) = read(id) else { continue };
        wet.insert(id);
        let floater = Floater {
            centre: grid.from_global.transform_point3(body.centre),
            mass: body.mass / cell_mass,
            inertia: body.inertia / (cell_mass * cell * cell),
            velocity: turn * body.velocity,
            spin: twist * body.spin,
            weight: turn * body.weight,
        };
        let (push, spin) = load.impulse(&floater, turn * config.gravity, config.viscosity, dt);
        if push.is_finite()
            && spin.is_finite()
            && !(sleeps && simulation.is_sleeping() && push.length() < LEAST_CHANGE)
        {
            write(id, body.velocity + turn.inverse() * push, body.spin + twist.inverse() * spin);
        }
    }
}
