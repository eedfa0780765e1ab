//! `FluidLiquid3D`: its settings.

mod look;

use fluid_sim::liquid::SPACE_PROGRAMS;
use fluid_sim::liquid_renderer::MAX_PARTICLES;
use fluid_sim::particles::Bounds;
use fluid_sim::space::Space;
use glam::{Mat4, Vec3};
use godot::classes::notify::Node3DNotification as Notification;
use godot::global::Error;
use godot::prelude::*;

use super::bodies;
use super::class::liquid_class;
use super::tank::{Config, Grid, Liquid, Tank};
use crate::base::convert::{mat4, vec3, vector3};
use crate::base::diagnostics::Diagnostics;
use crate::base::diagnostics::warn;
use crate::base::engine::{is_compatibility, redraw};
use crate::base::lines_3d::edges;
use crate::base::properties::MAX_COLOR;
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, Refusal, Rule};
use crate::gpu::Kernels;
use crate::runtime::pace::SECONDS;
use crate::runtime::state::{FluidState, Kind};
use crate::scene::cameras::Cameras;
use crate::scene::worlds::scenario_of;
use crate::systems::liquid_renderer::{Buffers, NEEDS_DEVICE, Place};
use crate::systems::world_3d::{self, Meeting};

pub static KERNELS: [&Kernels; 3] = [&SOLVER, &AMONG_OBSTACLES, &world_3d::KERNELS];
static SOLVER: Kernels = Kernels::on_device("3D liquids", SPACE_PROGRAMS[0]);
static AMONG_OBSTACLES: Kernels = Kernels::on_device("3D liquids among obstacles", SPACE_PROGRAMS[1]);

liquid_class! {
    /// A box in which liquid pours, splashes, fills and comes to rest.
    ///
    /// Add a [FluidLiquidEmitter3D] or call [method fill]. Every [FluidObstacle3D] that it overlaps stops it, and one on
    /// a [RigidBody3D] floats. A [FluidForce3D] pushes it, and a [FluidSensor3D] feels it. It draws itself with the
    /// scene's lights, shadows, reflections and fog, and what it holds moves with it. It needs the Forward+ or Mobile
    /// renderer.
    FluidLiquid3D: Node3D, Space, Liquid3D, flags_3d_physics
    grid {
        /// The size of its box, which is centred on the node. Changing it while it holds liquid waits for the GPU,
        /// and what lies outside the new box is gone.
        #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "m"))]
        size: Vector3 = Vector3::new(3.0, 2.0, 3.0) => Each(1e-3..=FAR);
        /// The side of a cell, which eight particles fill. Half the size shows finer drops, and costs eight to sixteen
        /// times as much.
        #[export(range = (0.005, 0.5, 0.001, or_greater, suffix = "m"))]
        cell_size: f64 = 0.0625 => 1e-5..=FAR;
        /// The most particles. At this many, pouring stops with one warning. Each takes 72 bytes of video memory.
        #[export(range = (1000.0, 2000000.0, 1.0, or_greater))]
        max_particles: i64 = 400_000 => 1..=MAX_PARTICLES.into();
        /// What it falls by, in global metres per square second.
        #[export]
        gravity: Vector3 = Vector3::new(0.0, -9.8, 0.0) => Each(-1e4..=1e4);
        /// Its mass for each cubic metre. A [RigidBody3D] floats if it is lighter than the liquid that would fill it.
        #[export(range = (1.0, 5000.0, 1.0, or_greater, suffix = "kg/m³"))]
        density: f64 = 1000.0 => 1e-9..=1e9;
    }
    look {
        /// Its colour, where no emitter has given it another. Light turns towards it on its way through.
        #[export_group(name = "Look")]
        #[export(color_no_alpha)]
        color: Color = Color::from_rgb(0.2, 0.68, 0.8) => Each(0.0..=1.0);
        /// How quickly light turns towards [member color], for each metre. 0 is clear.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "/m"))]
        absorption: f64 = 1.6 => 0.0..=1e6;
        /// How much light its body scatters: almost 0 for water, and 1 for paint or milk.
        #[export(range = (0.0, 1.0, 0.01))]
        opacity: f64 = 0.08 => 0.0..=1.0;
        /// How blurred its reflections and highlights are.
        #[export(range = (0.0, 1.0, 0.01))]
        roughness: f64 = 0.08 => 0.0..=1.0;
        /// How much light it gives of its own, as lava does. With an [Environment]'s glow it blooms.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        glow: f64 = 0.0 => 0.0..=MAX_COLOR;
        /// How far it shifts what lies behind. 1 is water, and 0 shifts nothing.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        refraction: f64 = 1.0 => 0.0..=100.0;
        /// The colour and opacity of foam, spray and bubbles.
        #[export]
        foam_color: Color = Color::from_rgba(0.95, 0.98, 1.0, 0.9) => Each(0.0..=1.0);
        /// The cells over which its surface is smoothed. Too few show the particles, and too many wipe out ripples.
        #[export(range = (0.0, 6.0, 0.1, or_greater, suffix = "cells"))]
        smoothing: f64 = 2.0 => 0.0..=100.0;
        /// Flattens each particle along its neighbours, so that sheets are thin and streams are smooth. It costs a
        /// search for neighbours on the GPU in each frame.
        #[export]
        use_anisotropy: bool = true => Any;
        /// The render layers that it is on. A camera draws it if its [member Camera3D.cull_mask] has one of them.
        #[export(flags_3d_render)]
        layers: i64 = 1 => LAYERS;
    }
    state {
        drawn: Option<Place>,
        buffers: Buffers,
        /// From global metres to its grid, in the last frame.
        met_at: Option<Mat4>,
    }
    api {
        /// Fills a box of global metres with liquid at rest, where there is neither liquid nor an obstacle. `color` is
        /// as an emitter's. It takes effect in the next frame.
        #[func]
        fn fill(&mut self, region: Aabb, #[opt(default = Color::TRANSPARENT_WHITE)] color: Color) {
            self.queue_fill(Each(-FAR..=FAR).check(&region), (vec3(region.center()), vec3(region.size)), color);
        }

        /// Where its particles are, in global metres and in no order. It waits for the GPU, so it is for tools and tests.
        #[func]
        fn get_particle_positions(&mut self) -> PackedVector3Array {
            self.global_positions().into_iter().map(vector3).collect()
        }

        /// Call it after moving the whole world by `offset` global metres, as large games do. The move then pushes
        /// nothing.
        #[func]
        fn shift_origin(&mut self, offset: Vector3) {
            if self.diagnostics.accepts(&self.base(), [("shift_origin()'s offset", Each(-FAR..=FAR).check(&offset))]) {
                self.shift(vec3(offset));
                self.met_at = None;
            }
        }
    }
}

