//! Reads and sets the motion of rigid bodies.

use std::collections::BTreeSet;

use fluid_sim::liquid::Floater;
use glam::Vec3;
use godot::classes::{PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;

use crate::base::convert::{vec2, vec3, vector2, vector3};

/// A body that the physics engine moves, in global units, and whether it sleeps. In 2D it spins about z.
pub fn read(id: InstanceId) -> Option<(Floater, bool)> {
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

pub fn write(id: InstanceId, velocity: Vec3, spin: Vec3) -> Option<()> {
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

/// A body that is woken has fallen for so many seconds, or Godot's own engine would put it straight back to sleep.
const HEAD_START: f32 = 0.02;

/// The bodies that were in a system's water in the last physics tick.
#[derive(Default)]
pub struct Wet(BTreeSet<InstanceId>);

impl Wet {
    /// Wakes those that are no longer among the wet, as no engine sees that their water is gone.
    pub fn replace(&mut self, wet: BTreeSet<InstanceId>) {
        for &id in self.0.difference(&wet) {
            if let Some((body, true)) = read(id) {
                write(id, body.velocity + body.weight * HEAD_START, body.spin);
            }
        }
        self.0 = wet;
    }
}
