//! `FluidSensorNode`: its exported settings, methods and signals.

mod drag;
mod lifecycle;
mod reading;

use godot::prelude::*;

pub use self::reading::{Sample, Sensing};
use crate::base::convert::vector2;
use crate::base::properties::LAYERS;
use crate::base::properties::{Any, checked_class};
use crate::scene::forms::Forms;
use crate::scene::immersion::Immersion;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::world::Residence;

checked_class! {
    /// Tells a game what the fluid holds within a shape: how much ink, of which colour, how hot it is and how it flows.
    ///
    /// Its form is that of its [CollisionShape2D] and [CollisionPolygon2D] children, or comes from
    /// [member source_path]. It need not be beside a [FluidSimulationController]: it reads every one of its canvas
    /// that it overlaps, and adds up what they hold. Readings are at most three frames old, and never make the game
    /// wait for the GPU.
    pub struct FluidSensorNode: Node2D {
        /// Whether it reads. Turning it off leaves all ink, with [signal ink_exited].
        #[export]
        enabled: bool = true => Any;
        /// The mean density of one controller's ink above which [signal ink_entered] is emitted. A fresh stamp has
        /// about 1 at its centre. [signal ink_exited] follows at three quarters of this, so a wavering edge is one
        /// crossing. For [signal liquid_entered] it is the share of the form that is under.
        #[export(range = (0.0, 1.0, 0.005, or_greater))]
        threshold: f64 = 0.1 => 0.0..=100.0;
        /// A node to take the form from instead of the children: the shapes of a physics body or an [Area2D], or
        /// where a [Sprite2D] or an [AnimatedSprite2D] is at least half opaque. The form lies where that node is.
        #[export_group(name = "Form")]
        #[export(node_path = ("CollisionObject2D", "Sprite2D", "AnimatedSprite2D"))]
        source_path: NodePath = NodePath::default() => Any;

        /// The layers that it reads. It senses the controllers that have one of them in their
        /// [member FluidSimulationController.collision_layer].
        #[export_group(name = "Collision")]
        #[export(flags_2d_physics)]
        collision_mask: i64 = 1 => LAYERS;

        /// A [RigidBody2D] that the flow carries along, usually this node's parent.
        #[export_group(name = "Drag")]
        #[export(node_path = ("RigidBody2D"))]
        drag_body_path: NodePath = NodePath::default() => Any;
        /// How quickly the body takes on the flow's velocity, whatever its mass: about 1 for a crate, 10 for a leaf.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "/s"))]
        drag_strength: f64 = 4.0 => 0.0..=10000.0;
        /// Drags in proportion to the ink's density, up to 1. Otherwise clear fluid drags too, and so still fluid
        /// brakes the body anywhere in an awake controller's area.
        #[export]
        drag_only_in_ink: bool = true => Any;
    }

    state {
        /// Adds a [CollisionShape2D] child with a square. Godot warns on it that it serves no physics body, which
        /// does no harm.
        #[export_group(name = "Shape")]
        #[export_tool_button(fn = Self::add_square, name = "Add Collision Shape", icon = "CollisionShape2D")]
        add_collision_shape: PhantomVar<Callable>,
        residence: Option<Residence>,
        forms: Forms,
        sensed: reading::Sensed,
        immersion: Immersion,
    }

    api {
        /// The ink's mean density over the form. It is 0 where there is no ink, and beyond a controller's area.
        #[func]
        fn get_density(&self) -> f64 {
            self.sensed.ink.w.into()
        }

        /// The ink's mean colour over the form, not premultiplied. Its alpha is the density, up to 1.
        #[func]
        fn get_color(&self) -> Color {
            let ink = self.sensed.ink;
            let color = if ink.w > 0.0 { ink.truncate() / ink.w } else { glam::Vec3::ZERO };
            Color::from_rgba(color.x, color.y, color.z, ink.w.min(1.0))
        }

        /// The fluid's mean temperature over the form. A flame has about 1.
        #[func]
        fn get_temperature(&self) -> f64 {
            self.sensed.temperature.into()
        }

        /// How much of the form is in a [FluidLiquid2D], from 0 to 1.
        #[func]
        fn get_submersion(&self) -> f64 {
            self.immersion.submersion.into()
        }

        /// The flow's mean velocity over the form, in global pixels per second. A liquid adds that of the part that is in it.
        #[func]
        fn get_velocity(&self) -> Vector2 {
            vector2(self.sensed.velocity + self.immersion.velocity.truncate())
        }

        /// Whether it is in any controller's ink: after [signal ink_entered], and before [signal ink_exited].
        #[func]
        fn is_in_ink(&self) -> bool {
            !self.sensed.inside.is_empty()
        }

        /// The controllers whose ink it is in.
        #[func]
        fn get_controllers(&self) -> Array<Gd<FluidSimulationController>> {
            self.sensed.inside.iter().filter_map(|id| Gd::try_from_instance_id(*id).ok()).collect()
        }

        /// Emitted when the ink of `controller` rises above [member threshold].
        #[signal]
        fn ink_entered(controller: Gd<FluidSimulationController>);
        /// Emitted once after each [signal ink_entered]: when that ink has thinned, or its controller sleeps, is
        /// cleared, is no longer overlapped or leaves the tree. `controller` is null if it has been freed.
        #[signal]
        fn ink_exited(controller: Option<Gd<FluidSimulationController>>);
        /// Emitted when more of the form than [member threshold] is in the [FluidLiquid2D] `liquid`.
        #[signal]
        fn liquid_entered(liquid: Gd<Node2D>);
        /// Emitted once after each [signal liquid_entered]. `liquid` is null if it has been freed.
        #[signal]
        fn liquid_exited(liquid: Option<Gd<Node2D>>);
    }
}
