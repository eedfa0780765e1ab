//! Floats and drags the rigid bodies in a liquid, in each physics tick.

use fluid_sim::liquid::{Body, Floater, MAX_BODIES};
use glam::{Mat3, Mat4, Vec3};
use godot::classes::{PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;

use super::tank::Liquid;
use crate::base::convert::{vec2, vec3, vector2, vector3};
use crate::base::diagnostics::Diagnostics;

/// A smaller change, in cells per second, is not worth waking a body for.
const LEAST_CHANGE: f32 = 0.3;

/// A body that the physics engine moves, in global units. In 2D it spins about z.
fn read(id: InstanceId) -> Option<(Floater, bool)> {
    match_class! { Gd::<Node>::try_from_instance_id(id).ok().filter(|it| it.is_inside_tree() && it.can_process())?,
        it @ RigidBody2D => {
            let state = PhysicsServer2D::singleton().body_get_direct_state(it.get_rid()).filter(|_| !it.is_freeze_enabled())?;
            let floater = Floater {
                centre: vec2(state.get_transform().origin + state.get_center_of_mass()).extend(0.0),
                mass: it.get_mass(),
                inertia: state.get_inverse_inertia().recip(),
                velocity: vec2(state.get_linear_velocity()).extend(0.0),
                spin: Vec3::Z * state.get_angular_velocity(),
                weight: vec2(state.get_total_gravity()).extend(0.0),
            };
            Some((floater, it.is_sleeping()))
        },
        it @ RigidBody3D => {
            let state = PhysicsServer3D::singleton().body_get_direct_state(it.get_rid()).filter(|_| !it.is_freeze_enabled())?;
            let floater = Floater {
                centre: vec3(state.get_transform().origin + state.get_center_of_mass()),
                mass: it.get_mass(),
                inertia: vec3(state.get_inverse_inertia()).max_element().recip(),
                velocity: vec3(state.get_linear_velocity()),
                spin: vec3(state.get_angular_velocity()),
                weight: vec3(state.get_total_gravity()),
            };
            Some((floater, it.is_sleeping()))
        },
        _ => None,
    }
}

fn write(id: InstanceId, velocity: Vec3, spin: Vec3) -> Option<()> {
    match_class! { Gd::<Node>::try_from_instance_id(id).ok()?,
        it @ RigidBody2D => {
            let mut state = PhysicsServer2D::singleton().body_get_direct_state(it.get_rid())?;
            state.set_linear_velocity(vector2(velocity.truncate()));
            state.set_angular_velocity(spin.z);
        },
        it @ RigidBody3D => {
            let mut state = PhysicsServer3D::singleton().body_get_direct_state(it.get_rid())?;
            state.set_linear_velocity(vector3(velocity));
            state.set_angular_velocity(vector3(spin));
        },
    }
    Some(())
}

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

/// One physics tick.
pub fn carry<L: Liquid>(liquid: &L) {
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
