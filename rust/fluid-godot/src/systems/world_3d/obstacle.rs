//! `FluidObstacle3D`: a solid that 3D fluid flows around.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

use super::Part;
use crate::base::properties::{Any, LAYERS, checked_class};
use crate::scene::forms::Role;
use crate::scene::forms_3d::{self, Forms, Piece};

checked_class! {
    /// A solid that a [FluidLiquid3D] or a [FluidVolume3D] flows around, and that pushes them when it moves or turns.
    /// Particles bounce off it, and it is a bank of a [FluidSurface3D] or makes a wake there.
    ///
    /// Its form is that of its [CollisionShape3D] children, or comes from [member source_path]. It meets every fluid of
    /// its world that it overlaps, whether it is visible or not. A [RigidBody3D] that carries the form floats or sinks
    /// by its mass.
    pub struct FluidObstacle3D: Node3D {
        /// Whether it is in the fluid's way. Turn it off to open a gate.
        #[export]
        enabled: bool = true => Any;
        /// A node to take the form from instead of the children: the shapes of a physics body or an [Area3D], or the
        /// triangles of a [MeshInstance3D]. Triangles are a hollow shell, two cells thick.
        #[export_group(name = "Form")]
        #[export(node_path = ("CollisionObject3D", "MeshInstance3D"))]
        source_path: NodePath = NodePath::default() => Any;

        /// The layers that it is on. It stops the fluids that have one of them in their `collision_mask`.
        #[export_group(name = "Collision")]
        #[export(flags_3d_physics)]
        collision_layer: i64 = 1 => LAYERS;
    }

    state {
        /// Adds a [CollisionShape3D] child with a cube. Godot warns on it that it serves no physics body, which does
        /// no harm.
        #[export_group(name = "Shape")]
        #[export_tool_button(fn = Self::add_cube, name = "Add Collision Shape", icon = "CollisionShape3D")]
        add_collision_shape: PhantomVar<Callable>,
        forms: Forms,
    }

    api {}
}

#[godot_api]
impl INode3D for FluidObstacle3D {
    fn on_notification(&mut self, what: Notification) {
        super::notify(what, || self.to_gd().upcast());
        if matches!(what, Notification::EXIT_TREE | Notification::RESET_PHYSICS_INTERPOLATION) {
            self.forms = Forms::default();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = forms_3d::warnings(&self.to_gd().upcast(), &self.source_path, Role::Obstacle);
        if self.collision_layer == 0 {
            warnings.push("It is on no layer, so it stops nothing. Tick one in collision_layer.".into());
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl FluidObstacle3D {
    pub(super) fn survey(&mut self, frame: u64) -> Option<(i64, Part, Vec<Piece>)> {
        let node = self.enabled.then(|| self.to_gd().upcast())?;
        let pieces =
            self.forms.survey((&node, &self.diagnostics), (&self.source_path, Role::Obstacle), frame);
        Some((self.collision_layer, Part::Obstacle, pieces))
    }

    fn add_cube(&mut self) {
        forms_3d::add_shape(self.to_gd().upcast());
    }

    /// Every setting is read each frame.
    fn changed(&mut self, _property: &str) {}
}
