//! `FluidLiquid2D`: its settings, and what it meets.

mod display;

use fluid_sim::ink::Area;
use fluid_sim::liquid::{FLAT_PROGRAMS, Flat};
use fluid_sim::liquid_renderer::MAX_PARTICLES;
use glam::{Affine2, Mat4, Vec3};
use godot::classes::CanvasItem;
use godot::classes::notify::CanvasItemNotification as Notification;
use godot::global::Error;
use godot::prelude::*;

use super::bodies;
use super::class::liquid_class;
use super::tank::{Config, Grid, Liquid, Tank};
use crate::base::convert::{affine, flat_mat4, vec2, vector2};
use crate::base::diagnostics::Diagnostics;
use crate::base::gizmo_lines::{GizmoLines, Handle, Pen};
use crate::base::properties::MAX_COLOR;
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, Refusal, Rule};
use crate::gpu::Kernels;
use crate::runtime::pace::SECONDS;
use crate::runtime::state::{FluidState, Kind};
use crate::scene::drawn;
use crate::systems::ink::controller::Domain;
use crate::systems::ink::guest::{self, Meeting, Reach};
use crate::systems::ink::material::FluidStyle;

pub static KERNELS: [Kernels; 2] = [
    Kernels::anywhere("2D liquids", FLAT_PROGRAMS[0]),
    Kernels::anywhere("2D liquids among obstacles", FLAT_PROGRAMS[1]),
];

liquid_class! {
    /// A box in which liquid pours, splashes, fills and comes to rest.
    ///
    /// Add a [FluidLiquidEmitter2D] or call [method fill]. Every [FluidObstacleNode] that it overlaps stops it, and one
    /// on a [RigidBody2D] floats. A [FluidEffectNode] pushes it, and a [FluidSensorNode] feels it. It draws like any
    /// [CanvasItem], and what it holds moves with it.
    FluidLiquid2D: Node2D, Flat, Liquid2D, flags_2d_physics
    grid {
        /// The size of its box, which is centred on the node. Changing it while it holds liquid waits for the GPU,
        /// and what lies outside the new box is gone.
        #[export(range = (16.0, 4096.0, 1.0, or_greater, suffix = "px"))]
        size: Vector2 = Vector2::new(768.0, 512.0) => Each(1.0..=FAR);
        /// The side of a cell, which four particles fill. Half the size shows finer drops, and costs four to eight
        /// times as much.
        #[export(range = (1.0, 32.0, 0.5, or_greater, suffix = "px"))]
        cell_size: f64 = 6.0 => 1e-3..=FAR;
        /// The most particles. At this many, pouring stops with one warning. Each takes 72 bytes of video memory.
        #[export(range = (1000.0, 1000000.0, 1.0, or_greater))]
        max_particles: i64 = 200_000 => 1..=MAX_PARTICLES.into();
        /// What it falls by, in global pixels per square second.
        #[export]
        gravity: Vector2 = Vector2::new(0.0, 980.0) => Each(-1e6..=1e6);
        /// Its mass for each square pixel. A [RigidBody2D] floats if it is lighter than the liquid that would fill it.
        #[export(range = (0.00001, 0.01, 0.00001, or_greater, suffix = "kg/px²"))]
        density: f64 = 0.001 => 1e-9..=1e9;
    }
    look {
        /// Its colour and opacity, where no emitter has given it another colour.
        #[export_group(name = "Look")]
        #[export]
        color: Color = Color::from_rgba(0.16, 0.62, 0.92, 0.8) => Each(0.0..=1.0);
        /// What its colour is multiplied by from 200 pixels under the surface on. The alpha adds to its opacity there.
        #[export]
        depth_color: Color = Color::from_rgba(0.2, 0.36, 0.6, 0.6) => Each(0.0..=1.0);
        /// The line along its surface.
        #[export]
        rim_color: Color = Color::from_rgba(0.85, 0.97, 1.0, 0.75) => Each(0.0..=1.0);
        /// The width of that line. It reaches to about one cell.
        #[export(range = (0.0, 12.0, 0.1, or_greater, suffix = "px"))]
        rim_width: f64 = 2.0 => 0.0..=FAR;
        /// The colour and opacity of foam, spray and bubbles.
        #[export]
        foam_color: Color = Color::from_rgba(0.95, 0.99, 1.0, 0.85) => Each(0.0..=1.0);
        /// How far it shifts what lies behind. Above 0 Godot copies the screen for it. A [member style] has none.
        #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "px"))]
        refraction: f64 = 6.0 => 0.0..=1e4;
        /// How much light it gives of its own, as lava does. With HDR 2D and an [Environment]'s glow it blooms.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        glow: f64 = 0.0 => 0.0..=MAX_COLOR;
        /// A drawn look, such as pixel art or toon water. A [member CanvasItem.material] replaces it.
        #[export]
        style: Option<Gd<FluidStyle>> = None => Any;
    }
    state {
        reach: Reach,
        display: display::Display,
    }
    api {
        /// Fills a rectangle of global pixels with liquid at rest, where there is neither liquid nor an obstacle.
        /// `color` is as an emitter's. It takes effect in the next frame.
        #[func]
        fn fill(&mut self, region: Rect2, #[opt(default = Color::TRANSPARENT_WHITE)] color: Color) {
            let placed = (vec2(region.center()).extend(0.0), vec2(region.size).extend(1.0));
            self.queue_fill(Each(-FAR..=FAR).check(&region), placed, color);
        }

        /// Where its particles are, in global pixels and in no order. It waits for the GPU, so it is for tools and tests.
        #[func]
        fn get_particle_positions(&mut self) -> PackedVector2Array {
            self.global_positions().iter().map(|it| vector2(it.truncate())).collect()
        }

        /// Call it after moving the whole world by `offset` global pixels, as large games do. The move then pushes
        /// nothing.
        #[func]
        fn shift_origin(&mut self, offset: Vector2) {
            if self.diagnostics.accepts(&self.base(), [("shift_origin()'s offset", Each(-FAR..=FAR).check(&offset))]) {
                self.shift(vec2(offset).extend(0.0));
                self.reach = Reach::default();
            }
        }
    }
}

