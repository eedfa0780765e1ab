//! `FluidSimulationController`: its exported settings and signals.

mod api;
mod buffers;
mod display;
mod domain;
mod feed;
mod field_view;
mod frame;
mod gizmo;
mod glow_alpha;
mod inspector;
mod lifecycle;
mod lighting;

mod memory;
mod pace;
mod queries;
mod slack;
mod snapshot;
mod texture;
mod time;

use godot::classes::{Gradient, ShaderMaterial};
use godot::prelude::*;

pub use self::buffers::Buffers;

pub use self::domain::{Domain, Space, project_window_size};
pub use self::frame::{Event, MAX_WAITING};

pub use self::memory::Memory;

pub use self::texture::FluidTexture;
use crate::base::properties::LAYERS;
use crate::base::properties::{Any, Choices, Each, FAR, Items, List, MAX_COLOR, Switch, checked_class};
use crate::systems::ink::Membership;
use crate::systems::ink::material::FluidStyle;

const SIDES: std::ops::RangeInclusive<f64> =
    fluid_sim::ink::MIN_SIDE as f64..=fluid_sim::ink::MAX_SIDE as f64;
pub const SCALES: std::ops::RangeInclusive<f64> = 0.01..=2.0;
pub const ITERATIONS: std::ops::RangeInclusive<i64> = 1..=200;

