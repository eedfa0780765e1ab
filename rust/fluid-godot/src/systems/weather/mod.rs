//! `VfxWeather`: its exported settings and methods.

mod atmosphere;
mod downpour;
mod fall;
mod inspector;
mod lifecycle;
mod lighting;
mod overrides;
mod quads;
mod roofs;
mod sky;
mod sky_source;
mod system;
mod wind;

use godot::classes::{CanvasLayer, ShaderMaterial};
use godot::prelude::*;

pub use self::downpour::{Rainfall, rain_in};
pub use self::system::Weather;
use crate::base::properties::{Any, Choices, Each, FAR, Items, LAYERS, List, checked_class};

/// The overcast preset, by property.
const OVERCAST: [(&str, f64); 5] = [
    ("sky_hue_shift", -0.8),
    ("sky_saturation_shift", -0.7),
    ("sky_brightness_shift", -0.33),
    ("fog_density", 0.001),
    ("fog_min_brightness", 0.8),
];

checked_class! {
    /// Rain or snow over the whole viewport or in a 3D world, with a sky, a fog and a wind to match.
    ///
    /// By default it is drawn on the screen, so it is as dense wherever the camera goes and however it zooms. With
    /// [member space] World it falls among the things of a 3D scene, and roofs keep it out. Every number and colour can be tweened. It stands still while its node is paused.
    ///
    /// Its [member CanvasLayer.layer] starts at 0, where it finds its own place: over a 2D scene, and under every
    /// [CanvasLayer] from 1 up. With a current [Camera3D] it is also under the [Control]s that are in no layer. Any
    /// other number orders it like any layer.
    pub struct VfxWeather: CanvasLayer {
        /// Turning it off, like hiding it, ends the rain or snow and gives back the sky, the fog and the wind.
        #[export]
        enabled: bool = true => Any;
        /// What falls. To fade from one to the other, use two nodes.
        #[export(enum = (Rain, Snow))]
        kind: i64 = Self::KIND_RAIN => Choices(2);
        /// Whether it is drawn over the picture, or falls in the 3D world around the camera.
        #[export(enum = (Screen, World))]
        space: i64 = Self::SPACE_SCREEN => Choices(2);
        /// How much falls: 0.1 is a drizzle and 1 a downpour or a blizzard. At 0 nothing is drawn.
        #[export(range = (0.0, 1.0, 0.01))]
        intensity: f64 = 0.5 => 0.0..=1.0;

        /// Multiplies the natural speed of rain or snow. Faster rain has longer streaks. At 0 it hangs in the air.
        #[export_group(name = "Motion")]
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        speed: f64 = 1.0 => 0.0..=100.0;
        /// How far it leans from straight down. Positive values blow it to the right, or in the world towards
        /// [member wind_heading].
        #[export(range = (-85.0, 85.0, 0.1, suffix = "°"))]
        wind_angle: f64 = 12.0 => -85.0..=85.0;
        /// Where the wind blows to in the world, around the Y axis: 0 is +X, and 90 is -Z.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, suffix = "°"))]
        wind_heading: f64 = 0.0 => -FAR..=FAR;

        /// Multiplies the size of every drop or flake. On the screen, sizes follow the viewport's height.
        #[export_group(name = "Look")]
        #[export(range = (0.25, 4.0, 0.01))]
        size: f64 = 1.0 => 0.1..=4.0;
        /// The colour of the drops or flakes, and of the haze. On the screen, darken it for a night scene.
        #[export]
        color: Color = Color::from_rgb(0.9, 0.94, 1.0) => Each(0.0..=100.0);
        /// How strongly it is mixed into the scene. Unlike [member intensity], it leaves the count of drops as it is.
        #[export(range = (0.0, 1.0, 0.01))]
        opacity: f64 = 0.8 => 0.0..=1.0;
        /// The opacity, at full [member intensity], of a veil that stands for what falls too far away to be made out.
        #[export(range = (0.0, 1.0, 0.01))]
        haze: f64 = 0.1 => 0.0..=1.0;
        /// Picks the pattern. Give two nodes of one kind different seeds.
        #[export]
        seed: i64 = 0 => Any;

        /// The render layers that the drops are on. What is on one of them is no roof, so keep them to the weather.
        #[export_group(name = "World")]
        #[export(flags_3d_render)]
        layers: i64 = 1 << 19 => LAYERS;
        /// Opaque things on these render layers keep it out. Leave out the layers of what moves, and of grass.
        #[export(flags_3d_render)]
        roof_layers: i64 = (1 << 20) - 1 => LAYERS;
        /// The time between two looks for roofs, each of which draws the scene from above. At 0 it follows a moving
        /// roof in every frame.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        roof_update_interval: f64 = 0.5 => 0.0..=FAR;
        /// Materials whose shaders include [code]fluid_weather.gdshaderinc[/code], and so get wet or snowy under the
        /// open sky.
        #[export]
        ground_materials: List<Option<Gd<ShaderMaterial>>> = Array::new().into() => Items("ShaderMaterials");
        /// How wet or snowy those are, whatever the [member intensity]. Tween it to have puddles form or snow melt.
        #[export(range = (0.0, 1.0, 0.01))]
        ground_cover: f64 = 0.8 => 0.0..=1.0;

        /// How much of the sky's and the fog's settings applies. Tween it to make the weather close in. It does not
        /// depend on [member intensity], and at 0 the scene is left alone.
        #[export_group(name = "Atmosphere")]
        #[export(range = (0.0, 1.0, 0.01))]
        atmosphere_strength: f64 = 1.0 => 0.0..=1.0;
        /// Turns the hue of a 3D scene's sky and fog, in whole turns of the colour wheel. The light and the
        /// reflections that come from the sky follow. No resource is changed.
        #[export(range = (-1.0, 1.0, 0.01))]
        sky_hue_shift: f64 = 0.0 => -1.0..=1.0;
        /// Is added to the saturation of the sky and the fog. At -1 any sky is grey.
        #[export(range = (-1.0, 1.0, 0.01))]
        sky_saturation_shift: f64 = 0.0 => -1.0..=1.0;
        /// Changes the brightness of the sky and the fog by this share: -1 is black, and 1 twice as bright.
        #[export(range = (-1.0, 1.0, 0.01))]
        sky_brightness_shift: f64 = 0.0 => -1.0..=1.0;
        /// The density of the fog: 0.001 dims distant hills and 0.05 hides the end of the street. An [Environment]
        /// whose own fog is denser, or is in the Depth mode, keeps its density.
        #[export(range = (0.0, 0.1, 0.0001, or_greater, suffix = "/m"))]
        fog_density: f64 = 0.0 => 0.0..=1.0;
        /// Fog that is darker than this is brightened to it, so that it stays pale under a dark sky. Lower it at night.
        #[export(range = (0.0, 1.0, 0.01))]
        fog_min_brightness: f64 = 0.0 => 0.0..=1.0;

        /// A controller whose [member FluidSimulationController.wind] is kept at [method get_wind] in the running
        /// game, so that its smoke leans with the rain. It gets its own wind back afterwards.
        #[export_group(name = "Fluid")]
        #[export(node_path = ("FluidSimulationController"))]
        wind_controller_path: NodePath = NodePath::default() => Any;
        /// A group whose controllers are all blown in the same way, also those that join it later.
        #[export]
        wind_group: StringName = StringName::default() => Any;
        /// The wind's speed if the rain flew level, at a [member speed] of 1.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px/s"))]
        wind_strength: f64 = 400.0 => 0.0..=FAR / 100.0;
    }

    state {
        /// Sets the sky's and the fog's settings for a grey day, like [method apply_overcast].
        #[export_group(name = "Preset")]
        #[export_tool_button(fn = Self::apply_overcast_undoably, name = "Overcast", icon = "WorldEnvironment")]
        overcast: PhantomVar<Callable>,
        in_tree: bool,
        travel: fall::Travel,
        curtain: Option<fall::Curtain>,
        fallen: downpour::Fallen,
        downpour: Option<downpour::Downpour>,
        air: atmosphere::Air,
        blown: wind::Blown,
    }

    api {
        /// Thin, slanted streaks.
        #[constant]
        const KIND_RAIN: i64 = 0;
        /// Swaying flakes, larger and faster in front.
        #[constant]
        const KIND_SNOW: i64 = 1;
        /// It is drawn over the picture, in 2D or 3D.
        #[constant]
        const SPACE_SCREEN: i64 = 0;
        /// It falls in the 3D world, is lit, and stays out from under roofs.
        #[constant]
        const SPACE_WORLD: i64 = 1;

        /// Sets a grey day: [member sky_hue_shift] -0.8, [member sky_saturation_shift] -0.7,
        /// [member sky_brightness_shift] -0.33, [member fog_density] 0.001 and [member fog_min_brightness] 0.8.
        #[func]
        fn apply_overcast(&mut self) {
            for (property, value) in OVERCAST {
                self.base_mut().set(property, &value.to_variant());
            }
        }

        /// The wind in global pixels per second: level, and [member wind_strength] times [member speed] times the
        /// sine of [member wind_angle].
        #[func]
        fn get_wind(&self) -> Vector2 {
            Vector2::RIGHT * (self.wind_strength * self.speed * self.wind_angle.to_radians().sin()) as f32
        }

        #[func]
        fn _update(&mut self) {
            self.update();
        }

        #[func]
        fn _inspect_shader(&mut self, shader: Rid) {
            self.air.question.answer(shader);
            self.update();
        }
    }
}