#[godot_api]
impl INode2D for FluidLiquid2D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::EXIT_TREE => self.tank.listed = None,
            Notification::DRAW => self.draw_liquid(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.shared_warnings().iter().map(GString::from).collect()
    }
}

impl Liquid for FluidLiquid2D {
    type Scene = Flat;
    const AXES: u32 = 2;
    const METRE: f32 = 100.0;

    fn kernels() -> impl Iterator<Item = &'static Kernels> {
        KERNELS.iter()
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
        (self.base().get_canvas(), flat_mat4(drawn::placement(&self.to_gd().upcast()).transform))
    }

    fn is_on_screen(&self) -> bool {
        let node = self.base();
        let (shown, screen) =
            (self.area().bounds(affine(node.get_global_transform_with_canvas())), node.get_viewport_rect());
        shown.overlaps(Area { origin: vec2(screen.position), size: vec2(screen.size) })
    }

    fn meet(&mut self, grid: Grid, frames: f32) -> Flat {
        let (item, Mat4 { x_axis, y_axis, w_axis, .. }) =
            (self.to_gd().upcast::<CanvasItem>(), grid.from_global);
        let from_global =
            Affine2::from_cols_array(&[x_axis.x, x_axis.y, y_axis.x, y_axis.y, w_axis.x, w_axis.y]);
        let (layer, mask, node) = (self.collision_layer, self.collision_mask, self.node());
        let domain = &Domain::of_grid(&item, (from_global, grid.layout.cells.truncate().as_uvec2()), layer);
        let (same_space, diagnostics) =
            (self.tank.grid.is_some_and(|it| it.layout == grid.layout), &self.diagnostics);
        self.reach
            .meet(&Meeting { controller: item, diagnostics, domain, same_space, frames, layer, mask }, None);

        let mut scene = Flat { sensors: std::mem::take(&mut self.reach.sensors), ..Flat::default() };
        scene.obstacles.extend(self.reach.obstacles.drain(..).map(|it| (it, 0)));
        for &(index, body) in &self.reach.carried {
            let Area { origin, size } = scene.obstacles[index].0.outline.bounds();
            let corners = [origin, origin + size].map(|it| it.extend(0.0));
            scene.obstacles[index].1 =
                bodies::number(&mut scene.bodies, (&node, diagnostics), grid.from_global, body, corners);
        }
        guest::exert(&node, domain, &mut scene.forces);
        scene
    }

    fn show(&mut self) {
        self.show_memory();
    }
}

impl FluidLiquid2D {
    fn extent(&self) -> (Vec3, Vec3) {
        (vec2(self.size).extend(0.0), vec2(self.gravity).extend(0.0))
    }

    /// Its box, in its own pixels.
    pub fn area(&self) -> Area {
        Area { origin: -0.5 * vec2(self.size), size: vec2(self.size) }
    }

    pub fn gizmo(&self) -> GizmoLines {
        let mut lines = GizmoLines::default();
        lines.area(Pen::Solid, affine(self.base().get_global_transform()), self.area(), 0.0);
        lines
    }

    pub fn handles(&self) -> Vec<Handle> {
        Handle::of_size(affine(self.base().get_global_transform()), self.area(), "size")
    }

    fn changed(&mut self, _property: &str) {
        if self.tank.listed.is_some() {
            super::system().is_busy.set(true);
            self.base_mut().queue_redraw();
        }
    }
}