#[godot_api]
impl INode3D for FluidLiquid3D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin();
                if is_compatibility() {
                    static ONCE: std::sync::Once = std::sync::Once::new();
                    ONCE.call_once(|| warn(format!("FluidLiquid3D {NEEDS_DEVICE}")));
                }
            }
            Notification::EXIT_TREE => (self.tank.listed, self.drawn, self.buffers) = Default::default(),
            Notification::VISIBILITY_CHANGED => redraw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let renderer = is_compatibility().then(|| format!("It {NEEDS_DEVICE}"));
        renderer.iter().chain(&self.shared_warnings()).map(GString::from).collect()
    }
}

impl Liquid for FluidLiquid3D {
    type Scene = Space;
    const AXES: u32 = 3;
    const METRE: f32 = 1.0;

    fn kernels() -> impl Iterator<Item = &'static Kernels> {
        KERNELS.into_iter()
    }

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    fn tank(&self) -> &Tank<Self::Scene> {
        &self.tank
    }

    fn tank_mut(&mut self) -> &mut Tank<Self::Scene> {
        &mut self.tank
    }

    fn config(&self) -> Config {
        self.shared_config()
    }

    fn place(&self) -> (Rid, Mat4) {
        let mut node = self.to_gd().upcast::<Node3D>();
        (scenario_of(&node), mat4(node.get_global_transform_interpolated()))
    }

    fn is_on_screen(&self) -> bool {
        let bounds = self.base().get_global_transform() * self.own_box();
        let bounds = Bounds { min: vec3(bounds.position), max: vec3(bounds.end()) };
        !Cameras::default().audience_of(&self.node(), self.place().0).misses(bounds)
    }

    fn meet(&mut self, grid: Grid, frames: f32) -> Space {
        let (node, to_grid) = (self.node(), grid.from_global);
        let earlier = self
            .met_at
            .replace(to_grid)
            .filter(|_| self.tank.grid.is_some_and(|it| it.layout == grid.layout));
        let meeting = Meeting {
            node: &node,
            diagnostics: &self.diagnostics,
            scenario: self.place().0,
            collision_layer: self.collision_layer,
            collision_mask: self.collision_mask,
            reach: crate::systems::world_3d::Reach::of_grid(grid.layout.cells.as_vec3()),
            to_grid,
            earlier,
            frames,
        };
        meeting
            .scene(|all, id, corners| bodies::number(all, (&node, &self.diagnostics), to_grid, id, corners))
    }

    fn show(&mut self) {
        if self.tank.listed.is_none() {
            self.drawn = None;
        } else if self.drawn.is_none() {
            self.drawn =
                Some(Place::take(&self.to_gd().upcast(), |node| node.cast::<Self>().bind_mut().drawing()));
        }
    }
}

impl FluidLiquid3D {
    fn extent(&self) -> (Vec3, Vec3) {
        (vec3(self.size), vec3(self.gravity))
    }

    fn own_box(&self) -> Aabb {
        Aabb::new(self.size * -0.5, self.size)
    }

    /// Its box in the world.
    pub fn outline(&self) -> Vec<[Vector3; 2]> {
        let placed = self.base().get_global_transform();
        edges(self.own_box()).map(|line| line.map(|end| placed * end)).collect()
    }

    fn changed(&mut self, _property: &str) {
        if self.tank.listed.is_some() {
            redraw();
        }
    }
}
