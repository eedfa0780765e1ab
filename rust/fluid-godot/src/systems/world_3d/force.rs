//! `FluidForce3D`: a field that pushes 3D fluid.

use fluid_sim::space::{FieldMode, MOST_TURBULENCE};
use glam::Vec3;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

use super::Part;
use crate::base::convert::vec3;
use crate::base::properties::{Any, LAYERS, checked_class};
use crate::base::properties::{Choices, Each, FAR};
use crate::scene::forms::Role;
use crate::scene::forms_3d::{self, Forms, Piece};

/// A force's settings in the world.
#[derive(Clone, Copy)]
pub struct Push {
    pub mode: FieldMode,
    pub direction: Vec3,
    pub strength: f32,
    pub softness: f32,
    pub eddies: f32,
}

impl Push {
    /// The most that it accelerates anything.
    pub fn most(&self) -> f32 {
        self.strength.abs() * if self.mode == FieldMode::Turbulence { MOST_TURBULENCE } else { 1.0 }
    }
}

checked_class! {
    /// Pushes a [FluidLiquid3D], the air of a [FluidVolume3D] or 3D particles within a shape: a blast, a current, a whirl
    /// or a boil.
    ///
    /// Its form is that of its [CollisionShape3D] children, or comes from [member source_path]. It acts on every fluid
    /// of its world that it overlaps.
    pub struct FluidForce3D: Node3D {
        /// Whether it pushes.
        #[export]
        enabled: bool = true => Any;
        /// How it pushes.
        #[export(enum = (Radial, Direction, Vortex, Turbulence))]
        force_mode: i64 = Self::FORCE_RADIAL => Choices(4);
        /// Its acceleration. Gravity has 9.8, and a negative one pushes the other way.
        #[export(range = (-50.0, 50.0, 0.1, or_greater, or_less, suffix = "m/s²"))]
        strength: f64 = 20.0 => -1e5..=1e5;
        /// In its own space: the way that Direction pushes, and the axis that Vortex turns about.
        #[export]
        direction: Vector3 = Vector3::UP => Each(-FAR..=FAR);
        /// The size of the eddies of Turbulence.
        #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
        turbulence_size: f64 = 0.5 => 1e-3..=FAR;
        /// The share of the way from a shape's surface to its middle over which it fades in.
        #[export(range = (0.0, 1.0, 0.01))]
        edge_softness: f64 = 0.25 => 0.0..=1.0;
        /// A physics body or an [Area3D] whose shapes it takes instead of its own children.
        #[export_group(name = "Form")]
        #[export(node_path = ("CollisionObject3D"))]
        source_path: NodePath = NodePath::default() => Any;

        /// It pushes the fluids that have one of these layers in their `collision_layer`.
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
    }

    api {
        /// Out from the middle of each shape.
        #[constant]
        const FORCE_RADIAL: i64 = 0;
        /// Along [member direction].
        #[constant]
        const FORCE_DIRECTION: i64 = 1;
        /// Around [member direction], anticlockwise as seen from its tip.
        #[constant]
        const FORCE_VORTEX: i64 = 2;
        /// In eddies that change with time.
        #[constant]
        const FORCE_TURBULENCE: i64 = 3;
    }
}

#[godot_api]
impl INode3D for FluidForce3D {
    fn on_notification(&mut self, what: Notification) {
        super::notify(what, || self.to_gd().upcast());
        if matches!(what, Notification::EXIT_TREE | Notification::RESET_PHYSICS_INTERPOLATION) {
            self.forms = Forms::default();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = forms_3d::warnings(&self.to_gd().upcast(), &self.source_path, Role::Sensor);
        if self.collision_mask == 0 {
            warnings.push("It reaches no layer, so it does nothing. Tick one in collision_mask.".into());
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl FluidForce3D {
    pub(super) fn survey(&mut self, frame: u64) -> Option<(i64, Part, Vec<Piece>)> {
        let node = (self.enabled && self.base().can_process()).then(|| self.to_gd().upcast())?;
        let pieces = self.forms.survey((&node, &self.diagnostics), (&self.source_path, Role::Sensor), frame);
        Some((self.collision_mask, Part::Force(self.push()), pieces))
    }

    fn push(&self) -> Push {
        let (mode, basis) = (FieldMode::ALL[self.force_mode as usize], self.base().get_global_basis());
        let mirror = if mode == FieldMode::Vortex { basis.determinant().signum() } else { 1.0 };
        Push {
            mode,
            direction: vec3(basis * self.direction) * mirror,
            strength: self.strength as f32,
            softness: self.edge_softness as f32,
            eddies: self.turbulence_size as f32,
        }
    }

    fn add_cube(&mut self) {
        forms_3d::add_shape(self.to_gd().upcast());
    }

    /// Every setting is read each frame.
    fn changed(&mut self, _property: &str) {}
}
