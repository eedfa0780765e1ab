//! `FluidEffectNode`: its exported settings.

mod gizmo;
mod inspector;
mod lifecycle;
mod profile;
mod snapshot;

use godot::classes::Texture2D;
use godot::prelude::*;

use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, Switch, checked_class};
use crate::scene::drawn::Arrival;
use crate::systems::ink::Membership;

checked_class! {
    /// A force field for the [FluidSimulationController]s within its [member reach]: suction, a blast, a wind, a
    /// current, a vortex or turbulence.
    ///
    /// It acts within its [CollisionShape2D] children that hold a circle, a rectangle or a capsule, and fades out
    /// towards their outlines. The Path, Texture and Turbulence modes work without a shape too. It moves ink without making
    /// or destroying any, and does not keep a controller awake.
    pub struct FluidEffectNode: Node2D {
        /// -1 sucks towards the centre, or towards a texture's bright parts; 1 blows away from them.
        #[export_group(name = "Force")]
        #[export(range = (-1.0, 1.0, 0.01))]
        direction: f64 = -1.0 => -100.0..=100.0;
        /// How it pushes: from or to the centre, one way, along a path, along a texture's slope, or in eddies.
        #[export(enum = (Radial, Direction, Path, Texture, Turbulence))]
        force_mode: i64 = Self::FORCE_RADIAL => Choices(5);
        /// Where the Direction mode pushes. It turns with this node; its length does not matter.
        #[export]
        direction_vector: Vector2 = Vector2::UP => Each(-FAR..=FAR);
        /// The [Path2D] that the fluid follows from start to end.
        #[export(node_path = ("Path2D"))]
        path: NodePath = NodePath::default() => Any, get = get_force_path;
        /// How wide the current along the path is, while this node has no shape.
        #[export(range = (1.0, 512.0, 1.0, or_greater, suffix = "px"))]
        path_width: f64 = 96.0 => 0.01..=FAR;
        /// The picture whose changes in brightness push the fluid. It fills each shape, or else the whole area.
        #[export]
        force_texture: Option<Gd<Texture2D>> = None => Any;
        /// The size of the Turbulence mode's largest eddies. 0 takes a quarter of the shape's shorter side.
        #[export(range = (0.0, 512.0, 1.0, or_greater, suffix = "px"))]
        turbulence_size: f64 = 0.0 => 0.0..=FAR;

        /// 1 moves ink about half the area's shorter side a second; a radial field, about its own radius.
        #[export_group(name = "Strength")]
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        strength: f64 = 1.0 => -1000.0..=1000.0;
        /// The share of the way from its outline to its centre over which it sets in. Raise it to 1 for a wind that
        /// bends smoke instead of cutting it.
        #[export(range = (0.0, 1.0, 0.01))]
        edge_softness: f64 = 0.25 => 0.0..=1.0;
        /// Multiplies the strength and the vortex from the centre (left) to the outline (right): a [Curve], or the
        /// brightness of a [Gradient] or a texture. Empty is even.
        #[export]
        strength_gradient: Option<Gd<Resource>> = None => profile::Profiles;

        /// How fast it turns the fluid around the centre. 0 is off.
        #[export_group(name = "Vortex")]
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        vortex_strength: f64 = 0.0 => -1000.0..=1000.0;
        /// 1 turns counter-clockwise on screen, -1 clockwise. It is the other way round while this node is mirrored.
        #[export(range = (-1.0, 1.0, 0.01))]
        vortex_direction: f64 = 1.0 => -100.0..=100.0;
        /// Leaves out the force of [member force_mode], so that only the vortex acts.
        #[export]
        pure_vortex: bool = false => Switch;

        /// Whether it acts.
        #[export_group(name = "State")]
        #[export]
        enabled: bool = true => Any;
        /// Which controllers it pushes: its siblings, or its parent if it has none; or every one that it overlaps, in
        /// any scene of its canvas.
        #[export(enum = (Siblings, Layers))]
        reach: i64 = Self::REACH_SIBLINGS => Choices(2);
        /// With the Layers reach, it meets the controllers that have one of these in their
        /// [member FluidSimulationController.collision_layer].
        #[export(flags_2d_physics)]
        collision_mask: i64 = 1 => LAYERS;
    }

    state {
        /// Adds a [CollisionShape2D] child with a circle of radius 50. Godot warns on it that it serves no
        /// physics body, which does no harm.
        #[export_group(name = "Shape")]
        #[export_tool_button(fn = Self::add_circle, name = "Add Collision Shape", icon = "CollisionShape2D")]
        add_collision_shape: PhantomVar<Callable>,
        pub(super) membership: Option<Membership>,
        baked: snapshot::Baked,
        arrival: Arrival,
    }

    api {
        // The usual name would hide `Node.get_path()`.
        #[func]
        fn get_force_path(&self) -> NodePath {
            self.path.clone()
        }

        /// Acts on its sibling controllers, or else on the one that is its parent.
        #[constant]
        const REACH_SIBLINGS: i64 = 0;
        /// Acts on every controller that it overlaps, on the layers of [member collision_mask].
        #[constant]
        const REACH_LAYERS: i64 = 1;
        /// Pushes from the centre or towards it.
        #[constant]
        const FORCE_RADIAL: i64 = 0;
        /// Pushes along [member direction_vector].
        #[constant]
        const FORCE_DIRECTION: i64 = 1;
        /// Pushes along [member path].
        #[constant]
        const FORCE_PATH: i64 = 2;
        /// Pushes along the slope of [member force_texture].
        #[constant]
        const FORCE_TEXTURE: i64 = 3;
        /// Stirs in eddies that come and go.
        #[constant]
        const FORCE_TURBULENCE: i64 = 4;
    }
}
