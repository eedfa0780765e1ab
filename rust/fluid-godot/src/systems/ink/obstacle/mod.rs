//! `FluidObstacleNode`: a solid that fluid flows around.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::prelude::*;

use crate::base::gizmo_lines::GizmoLines;
use crate::base::properties::LAYERS;
use crate::base::properties::{Any, checked_class};
use crate::scene::forms::{self, Forms, Role, Survey};
use crate::systems::ink::world::{Residence, Resident};

checked_class! {
    /// A solid that fluid flows around, and that pushes the fluid when it moves or turns.
    ///
    /// Its form is that of its [CollisionShape2D] and [CollisionPolygon2D] children, or comes from
    /// [member source_path]. It need not be beside a [FluidSimulationController]: it meets every one of its canvas
    /// that it overlaps. It acts whether it is visible or not, and wakes no controller.
    pub struct FluidObstacleNode: Node2D {
        /// Whether it is in the fluid's way. Turn it off to open a door.
        #[export]
        enabled: bool = true => Any;
        /// A node to take the form from instead of the children: the shapes of a physics body or an [Area2D], the
        /// collision of a [TileMapLayer], or where a [Sprite2D] or an [AnimatedSprite2D] is at least half opaque.
        /// The form lies where that node is.
        #[export_group(name = "Form")]
        #[export(node_path = ("CollisionObject2D", "TileMapLayer", "Sprite2D", "AnimatedSprite2D"))]
        source_path: NodePath = NodePath::default() => Any;

        /// The layers that it is on. It stops the fluid of controllers that have one of them in their
        /// [member FluidSimulationController.collision_mask].
        #[export_group(name = "Collision")]
        #[export(flags_2d_physics)]
        collision_layer: i64 = 1 => LAYERS;
    }

    state {
        /// Adds a [CollisionShape2D] child with a square. Godot warns on it that it serves no physics body, which
        /// does no harm.
        #[export_group(name = "Shape")]
        #[export_tool_button(fn = Self::add_square, name = "Add Collision Shape", icon = "CollisionShape2D")]
        add_collision_shape: PhantomVar<Callable>,
        residence: Option<Residence>,
        forms: Forms,
    }

    api {
        /// Reads its form anew in the next frame, as if it had just appeared. An edit of a [TileMapLayer] then shows
        /// at once instead of within eight frames, and a move made in this frame pushes no fluid.
        #[func]
        fn refresh(&mut self) {
            self.forms.forget();
        }
    }
}

#[godot_api]
impl INode2D for FluidObstacleNode {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.residence = None;
                self.residence = Some(Residence::join(Resident::Obstacle(self.to_gd())));
            }
            Notification::EXIT_TREE => {
                self.residence = None;
                self.forms.forget();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = forms::warnings(&self.to_gd().upcast(), &self.source_path, Role::Obstacle);
        if self.collision_layer == 0 {
            warnings.push("It is on no layer, so it stops nothing. Tick one in collision_layer.".into());
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl FluidObstacleNode {
    /// Adds its forms as they are in `frame`.
    pub fn survey(&mut self, frame: u64, survey: &mut Survey) {
        if self.enabled {
            let (node, wanted) =
                (self.to_gd().upcast(), (&self.source_path, Role::Obstacle, self.collision_layer));
            self.forms.survey((&node, &self.diagnostics), wanted, frame, survey);
        }
    }

    pub fn gizmo(&self) -> GizmoLines {
        forms::gizmo(&self.to_gd().upcast(), &self.source_path)
    }

    fn add_square(&mut self) {
        forms::add_shape(self.to_gd().upcast());
    }

    fn changed(&mut self, property: &str) {
        if property == "source_path" || !self.enabled {
            self.forms.forget();
        }
    }
}
