//! The properties and methods that `FluidLiquid2D` and `FluidLiquid3D` share.

use fluid_sim::liquid::{Layout, MAX_CELLS, MAX_SIDE};
use glam::Vec3;

/// The most calls of `fill()` that wait for a frame.
pub const MAX_FILLS: usize = 4096;

/// The layout, or what to say after "cell_size".
pub fn layout_of(size: Vec3, cell_size: f64, max_particles: i64) -> Result<Layout, String> {
    Layout::new(size, cell_size as f32, max_particles as u32).map_err(|cells| {
        format!(
            "is {cell_size}, which makes {:.0} cells of this size. A liquid has up to {MAX_CELLS}, and {MAX_SIDE} along a \
             side. Raise it, or lower size.",
            cells.as_dvec3().element_product()
        )
    })
}

/// Declares a liquid. The braces hold the properties of its box, those of its look, and its own state and methods.
/// The class has a method `extent`, which gives its size and gravity in three dimensions.
macro_rules! liquid_class {
    (
        $(#[$($doc:tt)*])* $class:ident: $base:ident, $scene:ty, $kind:ident, $flags:ident
        grid { $($grid:tt)* } look { $($look:tt)* } state { $($state:tt)* } api { $($api:tt)* }
    ) => {
        $crate::base::properties::checked_class! {
            $(#[$($doc)*])*
            pub struct $class: $base {
                $($grid)*
                /// Whether liquid that reaches the box's sides is gone, or held in as by a closed tank.
                #[export(enum = (Open, Walls))]
                boundary_mode: i64 = Self::BOUNDARY_WALLS => Choices(2);

                /// How thick it is: 0 is water, 0.3 oil and 1 cold honey.
                #[export_group(name = "Behavior")]
                #[export(range = (0.0, 1.0, 0.01))]
                viscosity: f64 = 0.0 => 0.0..=1.0;
                /// How strongly it pulls itself into round drops.
                #[export(range = (0.0, 1.0, 0.01))]
                surface_tension: f64 = 0.05 => 0.0..=1.0;
                /// How fast slow waves die down, so that a pool can sleep. Real water has almost 0.
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
                damping: f64 = 0.8 => 0.0..=100.0;
                /// How fast colours that meet become one. At 0 they stay marbled.
                #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "/s"))]
                color_mixing: f64 = 3.0 => 0.0..=1000.0;
                /// How much foam, spray and bubbles a splash makes. 0 is none, and costs nothing.
                #[export(range = (0.0, 4.0, 0.01, or_greater))]
                foam: f64 = 1.0 => 0.0..=100.0;

                $($look)*

                /// The layers that it is on. Emitters, forces and sensors meet it if their mask has one of them.
                #[export_group(name = "Collision")]
                #[export($flags)]
                collision_layer: i64 = 1 => LAYERS;
                /// The layers of the obstacles that stop it.
                #[export($flags)]
                collision_mask: i64 = 1 => LAYERS;

                /// Whether its time runs. Otherwise it stands still, but for [method advance].
                #[export_group(name = "Time")]
                #[export]
                simulation_active: bool = true => Any;
                /// The seconds that it runs ahead whenever it enters the tree empty, so that a fountain already flows.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
                preprocess: f64 = 0.0 => SECONDS;
                /// The same seed and input give the same liquid on one machine. At 0 each one is different.
                #[export]
                seed: i64 = 0 => 0..=u32::MAX.into();
                /// Runs at full speed whatever [member Engine.time_scale] is.
                #[export]
                ignore_time_scale: bool = false => Any;
                /// What it does while its box is out of view.
                #[export(enum = (Run, Pause))]
                off_screen_mode: i64 = Self::OFF_SCREEN_RUN => Choices(2);
                /// The most steps in one frame. A frame that would need more runs in slow motion.
                #[export(range = (1.0, 16.0, 1.0))]
                max_steps_per_frame: i64 = 6 => 1..=64;
                /// The most times a second that it is simulated, or 0 for every frame. A value under 15 counts as 15.
                #[export(range = (0.0, 240.0, 1.0, or_greater, suffix = "fps"))]
                max_fps: i64 = 0 => 0..=1000;
            }

            state {
                tank: Tank<$scene>,
                $($state)*
            }

            api {
                $($api)*

                /// How many particles it has. It answers at once, and is at most three frames old.
                #[func]
                fn get_particle_count(&self) -> i64 {
                    self.tank.count() as i64
                }

                /// Whether it is empty or at rest, and so costs the GPU nothing but its drawing.
                #[func]
                fn is_sleeping(&self) -> bool {
                    self.tank.is_sleeping()
                }

                /// Empties it, and gives its video memory back.
                #[func]
                fn clear(&mut self) {
                    self.tank.replace(None);
                    self.show();
                }

                /// Runs it and its emitters ahead by up to 30 `seconds` now, while obstacles stand still. Outside the
                /// tree it waits until this node enters.
                #[func]
                fn advance(&mut self, seconds: f64) {
                    if self.diagnostics.accepts(&self.base(), [("advance()'s seconds", SECONDS.check(&seconds))]) {
                        self.tank.behind = (self.tank.behind + seconds).min(*SECONDS.end());
                        self.run_now();
                    }
                }

                /// All of its particles, for [method set_state]. It waits for the GPU, so call it when the game saves.
                #[func]
                fn get_state(&mut self) -> Gd<FluidState> {
                    FluidState::pack(Kind::$kind, &self.snapshot().map(|it| it.bytes()).unwrap_or_default())
                }

                /// Goes on from a [FluidState] of a node of this class, whatever its [member cell_size]. One that is
                /// damaged or of another class gives an [code]Error[/code], and changes nothing.
                #[func]
                fn set_state(&mut self, state: Option<Gd<Resource>>) -> Error {
                    let parse = |bytes: Vec<u8>| fluid_sim::liquid::Snapshot::from_bytes(&bytes, Self::AXES);
                    let unpacked = FluidState::unpack((&self.base(), &self.diagnostics), (state, Kind::$kind), parse);
                    unpacked.map(|snapshot| self.tank.replace(snapshot)).err().unwrap_or(Error::OK)
                }

                /// Liquid that leaves the box is gone.
                #[constant]
                const BOUNDARY_OPEN: i64 = 0;
                /// Every side of the box is a wall.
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

        impl $class {
            /// Starts or stops running, on entering the tree and with the editor's preview.
            pub fn rejoin(&mut self) {
                self.join(self.preprocess);
            }

            fn shared_config(&self) -> Config {
                let (size, gravity) = self.extent();
                Config {
                    layout: super::class::layout_of(size, self.cell_size, self.max_particles),
                    gravity,
                    viscosity: self.viscosity as f32,
                    density: self.density as f32,
                    settings: fluid_sim::liquid::Settings {
                        gravity,
                        metre: Self::METRE,
                        viscosity: self.viscosity as f32,
                        surface_tension: self.surface_tension as f32,
                        damping: self.damping as f32,
                        mixing: self.color_mixing as f32,
                        foam: self.foam as f32,
                        has_walls: self.boundary_mode == Self::BOUNDARY_WALLS,
                        max_steps: self.max_steps_per_frame as u32,
                        seed: self.seed as u32,
                    },
                    timing: $crate::runtime::pace::Timing {
                        is_active: self.simulation_active,
                        ignores_time_scale: self.ignore_time_scale,
                        max_fps: self.max_fps,
                    },
                    pauses_off_screen: self.off_screen_mode == Self::OFF_SCREEN_PAUSE,
                    collision_layer: self.collision_layer,
                }
            }

            /// Has the next frame fill a box, if `check` has accepted it.
            fn queue_fill(&mut self, check: Result<(), Refusal>, (centre, size): (Vec3, Vec3), color: Color) {
                use super::class::MAX_FILLS;
                let has_room = (self.tank.fills.len() < MAX_FILLS).then_some(()).ok_or_else(|| {
                    ("too many", format!("was called over {MAX_FILLS} times before a frame ran. Spread the calls."))
                });
                let checks =
                    [("fill()'s region", check), ("fill()'s color", Each(0.0..=1.0).check(&color)), ("fill()", has_room)];
                if self.diagnostics.accepts(&self.base(), checks) {
                    let region = Mat4::from_translation(centre) * Mat4::from_scale(0.5 * size);
                    self.tank.fills.push((region, super::emitter::dye(color)));
                    super::system().is_busy.set(true);
                }
            }

            fn global_positions(&mut self) -> Vec<Vec3> {
                let to_global = if self.base().is_inside_tree() { self.place().1 } else { Mat4::IDENTITY };
                self.snapshot().iter().flat_map(|it| it.positions()).map(|it| to_global.transform_point3(it)).collect()
            }

            fn shared_warnings(&self) -> Vec<String> {
                let too_many = self.config().layout.err().map(|message| format!("cell_size {message}"));
                let unreached = "It is on no layer, so no emitter reaches it. Tick one in collision_layer.";
                too_many.into_iter().chain((self.collision_layer == 0).then(|| unreached.into())).collect()
            }
        }
    };
}
pub(super) use liquid_class;
