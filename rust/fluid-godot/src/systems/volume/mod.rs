//! `FluidVolume3D`: its exported settings.

mod api;
mod display;
mod emitter;
mod firelight;
mod frame;
mod lifecycle;
mod pass;
mod renderer;
mod snapshot;
mod still;
mod system;
mod texture;

use fluid_sim::volume::{MAX_RESOLUTION, Palette};
use godot::classes::Gradient;
use godot::prelude::*;

pub use self::emitter::FluidVolumeEmitter3D;
use self::frame::Running;
pub use self::renderer::VolumeRenderer;
pub use self::still::Still;
pub use self::system::{Volumes, run_previewed_frame};
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, MAX_COLOR, checked_class};
use crate::base::watch::Derived;
use crate::runtime::pace::SECONDS;

/// The most of any rate per second, and of any acceleration.
const HUGE: f64 = 1e4;

checked_class! {
    /// A box of air in which smoke billows and fuel burns.
    ///
    /// Add a [FluidVolumeEmitter3D]. Every [FluidObstacle3D] that it overlaps stops the air, a [FluidForce3D] pushes it,
    /// and a [FluidSensor3D] feels it. It draws itself with the scene's lights and fog, and costs nothing while it is
    /// empty. It needs the Forward+ or Mobile renderer.
    pub struct FluidVolume3D: Node3D {
        /// The size of its box, which is centred on the node. What lies outside a new box is gone.
        #[export(range = (0.1, 30.0, 0.01, or_greater, suffix = "m"))]
        size: Vector3 = Vector3::new(3.0, 4.0, 3.0) => Each(1e-3..=1e4);
        /// The cells of the flow along its longest side. Twice as many cost up to eight times as much.
        #[export(range = (8.0, 256.0, 1.0))]
        resolution: i64 = 96 => 8..=MAX_RESOLUTION.into();
        /// How much finer than the flow the smoke is: the same, 1.5 times or twice along each side.
        #[export(enum = (Low, Medium, High))]
        detail: i64 = Self::DETAIL_MEDIUM => Choices(3);
        /// Whether the bottom of its box is open like the other faces, or is the ground.
        #[export(enum = (Open, Floor))]
        boundary_mode: i64 = Self::BOUNDARY_OPEN => Choices(2);
        /// The box follows the node's position, and the smoke stays where it is in the world. The box is then neither
        /// turned nor scaled. Otherwise all that it holds moves with the node.
        #[export]
        world_space: bool = false => Any;

        /// How strongly a temperature of 1 rises. A negative one sinks.
        #[export_group(name = "Air")]
        #[export(range = (-20.0, 40.0, 0.1, or_greater, or_less, suffix = "m/s²"))]
        buoyancy: f64 = 7.0 => -HUGE..=HUGE;
        /// How strongly a smoke of 1 sinks, as that of dry ice does. A negative one rises.
        #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m/s²"))]
        smoke_weight: f64 = 0.0 => -HUGE..=HUGE;
        /// How fast heat fades. At 1 about a third is left after a second.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
        cooling: f64 = 2.5 => 0.0..=HUGE;
        /// How fast smoke fades. The volume sleeps once all is gone.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        dissipation: f64 = 0.6 => 0.0..=HUGE;
        /// How strongly random eddies stir the smoke.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s²"))]
        turbulence: f64 = 2.0 => 0.0..=HUGE;
        /// The size of the largest of those eddies.
        #[export(range = (0.02, 5.0, 0.01, or_greater, suffix = "m"))]
        turbulence_size: f64 = 0.3 => 1e-3..=HUGE;
        /// How strongly the small swirls that the flow has are kept up. Too much makes it boil.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "/s"))]
        vorticity: f64 = 5.0 => 0.0..=100.0;
        /// How far smoke frays where the air spins, by eddies that are too small for the flow's cells.
        #[export(range = (0.0, 2.0, 0.01))]
        wisps: f64 = 0.4 => 0.0..=10.0;
        /// How fast the air comes to rest, or to the [member wind].
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        damping: f64 = 0.3 => 0.0..=HUGE;
        /// How thick the air is. A little makes smooth threads, as of incense.
        #[export(range = (0.0, 0.05, 0.0001, or_greater, suffix = "m²/s"))]
        viscosity: f64 = 0.0 => 0.0..=HUGE;
        /// The velocity of all its air, in global metres per second.
        #[export]
        wind: Vector3 = Vector3::ZERO => Each(-1e3..=1e3);

        /// Fuel lies cold below this temperature.
        #[export_group(name = "Combustion")]
        #[export(range = (0.0, 2.0, 0.01))]
        ignition_temperature: f64 = 0.2 => 0.0..=100.0;
        /// How fast hot fuel burns. At 1 about a third is left after a second.
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "/s"))]
        burn_rate: f64 = 4.0 => 0.0..=HUGE;
        /// The temperature that a fuel of 1 gives as it burns.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        burn_heat: f64 = 1.5 => 0.0..=100.0;
        /// The smoke that it gives.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        burn_smoke: f64 = 0.6 => 0.0..=100.0;
        /// How far it swells: each 0.7 doubles its volume.
        #[export(range = (0.0, 5.0, 0.01))]
        burn_expansion: f64 = 0.7 => 0.0..=10.0;
        /// How fast a flame runs through cold fuel, up to about a cell a step.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
        flame_speed: f64 = 1.0 => 0.0..=HUGE;
        /// How fast fuel fades without burning.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
        fuel_decay: f64 = 0.2 => 0.0..=HUGE;

        /// The colour of smoke in white light. An emitter's `color` multiplies it.
        #[export_group(name = "Look")]
        #[export(color_no_alpha)]
        smoke_color: Color = Color::from_rgb(0.7, 0.7, 0.7) => Each(0.0..=1.0);
        /// How thick a smoke of 1 is. At 1, about a third of the light gets through a metre of it.
        #[export(range = (0.0, 40.0, 0.1, or_greater, suffix = "/m"))]
        density: f64 = 10.0 => 0.0..=HUGE;
        /// How dark the shadow is that smoke throws on itself.
        #[export(range = (0.0, 2.0, 0.01))]
        shadow_strength: f64 = 0.8 => 0.0..=10.0;
        /// How much brighter smoke is with the sun behind it.
        #[export(range = (0.0, 0.9, 0.01))]
        forward_scattering: f64 = 0.35 => 0.0..=0.95;
        /// The share of the box's shortest side over which smoke fades towards its open faces.
        #[export(range = (0.0, 0.5, 0.01))]
        edge_fade: f64 = 0.15 => 0.0..=0.5;
        /// How brightly heat glows. Above 1 it blooms in an [Environment] that has glow, and at 0 heat is unseen.
        #[export(range = (0.0, 20.0, 0.01, or_greater))]
        fire_brightness: f64 = 2.5 => 0.0..=MAX_COLOR;
        /// The colour of a temperature of 1, as that of glowing soot: 1500 is red, 2200 orange and 3500 almost white.
        #[export(range = (1000.0, 8000.0, 10.0, suffix = "K"))]
        fire_temperature: f64 = 2200.0 => 700.0..=30000.0;
        /// The fire's colours instead, over the temperatures from 0 to 1. Its alpha dims them.
        #[export]
        heat_gradient: Option<Gd<Gradient>> = None => Any;
        /// How strongly its fire lights the scene, as one omni light at the middle of the flames. 0 is no light.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        light_energy: f64 = 1.0 => 0.0..=1e3;
        /// Whether that light casts shadows.
        #[export]
        light_shadows: bool = false => Any;

        /// The share of the picture's width and height that it is drawn at. Edges of objects stay sharp at any value.
        #[export_group(name = "Drawing")]
        #[export(range = (0.25, 1.0, 0.01))]
        draw_scale: f64 = 0.5 => 0.1..=1.0;
        /// The samples that a ray takes of each voxel of smoke. Too few make thick smoke grainy.
        #[export(range = (0.25, 4.0, 0.05))]
        draw_samples: f64 = 1.0 => 0.1..=8.0;
        /// The render layers that it is on. Cameras and lights need one of them in their cull masks.
        #[export(flags_3d_render)]
        layers: i64 = 1 => LAYERS;
        /// It is sorted among transparent things as if it were so many metres nearer than the middle of its box.
        #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
        sorting_offset: f64 = 0.0 => -FAR..=FAR;

        /// The layers that it is on. Emitters, forces and sensors meet it if their mask has one of them.
        #[export_group(name = "Collision")]
        #[export(flags_3d_physics)]
        collision_layer: i64 = 1 => LAYERS;
        /// The layers of the obstacles that stop it.
        #[export(flags_3d_physics)]
        collision_mask: i64 = 1 => LAYERS;
        /// Keeps a small copy for [method get_density_at], [method get_temperature_at] and [method get_density_along].
        #[export]
        queryable: bool = false => Any;

        /// Whether its time runs. Otherwise it stands still, but for [method advance].
        #[export_group(name = "Time")]
        #[export]
        simulation_active: bool = true => Any;
        /// The seconds that it runs ahead whenever it enters the tree empty, so that a fire already burns.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        preprocess: f64 = 0.0 => SECONDS;
        /// The same seed and input give the same smoke on one machine. At 0 each one is different.
        #[export]
        seed: i64 = 0 => 0..=u32::MAX.into();
        /// Runs at full speed whatever [member Engine.time_scale] is.
        #[export]
        ignore_time_scale: bool = false => Any;
        /// What it does while its box is out of view.
        #[export(enum = (Run, Pause))]
        off_screen_mode: i64 = Self::OFF_SCREEN_RUN => Choices(2);
        /// The most steps in one frame, each of up to 1/28 s. A frame that would need more runs in slow motion.
        #[export(range = (1.0, 8.0, 1.0))]
        max_steps_per_frame: i64 = 2 => 1..=64;
        /// The most times a second that it is simulated, or 0 for every frame. A value under 15 counts as 15.
        #[export(range = (0.0, 240.0, 1.0, or_greater, suffix = "fps"))]
        max_fps: i64 = 0 => 0..=1000;
    }

    state {
        running: Running,
        palette: Option<Palette>,
        gradient_palette: Derived<(), Palette>,
    }

    api {
        /// Emitted when the last smoke, heat and fuel have faded.
        #[signal]
        fn finished();

        /// The smoke has the cells of the flow.
        #[constant]
        const DETAIL_LOW: i64 = 0;
        /// The smoke is 1.5 times as fine as the flow.
        #[constant]
        const DETAIL_MEDIUM: i64 = 1;
        /// The smoke is twice as fine as the flow.
        #[constant]
        const DETAIL_HIGH: i64 = 2;
        /// Smoke fades towards every face of the box, and is gone beyond.
        #[constant]
        const BOUNDARY_OPEN: i64 = 0;
        /// The bottom face is solid, and smoke does not fade there.
        #[constant]
        const BOUNDARY_FLOOR: i64 = 1;
        /// It runs wherever it is.
        #[constant]
        const OFF_SCREEN_RUN: i64 = 0;
        /// It stands still while it is out of view.
        #[constant]
        const OFF_SCREEN_PAUSE: i64 = 1;
    }
}