checked_class! {
    /// Simulates and draws one area of fluid.
    ///
    /// [FluidBrushNode]s add ink and stir it, and [FluidEffectNode]s push it. Make them its siblings or its children. It draws
    /// like any [CanvasItem], starts asleep, wakes on input, and sleeps again when the ink is gone. Put drawing of
    /// your own on a child: this node's `_draw` does not show in frames where its area changes.
    ///
    /// Lengths and speeds without a unit are in shorter sides of the area. Rates "per frame" are per 1/60 s
    /// at any frame rate.
    pub struct FluidSimulationController: Node2D {
        /// Covers what the viewport shows, instead of a fixed area, with a texel for each of the canvas's pixels: a
        /// stretched window keeps the project's base size. When that size changes, the buffers are made anew.
        #[export_group(name = "Basics")]
        #[export]
        auto_fit_to_window: bool = false => Switch;
        /// Waits one frame after entering the tree before it can wake, which spreads the cost of spawning. That frame
        /// draws nothing and the textures are blank, but its input is kept.
        #[export]
        use_deferred_init: bool = true => Any;
        /// The ink's resolution, from 4 to 4096 a side. It is also the area's size in pixels unless
        /// [member sim_area_size] is set. Changing it keeps the ink.
        #[export(range = (4.0, 4096.0, 1.0, suffix = "px"))]
        texture_size: Vector2i = Vector2i::new(768, 512) => Each(SIDES);
        /// The area's size in local pixels. An axis of 0 takes it from [member texture_size].
        #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "px"))]
        sim_area_size: Vector2 = Vector2::ZERO => Each(0.0..=FAR);
        /// Centres the area on the node. Otherwise the node is its top left corner.
        #[export]
        centered: bool = true => Any;
        /// Leaves ink where it was laid while the area follows the node's position, as a trail needs.
        /// Otherwise the ink moves, turns and scales with the node. Under a [Parallax2D] or a [ParallaxLayer], the
        /// ink stays in that layer.
        #[export]
        world_space: bool = false => Any;
        /// What the edges do: let ink out, hold it in, or bring it in on the other side.
        #[export(enum = (Open, Walls, Wrap))]
        boundary_mode: i64 = Self::BOUNDARY_OPEN => Choices(3);
        /// The width over which ink fades towards an open edge, so that no cut shows.
        #[export(range = (0.0, 0.5, 0.005))]
        edge_fade: f64 = 0.08 => 0.0..=1.0;

        /// The flow's resolution as a share of the ink's. Higher gives finer swirls and costs more; 0.5 suits
        /// most effects.
        #[export_group(name = "Performance and Quality")]
        #[export(range = (0.05, 1.0, 0.01))]
        simulation_scale: f64 = 0.5 => SCALES;
        /// How carefully the fluid keeps its volume. Each 10 is one multigrid cycle, which is enough for
        /// almost any effect; under 8 it turns slightly spongy.
        #[export(range = (1.0, 80.0, 1.0))]
        pressure_iterations: i64 = 10 => ITERATIONS;
        /// What it does while no viewport shows its area. Pause freezes it as [member simulation_active] does, so it
        /// costs the GPU nothing, and it goes on one frame after it is seen again. It counts as seen once a script, a
        /// material or particles use its textures.
        #[export(enum = (Run, Pause))]
        off_screen_mode: i64 = Self::OFF_SCREEN_RUN => Choices(2);
        /// The most steps of the simulation in one frame. Under 45 frames a second a frame takes two or three, which
        /// makes a slow game slower. With fewer, each step is longer: the fluid keeps its speed and loses some detail.
        #[export(range = (1.0, 3.0, 1.0))]
        max_steps_per_frame: i64 = 3 => 1..=3;
        /// The most times a second that it is simulated, or 0 for every frame. The frames in between show the last
        /// picture, and the fluid keeps its speed. A value under 15 counts as 15.
        #[export(range = (0.0, 240.0, 1.0, or_greater, suffix = "fps"))]
        max_fps: i64 = 0 => 0..=1000;
        /// The side of the table of directions that a Path effect is baked into. Raise it for long or
        /// winding paths.
        #[export(range = (8.0, 64.0, 1.0))]
        path_bake_resolution: i64 = 16 => 8..=64;
        /// The samples taken of a Path effect's curve from each of its points to the next.
        #[export(range = (1.0, 8.0, 1.0))]
        path_bake_sample_density: i64 = 4 => 1..=8;

        /// Turn it off to freeze the fluid. The picture stays, and strokes are ignored.
        #[export_group(name = "Behaviour")]
        #[export]
        simulation_active: bool = true => Any;
        /// Stops all work, and gives its video memory back, when no brush touches its area and no visible ink is left.
        #[export]
        auto_sleep_enabled: bool = true => Any;
        /// Runs at full speed whatever [member Engine.time_scale] is, as a [Timer] that ignores it does.
        #[export]
        ignore_time_scale: bool = false => Any;
        /// Frees the effect's scene after [signal finished]: this node's owner, or else its parent. The running
        /// main scene is never freed; then only this node is. A handler that gives new input keeps it alive.
        #[export]
        free_when_finished: bool = false => Any;
        /// The seconds that it runs ahead whenever it enters the tree without ink, so that a torch is already lit. That
        /// frame does the work of all those seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        preprocess: f64 = 0.0 => time::SECONDS;
        /// Picks the turbulence, the brushes' flicker and the fog's patches. The same seed and input give the same picture
        /// on one machine. At 0 each effect is different.
        #[export]
        seed: i64 = 0 => 0..=u32::MAX.into();
        /// Keeps a small copy of the fluid for [method get_density_at] and the like. It is read back in every frame.
        #[export]
        queryable: bool = false => Any;

        /// The layers that its fluid is on. Sensors, stains, and brushes and effects whose reach is Layers meet it if one
        /// of these is in their collision mask.
        #[export_group(name = "Collision")]
        #[export(flags_2d_physics)]
        collision_layer: i64 = 1 => LAYERS;
        /// The layers whose [FluidObstacleNode]s stop its fluid.
        #[export(flags_2d_physics)]
        collision_mask: i64 = 1 => LAYERS;

        /// Multiplies the ink's colour.
        #[export_group(name = "Look and Glow")]
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        dye_brightness: f64 = 1.0 => 0.0..=100.0;
        /// Standard adds light that whitens where the ink is dense. Dye makes the ink shine in its own
        /// colour, and can show it only where it moves.
        #[export(enum = (Standard, Dye))]
        dye_glow_mode: i64 = Self::GLOW_STANDARD => Choices(2);
        /// How much light the ink adds to what is behind it. With HDR 2D it passes 1 and feeds the
        /// environment's glow.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        dye_glow_boost: f64 = 0.0 => 0.0..=100.0;
        /// The opacity of the ink itself. At 0 only its glow shows.
        #[export(range = (0.0, 1.0, 0.01))]
        dye_base_ink_opacity: f64 = 1.0 => 0.0..=1.0;
        /// Multiplies the density before it is shown, so that thin ink looks thicker.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        dye_alpha_gain: f64 = 1.0 => 0.0..=100.0;
        /// In the Dye glow mode, with [member dye_base_ink_opacity] under 1, moving ink becomes opaque. Higher
        /// values need less movement: at 40, a tenth of the area a second.
        #[export(range = (0.0, 200.0, 0.1, or_greater))]
        dye_velocity_visibility_scale: f64 = 40.0 => 0.0..=10000.0;
        /// How far the hue swings over time. 1 swings to the opposite hue; 0 is off.
        #[export(range = (0.0, 1.0, 0.01))]
        dye_color_variation_strength: f64 = 0.0 => 0.0..=10.0;
        /// How fast the hue swings, in radians of its cycle per second.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        dye_color_variation_speed: f64 = 1.3 => 0.0..=1000.0;
        /// How much the glow throbs. 0 is off.
        #[export(range = (0.0, 1.0, 0.01))]
        dye_glow_pulse_strength: f64 = 0.0 => 0.0..=10.0;
        /// Throbs per second.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "Hz"))]
        dye_glow_pulse_speed: f64 = 1.6 => 0.0..=1000.0;
        /// Ink that is less opaque than this is not drawn.
        #[export(range = (0.0, 1.0, 0.005))]
        dye_alpha_cutoff: f64 = 0.04 => 0.0..=1.0;
        /// A drawn look, such as pixel art or toon smoke. A [member CanvasItem.material] replaces it.
        #[export]
        style: Option<Gd<FluidStyle>> = None => Any;
        /// Materials elsewhere in the game that read this fluid: heat haze, grass, particles or a 3D surface. Their
        /// shaders include [code]fluid_fields.gdshaderinc[/code], whose uniforms this node keeps current. While it
        /// sleeps they see no ink and no flow.
        #[export]
        field_materials: List<Option<Gd<ShaderMaterial>>> = Array::new().into() => Items("ShaderMaterials");

        /// Shades the ink under [Light2D]s, with its density as a height, so that smoke has volume and paint looks
        /// wet. Raise the lights' height: at 0 they only graze it. Lambert is matte, Blinn-Phong adds a highlight,
        /// and the last two are physically based. Off costs nothing.
        #[export_group(name = "Lighting")]
        #[export(enum = (Off, Lambert, BlinnPhong, MetallicRoughness, SpecularGlossiness))]
        lighting_model: i64 = Self::LIGHTING_OFF => Choices(5);
        /// The share of the ink's colour that shows where no light falls. A [CanvasModulate] dims it further; at 1
        /// it is as bright as the sprites around it.
        #[export(range = (0.0, 1.0, 0.01))]
        lighting_ambient: f64 = 0.4 => 0.0..=1.0;
        /// How high dense ink stands. 0.01 is a film of paint, and 0.08 a cloud.
        #[export(range = (0.0, 0.2, 0.001, or_greater))]
        lighting_relief: f64 = 0.03 => 0.0..=1.0;
        /// The distance over which slopes are measured. More gives rounder shapes, and less shows every filament.
        #[export(range = (0.0, 0.05, 0.001))]
        lighting_smoothing: f64 = 0.01 => 0.0..=0.25;
        /// At 0 the ink is a surface, like paint. At 1 it is smoke: it has no highlight, light goes round its
        /// billows, and it shades what lies behind them.
        #[export(range = (0.0, 1.0, 0.01))]
        lighting_volume: f64 = 0.0 => 0.0..=1.0;
        /// The colour at the peak of the Blinn-Phong highlight.
        #[export(color_no_alpha)]
        lighting_highlight_color: Color = Color::WHITE => Each(0.0..=MAX_COLOR);
        /// Higher values narrow the Blinn-Phong highlight: 8 is a broad sheen, and 100 looks wet.
        #[export(range = (1.0, 512.0, 0.1, exp))]
        lighting_shininess: f64 = 96.0 => 1.0..=4096.0;
        /// At 1 the ink is liquid metal, which only mirrors the lights, in its own colour.
        #[export(range = (0.0, 1.0, 0.01))]
        lighting_metallic: f64 = 0.0 => 0.0..=1.0;
        /// How far highlights spread: 0.25 is wet, and 1 is dull.
        #[export(range = (0.0, 1.0, 0.01))]
        lighting_roughness: f64 = 0.3 => 0.0..=1.0;
        /// What the ink mirrors head-on. A brighter colour gives stronger highlights, and leaves less of the ink's own.
        #[export(color_no_alpha)]
        lighting_specular_color: Color = Color::from_rgb(0.22, 0.22, 0.22) => Each(0.0..=1.0);
        /// How tight highlights are: 0.75 is wet, and 0 is dull.
        #[export(range = (0.0, 1.0, 0.01))]
        lighting_glossiness: f64 = 0.7 => 0.0..=1.0;

        /// The density that all ink loses per second, on top of its brush's [member FluidBrushNode.dye_evaporation].
        #[export_group(name = "Ink Decay")]
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "/s"))]
        dye_evaporation: f64 = 0.0 => 0.0..=400.0;
        /// Ink thinner than this is erased, except under a brush or a force.
        #[export(range = (0.0, 0.5, 0.005))]
        dye_hard_clear_threshold: f64 = 0.06 => 0.0..=1.0;
        /// Fades ink faster the further it has flowed, so that plumes vanish from the tip. 0 is off.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        decay_distance_factor: f64 = 0.0 => 0.0..=1000.0;
        /// Fades ink faster the faster it flows. 0 is off.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        decay_velocity_factor: f64 = 0.0 => 0.0..=1000.0;

        /// How thick the fluid is: 0.2 is watery, 0.5 oily and 1 like honey.
        #[export_group(name = "Fluid Physics")]
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        viscosity: f64 = 0.18 => 0.0..=100.0;
        /// Feeds small eddies. Higher values curl the ink into finer, wilder shapes.
        #[export(range = (0.0, 100.0, 0.1, or_greater))]
        curl_strength: f64 = 28.0 => 0.0..=1000.0;
        /// Stirs ink and heat with eddies that come and go: 0.3 makes smoke wander, and 2 makes a flame lick. 0 is off.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        turbulence: f64 = 0.0 => 0.0..=100.0;
        /// The size of the largest of those eddies. 0 takes a twelfth of the area's shorter side.
        #[export(range = (0.0, 512.0, 1.0, or_greater, suffix = "px"))]
        turbulence_size: f64 = 0.0 => 0.0..=FAR;
        /// The share of [member curl_strength] that acts while no brush emits and no force acts.
        #[export(range = (0.0, 1.0, 0.01))]
        curl_idle_scale: f64 = 0.08 => 0.0..=1.0;
        /// What the flow is multiplied by per frame while no brush emits and no force acts. 1 lets it run on.
        #[export(range = (0.8, 1.0, 0.001, or_less))]
        idle_velocity_damping: f64 = 0.975 => 0.0..=1.0;
        /// The flow's speed limit.
        #[export(range = (0.0, 10.0, 0.01))]
        max_velocity: f64 = 2.4 => 0.0..=50.0;
        /// Flow slower than this stops, except under a brush or a force.
        #[export(range = (0.0, 0.2, 0.001, or_greater))]
        velocity_floor: f64 = 0.006 => 0.0..=50.0;
        /// The share of the pressure that lasts a frame. Lower values make the fluid push back less, so that it
        /// bunches up instead of swirling aside.
        #[export(range = (0.0, 1.0, 0.001))]
        pressure_dissipation: f64 = 0.999 => 0.0..=1.0;

        /// How hard warm fluid rises and cold fluid sinks. At a [member FluidBrushNode.temperature] of 1, 0.3 is
        /// lazy smoke and 1 a torch. Up is the world's, however this node is turned.
        #[export_group(name = "Heat and Wind")]
        #[export(range = (0.0, 4.0, 0.01, or_greater, or_less))]
        buoyancy: f64 = 1.0 => -100.0..=100.0;
        /// How fast the temperature returns to 0. At 1 about a third is left after a second; more makes flames
        /// shorter.
        #[export(range = (0.0, 8.0, 0.01, or_greater, suffix = "/s"))]
        cooling: f64 = 1.0 => 0.0..=240.0;
        /// How hard dense ink sinks: 0.2 is a heavy gas. Negative values make it float up.
        #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less))]
        ink_weight: f64 = 0.0 => -100.0..=100.0;
        /// The velocity of the air, in global pixels per second, up to [member max_velocity]. Between walls the
        /// air cannot pass, so it only drags the ink along.
        #[export]
        wind: Vector2 = Vector2::ZERO => Each(-FAR..=FAR);
        /// Colours the ink by its temperature, from 0 on the left to 1 on the right. Where the gradient is
        /// transparent the ink's own colour shows, so that fire turns to smoke as it cools.
        #[export]
        heat_gradient: Option<Gd<Gradient>> = None => Any;

        /// A brush's [member FluidBrushNode.fuel] lies still until the fluid is hotter than this, and then burns.
        #[export_group(name = "Fire")]
        #[export(range = (0.01, 2.0, 0.01, or_greater))]
        ignition_temperature: f64 = 0.3 => 0.001..=100.0;
        /// How fast burning fuel is used up: 1 smoulders for seconds, and 20 is a flash.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "/s"))]
        burn_rate: f64 = 4.0 => 0.0..=240.0;
        /// How fast a flame runs through fuel that lies still.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px/s"))]
        flame_speed: f64 = 240.0 => 0.0..=FAR;
        /// The temperature that a fuel of 1 adds as it burns. If it stays under [member ignition_temperature], a fire
        /// goes out by itself.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        burn_heat: f64 = 1.5 => 0.0..=100.0;
        /// How much the fluid swells as a fuel of 1 burns: 0.5 for a flame, and 3 for a fireball.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        burn_expansion: f64 = 1.0 => 0.0..=100.0;
        /// How fast fuel that does not burn thins out. At 0 it stays, and keeps this node awake.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "/s"))]
        fuel_decay: f64 = 0.0 => 0.0..=240.0;
        /// The ink that burning leaves. Its alpha is the density from a fuel of 1. Flames are this ink while it is hot,
        /// so give this node a [member heat_gradient].
        #[export]
        smoke_color: Color = Color::from_rgb(0.16, 0.15, 0.15) => Each(0.0..=MAX_COLOR);
        /// How fast that ink fades. At 1 about a third is left after a second.
        #[export(range = (0.0, 8.0, 0.01, or_greater, suffix = "/s"))]
        smoke_fade_rate: f64 = 1.0 => 0.0..=240.0;

        /// A fog that fills the area from the first frame. Its alpha is the density, and above 0 this node never sleeps.
        #[export_group(name = "Fog")]
        #[export]
        ambient_color: Color = Color::from_rgba(0.8, 0.85, 0.9, 0.0) => Each(0.0..=MAX_COLOR);
        /// How fast the fog comes back where it was cleared, and other ink turns into it. At 1 about a third of the
        /// difference is left after a second.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "/s"))]
        ambient_recovery: f64 = 0.3 => 0.0..=240.0;
        /// How patchy the fog is. 0 is even.
        #[export(range = (0.0, 1.0, 0.01))]
        ambient_variation: f64 = 0.6 => 0.0..=1.0;
        /// The size of the largest patches.
        #[export(range = (8.0, 1024.0, 1.0, or_greater, suffix = "px"))]
        ambient_size: f64 = 220.0 => 1.0..=FAR;

        /// Limits how fast a moving brush can make the fluid go: at 10, three times its own speed.
        #[export_group(name = "Velocity Input")]
        #[export(range = (0.0, 30.0, 0.1, or_greater))]
        input_velocity_cap_scale: f64 = 10.0 => 0.0..=1000.0;
        /// Multiplies the pull of every moving brush.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        input_velocity_add_scale: f64 = 1.0 => 0.0..=1000.0;
        /// Limits how fast a spray or an outflow can make the fluid go, in proportion to its force.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        outflow_velocity_cap_scale: f64 = 2.5 => 0.0..=1000.0;
        /// Multiplies the push of every spray and outflow.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        outflow_velocity_add_scale: f64 = 0.8 => 0.0..=1000.0;
    }

    state {
        membership: Option<Membership>,
        state: frame::ControllerState,
        display: display::Display,
    }

    api {
        /// Ink and flow leave through the edges.
        #[constant]
        const BOUNDARY_OPEN: i64 = 0;
        /// The edges are walls.
        #[constant]
        const BOUNDARY_WALLS: i64 = 1;
        /// What leaves through one edge comes in through the opposite one.
        #[constant]
        const BOUNDARY_WRAP: i64 = 2;
        /// It is simulated wherever it is.
        #[constant]
        const OFF_SCREEN_RUN: i64 = 0;
        /// It stands still while no viewport shows it.
        #[constant]
        const OFF_SCREEN_PAUSE: i64 = 1;
        /// The glow is light that whitens where the ink is dense.
        #[constant]
        const GLOW_STANDARD: i64 = 0;
        /// The ink shines in its own colour.
        #[constant]
        const GLOW_DYE: i64 = 1;
        /// The ink is flat, and lights only brighten it.
        #[constant]
        const LIGHTING_OFF: i64 = 0;
        /// The ink is matte.
        #[constant]
        const LIGHTING_LAMBERT: i64 = 1;
        /// The ink has a highlight of a chosen colour and size.
        #[constant]
        const LIGHTING_BLINN_PHONG: i64 = 2;
        /// The ink is physically based, by how metallic and how rough it is.
        #[constant]
        const LIGHTING_METALLIC_ROUGHNESS: i64 = 3;
        /// The ink is physically based, by the colour that it mirrors and how glossy it is.
        #[constant]
        const LIGHTING_SPECULAR_GLOSSINESS: i64 = 4;

        /// Emitted when it stops working, because no brush touches its area and no visible ink is left.
        #[signal]
        fn fell_asleep();
        /// Emitted when input wakes it.
        #[signal]
        fn woke_up();
        /// Emitted after input, once it sleeps and no sibling brush emits: the effect is over.
        #[signal]
        fn finished();
    }
}
