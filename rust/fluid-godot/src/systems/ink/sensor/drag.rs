//! Carries a rigid body along with the flow.

use godot::classes::physics_server_2d::BodyState;
use godot::classes::{PhysicsServer2D, RigidBody2D};
use godot::prelude::*;

use super::FluidSensorNode;
use crate::base::convert::vector2;

/// A smaller change of velocity, in pixels per second, is not worth waking a body for.
const LEAST_CHANGE: f32 = 0.01;

impl FluidSensorNode {
    /// One physics tick of an exponential approach to the flow's velocity, which cannot overshoot.
    pub(super) fn drag(&self) {
        let node = self.base();
        let body = self.diagnostics.find::<RigidBody2D>(&node, "drag_body_path", &self.drag_body_path);
        let Some(body) = body.filter(|body| !body.is_freeze_enabled()) else { return };
        let grip = if self.drag_only_in_ink { self.sensed.ink.w.clamp(0.0, 1.0) } else { 1.0 };
        let grip = if self.sensed.in_fluid { grip } else { 0.0 }.max(self.immersion.submersion);
        let share = 1.0 - (-grip * (self.drag_strength * node.get_physics_process_delta_time()) as f32).exp();
        // The node's own velocity would lack what other sensors have added in this tick.
        let mut server = PhysicsServer2D::singleton();
        let velocity: Vector2 = server.body_get_state(body.get_rid(), BodyState::LINEAR_VELOCITY).to();
        let change = (vector2(self.sensed.velocity + self.immersion.velocity.truncate()) - velocity) * share;
        if change.length() > LEAST_CHANGE {
            server.body_set_state(
                body.get_rid(),
                BodyState::LINEAR_VELOCITY,
                &(velocity + change).to_variant(),
            );
        }
    }
}
