//! `FluidSensor3D`: tells a game what 3D fluid holds.

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

use super::Part;
use crate::base::convert::vector3;
use crate::base::properties::{Any, LAYERS, checked_class};
use crate::scene::forms::Role;
use crate::scene::forms_3d::{self, Forms, Piece};
use crate::scene::immersion::{Immersion, Wetting};

checked_class! {
    /// Tells a game how much of a shape is in a [FluidLiquid3D], and how that flows.
    ///
    /// Its form is that of its [CollisionShape3D] children, or comes from [member source_path]. It reads every liquid of
    /// its world that it overlaps. Readings are at most three frames old, and never make the game wait for the GPU.
    pub struct FluidSensor3D: Node3D {
        /// Whether it reads. Turning it off leaves all liquid, with [signal liquid_exited].
        #[export]
        enabled: bool = true => Any;
        /// The submersion above which [signal liquid_entered] is emitted. [signal liquid_exited] follows at three
        /// quarters of this.
        #[export(range = (0.0, 1.0, 0.005))]
        threshold: f64 = 0.1 => 0.0..=1.0;
        /// A physics body or an [Area3D] whose shapes it takes instead of its own children.
        #[export_group(name = "Form")]
        #[export(node_path = ("CollisionObject3D"))]
        source_path: NodePath = NodePath::default() => Any;

        /// It senses the liquids that have one of these layers in their `collision_layer`.
        #[export_group(name = "Collision")]
        #[export(flags_3d_physics)]
        collision_mask: i64 = 1 => LAYERS;
    }

    state {
        /// Adds a [CollisionShape3D] child with a cube. Godot warns on it that it serves no physics body, which does
        /// no harm.
        #[export_group(name = "Shape")]
        #[export_tool_button(fn = Self::add_cube, name = "Add Collision Shape", icon = "CollisionShape3D")]
        add_collision_shape: PhantomVar<Callable>,
        forms: Forms,
        immersion: Immersion,
    }

    api {
        /// How much of the form is in liquid, from 0 to 1.
        #[func]
        fn get_submersion(&self) -> f64 {
            self.immersion.submersion.into()
        }

        /// The mean velocity of the liquid within the form, in global metres per second.
        #[func]
        fn get_velocity(&self) -> Vector3 {
            vector3(self.immersion.velocity)
        }

        /// Emitted when more of the form than [member threshold] is in the [FluidLiquid3D] `liquid`.
        #[signal]
        fn liquid_entered(liquid: Gd<Node3D>);
        /// Emitted once after each [signal liquid_entered]. `liquid` is null if it has been freed.
        #[signal]
        fn liquid_exited(liquid: Option<Gd<Node3D>>);
    }
}

#[godot_api]
impl INode3D for FluidSensor3D {
    fn on_notification(&mut self, what: Notification) {
        super::notify(what, || self.to_gd().upcast());
        if matches!(what, Notification::EXIT_TREE | Notification::RESET_PHYSICS_INTERPOLATION) {
            self.forms = Forms::default();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = forms_3d::warnings(&self.to_gd().upcast(), &self.source_path, Role::Sensor);
        if self.collision_mask == 0 {
            warnings.push("It reads no layer, so it senses nothing. Tick one in collision_mask.".into());
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl FluidSensor3D {
    pub(super) fn survey(&mut self, frame: u64) -> Option<(i64, Part, Vec<Piece>)> {
        let node = self.enabled.then(|| self.to_gd().upcast())?;
        let pieces = self.forms.survey((&node, &self.diagnostics), (&self.source_path, Role::Sensor), frame);
        Some((self.collision_mask, Part::Sensor, pieces))
    }

    /// Takes what the liquids have read, and returns the signals that are due.
    pub fn immerse(&mut self, wettings: &[Wetting]) -> Vec<(&'static str, InstanceId)> {
        self.immersion.take(wettings, self.threshold as f32)
    }

    fn add_cube(&mut self) {
        forms_3d::add_shape(self.to_gd().upcast());
    }

    /// Every setting is read each frame.
    fn changed(&mut self, _property: &str) {}
}
