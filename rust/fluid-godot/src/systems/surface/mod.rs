//! `FluidSurface3D`: its exported settings.

mod api;
mod display;
mod floating;
mod frame;
mod lifecycle;
mod meeting;
mod plane;
mod system;

use fluid_sim::surface::MAX_RESOLUTION;
use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;

pub use self::system::{Surfaces, run_previewed_frame, splash, waters};
use crate::base::properties::{Any, Choices, Each, Items, LAYERS, List, MAX_COLOR, checked_class};
use crate::runtime::pace::SECONDS;

/// The most of any length, speed or rate.
const HUGE: f64 = 1e5;

checked_class! {
    /// A plane of water that ripples, or a layer of ground fog that is waded through.
    ///
    /// It lies in the node's XZ plane, and draws itself. A [FluidObstacle3D] that rests is a bank, and one that moves
    /// makes a wake, as characters and rigid bodies do by themselves. Rigid bodies float on it. Its waves stay in the
    /// world when the node moves. They need the Forward+ or Mobile renderer: elsewhere it lies flat.
    pub struct FluidSurface3D: Node3D {
        /// Whether it is water or ground fog.
        #[export(enum = (Water, Fog))]
        kind: i64 = Self::KIND_WATER => Choices(2);
        /// The size of its plane along X and Z, which is centred on the node.
        #[export(range = (0.1, 100.0, 0.01, or_greater, suffix = "m"))]
        size: Vector2 = Vector2::new(12.0, 12.0) => Each(1e-2..=HUGE);
        /// The cells along the longest side of what is simulated. Ripples look best with cells of 3 to 8 cm.
        #[export(range = (16.0, 1024.0, 1.0))]
        resolution: i64 = 256 => 16..=MAX_RESOLUTION.into();
        /// Whether waves leave over the edges of the plane, or reflect there as in a basin.
        #[export(enum = (Open, Walls))]
        boundary_mode: i64 = Self::BOUNDARY_OPEN => Choices(2);
        /// The velocity along its X and Z of a river or a breeze. It carries foam, ink, fog and floating bodies.
        #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less, suffix = "m/s"))]
        current: Vector2 = Vector2::ZERO => Each(-1e3..=1e3);

        /// A node such as the player. Only a square around it is then simulated, so the plane can have any size.
        #[export_group(name = "Follow", prefix = "follow_")]
        #[export(node_path = ("Node3D"))]
        follow_path: NodePath = NodePath::default() => Any;
        /// The side of that square.
        #[export(range = (1.0, 100.0, 0.1, or_greater, suffix = "m"))]
        follow_size: f64 = 16.0 => 1e-2..=HUGE;

        /// How fast a ring grows.
        #[export_group(name = "Waves")]
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
        wave_speed: f64 = 1.4 => 0.0..=HUGE;
        /// How quickly waves die down. At 1 about a third of their height is left after a second.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        damping: f64 = 0.5 => 0.0..=HUGE;
        /// About how high a wave something makes that wades through it.
        #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
        wake_height: f64 = 0.06 => 0.0..=100.0;
        /// How much foam wakes and splashes leave.
        #[export(range = (0.0, 2.0, 0.01))]
        foam: f64 = 0.7 => 0.0..=10.0;
        /// How quickly that foam fades.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        foam_fade: f64 = 0.9 => 0.0..=100.0;
        /// How quickly the ink of [method add_ink] fades.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        ink_fade: f64 = 0.1 => 0.0..=100.0;
        /// The mass of a cubic metre of its water. A rigid body that is lighter for its size floats, and at 0 none does.
        #[export(range = (0.0, 3000.0, 1.0, or_greater, suffix = "kg/m³"))]
        density: f64 = 1000.0 => 0.0..=1e6;
        /// How far under the plane bodies are still in its water. Keep it less than the way down to a cellar or a cave.
        #[export(range = (0.1, 50.0, 0.01, or_greater, suffix = "m"))]
        depth: f64 = 5.0 => 1e-2..=HUGE;

        /// The colour of deep water.
        #[export_group(name = "Water")]
        #[export(color_no_alpha)]
        color: Color = Color::from_rgb(0.05, 0.22, 0.26) => Each(0.0..=MAX_COLOR);
        /// How far one sees into the water.
        #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
        clarity: f64 = 1.6 => 1e-3..=HUGE;
        /// The height of the small waves that a breeze draws on it. They are only drawn, and 0 is a mirror.
        #[export(range = (0.0, 2.0, 0.01))]
        choppiness: f64 = 0.3 => 0.0..=10.0;
        /// Replaces its own material. A [ShaderMaterial] is also treated as one of the [member field_materials].
        #[export]
        material: Option<Gd<Material>> = None => Any;

        /// The colour of the fog.
        #[export_group(name = "Fog", prefix = "fog_")]
        #[export(color_no_alpha)]
        fog_color: Color = Color::from_rgb(0.9, 0.93, 0.97) => Each(0.0..=MAX_COLOR);
        /// How high above the plane the fog reaches.
        #[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "m"))]
        fog_height: f64 = 0.7 => 1e-3..=1e3;
        /// How much light a metre of the fog stops. At 1 about a third gets through.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/m"))]
        fog_density: f64 = 2.5 => 0.0..=1e3;
        /// How quickly the fog closes again behind something.
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "/s"))]
        fog_recovery: f64 = 0.2 => 0.0..=100.0;
        /// How strongly the fog swirls by itself.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        fog_turbulence: f64 = 0.3 => 0.0..=100.0;

        /// The render layers that it is on, as in [member VisualInstance3D.layers].
        #[export_group(name = "Rendering")]
        #[export(flags_3d_render)]
        layers: i64 = 1 => LAYERS;
        /// Materials whose shaders include [code]fluid_water.gdshaderinc[/code], whose uniforms this node keeps
        /// current, also while it is hidden.
        #[export]
        field_materials: List<Option<Gd<ShaderMaterial>>> = Array::new().into() => Items("ShaderMaterials");

        /// The forces and particles that have one of these layers in their `collision_mask` reach it.
        #[export_group(name = "Collision")]
        #[export(flags_3d_physics)]
        collision_layer: i64 = 1 => LAYERS;
        /// It meets the obstacles and bodies that have one of these layers in their `collision_layer`.
        #[export(flags_3d_physics)]
        collision_mask: i64 = 1 => LAYERS;
        /// Whether each [RigidBody3D] and [CharacterBody3D] counts as an obstacle without having one.
        #[export]
        detect_bodies: bool = true => Any;

        /// Turning it off freezes it. Bodies go on floating.
        #[export_group(name = "Time")]
        #[export]
        simulation_active: bool = true => Any;
        /// The seconds that it runs ahead whenever it enters the tree asleep, so that fog already swirls.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        preprocess: f64 = 0.0 => SECONDS;
        /// The same seed and input give the same fog, foam and rain on one machine. At 0 each one is different.
        #[export]
        seed: i64 = 0 => 0..=u32::MAX.into();
        /// Runs at full speed whatever [member Engine.time_scale] is.
        #[export]
        ignore_time_scale: bool = false => Any;
        /// What it does while it is out of view.
        #[export(enum = (Run, Pause))]
        off_screen_mode: i64 = Self::OFF_SCREEN_RUN => Choices(2);
        /// The most steps of the waves in one frame, in each of which they travel up to 0.6 cells. Waves that would
        /// need more are slower than [member wave_speed].
        #[export(range = (1.0, 64.0, 1.0))]
        max_steps_per_frame: i64 = 24 => 1..=256;
        /// The most times a second that it is simulated, or 0 for every frame. A value under 15 counts as 15.
        #[export(range = (0.0, 240.0, 1.0, or_greater, suffix = "fps"))]
        max_fps: i64 = 0 => 0..=1000;
    }

    state {
        running: frame::Running,
    }

    api {
        /// Water with waves, foam and floating bodies.
        #[constant]
        const KIND_WATER: i64 = 0;
        /// Mist that lies on the plane, and that things part.
        #[constant]
        const KIND_FOG: i64 = 1;
        /// Waves leave over its edges without an echo.
        #[constant]
        const BOUNDARY_OPEN: i64 = 0;
        /// Its edges are walls.
        #[constant]
        const BOUNDARY_WALLS: i64 = 1;
        /// It runs wherever it is.
        #[constant]
        const OFF_SCREEN_RUN: i64 = 0;
        /// It stands still while it is out of view.
        #[constant]
        const OFF_SCREEN_PAUSE: i64 = 1;
    }
}
