//! `FluidVolumeEmitter3D`: its settings.

mod vent;

use std::cell::Cell;

use fluid_sim::space::Shape;
use fluid_sim::volume::{Emitter, EmitterShape};
use glam::{Mat4, Vec3, Vec4};
use godot::classes::Mesh;
use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

pub use self::vent::{Vent, Visit};
use super::system::system;
use crate::base::convert::{linear, mat4, vec3};
use crate::base::lines_3d::{edges, sphere};
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, checked_class, hide_if};
use crate::base::watch::Derived;
use crate::runtime::Listed;
use crate::runtime::rounds::{Progress, Rounds};
use crate::scene::forms_3d::shape_of;
use crate::scene::worlds::scenario_of;

/// The gizmo's arrow is as long as the way of so many seconds.
const ARROW_SECONDS: f32 = 0.2;
const NO_MESH: &str = "is empty or has no triangles, and shape is Mesh. Give it one.";

checked_class! {
    /// Puts smoke, heat and fuel into every [FluidVolume3D] that it overlaps.
    ///
    /// The air within its shape is kept at its amounts, so more comes out when the air moves faster. It leaves no gaps
    /// however fast it moves.
    pub struct FluidVolumeEmitter3D: Node3D {
        /// Whether it emits. It turns itself off after [member duration].
        #[export]
        emitting: bool = true => Any;
        /// The seconds that it emits for, as a burst. At 0 it goes on.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        duration: f64 = 0.0 => 0.0..=FAR;
        /// Its form, which follows the node's scale.
        #[export(enum = (Sphere, Box, Mesh))]
        shape: i64 = Self::SHAPE_SPHERE => Choices(3);
        /// That of its sphere.
        #[export(range = (0.01, 3.0, 0.005, or_greater, suffix = "m"))]
        radius: f64 = 0.25 => 1e-4..=1e4;
        /// The size of its box.
        #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
        box_size: Vector3 = Vector3::splat(0.5) => Each(1e-4..=1e4);
        /// It emits from the surface of this mesh, in its rest pose.
        #[export]
        mesh: Option<Gd<Mesh>> = None => Any;

        /// The smoke within it. Thick smoke has about 1.
        #[export_group(name = "Emission")]
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        smoke: f64 = 0.7 => 0.0..=100.0;
        /// The temperature within it. Air at 0.1 only rises, and a flame has about 1.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        temperature: f64 = 1.0 => 0.0..=100.0;
        /// The fuel within it, which burns once it is hot enough.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        fuel: f64 = 0.0 => 0.0..=100.0;
        /// It drives the air within it at this velocity, which turns with the node. At zero it leaves the air alone.
        #[export(range = (-20.0, 20.0, 0.01, or_greater, or_less, suffix = "m/s"))]
        velocity: Vector3 = Vector3::ZERO => Each(-1e3..=1e3);
        /// How many times a second its own volume streams out of it on all sides, as in a blast.
        #[export(range = (0.0, 100.0, 0.1, suffix = "/s"))]
        expansion: f64 = 0.0 => 0.0..=120.0;
        /// How patchy and restless its amounts are. At 0 it is even.
        #[export(range = (0.0, 1.0, 0.01))]
        flicker: f64 = 0.5 => 0.0..=2.0;
        /// The colour of its smoke, and of the smoke from its fuel. It multiplies the volume's `smoke_color`.
        #[export(color_no_alpha)]
        color: Color = Color::WHITE => Each(0.0..=1.0);

        /// Which volumes it feeds. With Siblings, a torch does not also burn in an explosion that it stands in.
        #[export_group(name = "Collision")]
        #[export(enum = (Siblings, Layers))]
        reach: i64 = Self::REACH_LAYERS => Choices(2);
        /// It acts on the volumes that have one of these layers in their `collision_layer`.
        #[export(flags_3d_physics)]
        collision_mask: i64 = 1 => LAYERS;
    }

    state {
        listed: Option<Listed>,
        rounds: Rounds,
        /// Its time outside all volumes.
        alone: Progress,
        triangles: Derived<(), Option<Shape>>,
    }

    api {
        /// It only feeds a volume that is its parent or its sibling.
        #[constant]
        const REACH_SIBLINGS: i64 = 0;
        /// It feeds every volume that it overlaps, in any scene.
        #[constant]
        const REACH_LAYERS: i64 = 1;
        /// Starts again, for a whole [member duration].
        #[func]
        fn restart(&mut self) {
            self.emitting = true;
            self.rounds.update(true, true);
            self.changed("emitting");
        }

        /// Emitted when [member duration] is over.
        #[signal]
        pub(super) fn finished();

        /// A sphere of [member radius].
        #[constant]
        const SHAPE_SPHERE: i64 = 0;
        /// A box of [member box_size].
        #[constant]
        const SHAPE_BOX: i64 = 1;
        /// The surface of [member mesh].
        #[constant]
        const SHAPE_MESH: i64 = 2;
    }
}

