//! `FluidSensor3D`: tells a game what 3D fluid holds.

use fluid_sim::volume::Reading;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

use super::Part;
use crate::base::convert::vector3;
use crate::base::properties::{Any, LAYERS, checked_class};
use crate::scene::forms::Role;
use crate::scene::forms_3d::{self, Forms, Piece};
use crate::scene::immersion::{Immersion, Wetting};

checked_class! {
    /// Tells a game how much of a shape is in a [FluidLiquid3D], and what smoke and heat a [FluidVolume3D] has there.
    ///
    /// Its form is that of its [CollisionShape3D] children, or comes from [member source_path]. It reads every fluid of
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

        /// It senses the fluids that have one of these layers in their `collision_layer`.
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
        air: Reading,
    }

    api {
        /// How much of the form is in liquid, from 0 to 1.
        #[func]
        fn get_submersion(&self) -> f64 {
            self.immersion.submersion.into()
        }

        /// The mean smoke within the form. Where an obstacle fills the form, it is the smoke beside that.
        #[func]
        fn get_density(&self) -> f64 {
            self.air.smoke.into()
        }

        /// The mean temperature within the form. A flame has about 1.
        #[func]
        fn get_temperature(&self) -> f64 {
            self.air.temperature.into()
        }

        /// The mean velocity of the liquid within the form, or else of a volume's air, in global metres per second.
        #[func]
        fn get_velocity(&self) -> Vector3 {
            vector3(if self.immersion.submersion > 0.0 { self.immersion.velocity } else { self.air.velocity })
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

    /// Takes what the volumes have read.
    pub fn breathe<'a>(&mut self, readings: impl Iterator<Item = &'a Reading>) {
        self.air = readings.fold(Reading::default(), |sum, it| Reading {
            smoke: sum.smoke + it.smoke,
            temperature: sum.temperature + it.temperature,
            velocity: sum.velocity + it.velocity,
            ..sum
        });
    }

    fn add_cube(&mut self) {
        forms_3d::add_shape(self.to_gd().upcast());
    }

    /// Every setting is read each frame.
    fn changed(&mut self, _property: &str) {}
}
