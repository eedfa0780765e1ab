//! Work that the pool does ahead of time, so that an effect's first frame is like any other.

use fluid_sim::ink::{Layout, MIN_SIDE};
use glam::{UVec2, Vec2};
use godot::classes::node::ProcessMode;
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use crate::base::owned::Owned;
use crate::runtime::clock::Stepper;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::capture::LAYER_SHADERS;
use crate::systems::ink::controller::{Buffers, FluidSimulationController};
use crate::systems::ink::material::CODES;

/// Spawns a tiny effect under `host`, runs it and frees it, so that the game's first effect is not the code's first run.
/// Some drivers, too, finish a kernel only on its first dispatch.
///
/// It is gone before anything is drawn, meets nothing, takes nothing from a pool, and emits no signal.
pub(super) fn run_tiny_effect(mut host: Gd<Node>) {
    let mut effect = Node2D::new_alloc().upcast::<Node>();
    effect.set_process_mode(ProcessMode::ALWAYS);
    let mut controller = FluidSimulationController::new_alloc();
    controller.set("texture_size", &Vector2i::splat(4 * MIN_SIDE as i32).to_variant());
    ["collision_layer", "collision_mask"].into_iter().for_each(|name| controller.set(name, &0.to_variant()));
    let mut brush = FluidBrushNode::new_alloc();
    brush.set("emit_mode", &FluidBrushNode::EMIT_MODE_NODE_CENTER.to_variant());
    effect.add_child(&controller);
    effect.add_child(&brush);

    let mut witnesses =
        [host.get_tree().upcast::<Object>(), host.clone().upcast()].map(|it| (it.is_blocking_signals(), it));
    witnesses.iter_mut().for_each(|(_, it)| it.set_block_signals(true));
    super::store::without_pools(|| {
        let stepper = Stepper::new(&effect);
        stepper.step(fluid_sim::ink::artistic::REFERENCE_FPS.recip().into());
        crate::base::internal_child::add(&mut host, &effect);
        // The frame of a deferred init, the first step, and one that continues the stroke.
        (0..3).for_each(|_| crate::systems::ink::run_aside(&effect));
        effect.free();
    });
    witnesses.iter_mut().for_each(|(blocked, it)| it.set_block_signals(*blocked));
}

/// A speck drawn with each of our shaders. Godot compiles a canvas pipeline only when it first draws with it.
pub(super) struct ShaderWarmUp {
    /// Each item with its material.
    _specks: Vec<[Owned; 2]>,
    _canvas: Owned,
    _buffers: Buffers,
}

impl ShaderWarmUp {
    pub fn new(viewport: &Viewport) -> Self {
        let buffers = Buffers::new(Layout::new(UVec2::splat(4 * MIN_SIDE), 1.0, Vec2::ONE));
        let mut server = RenderingServer::singleton();
        let (canvas, ink) = (Owned(server.canvas_create()), Owned::material(CODES[0]));
        server.viewport_attach_canvas(viewport.get_viewport_rid(), canvas.0);

        // It is on screen, and covers the centre of no pixel.
        let speck = Rect2::new(Vector2::ZERO, Vector2::splat(0.01));
        let draw = |material: Owned| {
            let item = Owned::item(canvas.0);
            server.canvas_item_set_material(item.0, material.0);
            server.canvas_item_add_texture_rect(item.0, speck, buffers.canvas_texture());
            [item, material]
        };
        let specks = LAYER_SHADERS.map(Owned::material).into_iter().chain([ink]).map(draw).collect();
        Self { _specks: specks, _canvas: canvas, _buffers: buffers }
    }
}