#[godot_api]
impl INode3D for FluidVolumeEmitter3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED => self.rejoin(),
            Notification::EXIT_TREE => self.listed = None,
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let own = ["radius", "box_size", "mesh"];
        hide_if(property, |name| own.contains(&name) && name != own[self.shape as usize]);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_empty = self.smoke + self.temperature + self.fuel + self.expansion == 0.0
            && self.velocity == Vector3::ZERO;
        let warnings = [
            (
                self.collision_mask == 0,
                "It reaches no layer, so it does nothing. Tick one in collision_mask.".into(),
            ),
            (is_empty, "It emits nothing. Raise smoke, temperature or fuel.".into()),
            (self.shape == Self::SHAPE_MESH && self.mesh.is_none(), format!("mesh {NO_MESH}")),
        ];
        warnings.iter().filter(|it| it.0).map(|it| GString::from(&it.1)).collect()
    }
}

impl FluidVolumeEmitter3D {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        self.listed = None;
        self.listed = system().emitters.add(&self.to_gd().upcast());
        self.changed("");
    }

    /// Its form, and the scale of that.
    fn form(&mut self) -> Option<(EmitterShape, Vec3)> {
        match self.shape {
            Self::SHAPE_SPHERE => Some((EmitterShape::Sphere, Vec3::splat(self.radius as f32))),
            Self::SHAPE_BOX => Some((EmitterShape::Box, 0.5 * vec3(self.box_size))),
            _ => {
                let triangles =
                    |mesh: Gd<Mesh>| self.triangles.get(&mesh, (), || shape_of(mesh.clone().upcast()));
                let shape = self.mesh.clone().and_then(triangles);
                if shape.is_none() {
                    self.diagnostics.report(&self.base(), "mesh", "missing", NO_MESH);
                }
                Some((EmitterShape::Mesh(shape?), Vec3::ONE))
            }
        }
    }

    pub(super) fn vent(&mut self) -> Option<Vent> {
        let mut node =
            self.emitting.then(|| self.to_gd().upcast::<Node3D>()).filter(|it| it.can_process())?;
        let (placed, (shape, scale)) = (mat4(node.get_global_transform_interpolated()), self.form()?);
        if !placed.is_finite() {
            let message = "is not finite. Check what sets the position and scale.";
            self.diagnostics.report(&node, "transform", "not finite", message);
            return None;
        }
        [placed.x_axis, placed.y_axis, placed.z_axis].iter().all(|axis| axis.length() > 1e-4).then_some(())?;
        let emitter = Emitter {
            shape,
            transform: placed * Mat4::from_scale(scale),
            came_from: placed.w_axis.truncate(),
            velocity: placed.transform_vector3(vec3(self.velocity)).normalize_or_zero()
                * self.velocity.length(),
            content: Vec4::from_array(
                [self.smoke, self.temperature, self.fuel, self.expansion].map(|it| it as f32),
            ),
            color: if self.color == Color::WHITE { Vec3::ONE } else { linear(self.color) },
            flicker: self.flicker as f32,
        };
        let [low, high] = emitter.bounds();
        Some(Vent {
            node: node.instance_id(),
            scenario: scenario_of(&node),
            mask: self.collision_mask,
            home: node.get_parent().filter(|_| self.reach == Self::REACH_SIBLINGS).map(|it| it.instance_id()),
            emitter,
            reach: (0.5 * (low + high), 0.5 * (high - low - 4.0).length()),
            duration: self.duration as f32,
            round: self.rounds.current(&node, self.duration),
            is_met: Cell::new(false),
        })
    }

    /// The seconds of its burst, or 0.
    pub fn emission_time(&self) -> f64 {
        self.duration
    }

    pub(super) fn end(&mut self, round: u32) -> bool {
        self.rounds.end(&mut self.emitting, round)
    }

    /// Its form and its velocity, in the world.
    pub fn outline(&self) -> Vec<[Vector3; 2]> {
        let lines: Vec<_> = match self.shape {
            Self::SHAPE_SPHERE => sphere(self.radius as f32).collect(),
            Self::SHAPE_BOX => edges(Aabb::new(self.box_size * -0.5, self.box_size)).collect(),
            _ => self.mesh.iter().flat_map(|it| edges(it.get_aabb())).collect(),
        };
        let (placed, arrow) =
            (self.base().get_global_transform(), [Vector3::ZERO, self.velocity * ARROW_SECONDS]);
        lines.into_iter().chain([arrow]).map(|line| line.map(|end| placed * end)).collect()
    }

    fn changed(&mut self, _property: &str) {
        self.rounds.update(self.emitting, false);
        if self.listed.is_some() {
            system().is_busy.set(true);
        }
    }
}
