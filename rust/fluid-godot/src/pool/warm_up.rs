//! Work that the pool does ahead of time, so that an effect's first frame is like any other.

use fluid_core::{Area, BrushInput, Contact, Input, Layout, MIN_SIDE, Settings, Simulation};
use glam::{UVec2, Vec2, Vec4};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use crate::capture::{LAYER_SHADERS, Owned};
use crate::gpu::{self, Buffers};

/// Runs one frame of a new simulation, which clears its fields first.
fn run_frame(buffers: &Buffers, delta: f32, brushes: &[BrushInput]) {
    let area = Area { origin: Vec2::ZERO, size: buffers.fields().layout.ink.as_vec2() };
    let input = Input {
        delta,
        area,
        anchored: false,
        settings: &Settings::default(),
        brushes,
        forces: &[],
        obstacles: &[],
        sensors: &[],
    };
    let mut frame = gpu::new_frame();
    Simulation::new(buffers.fields()).plan(&mut frame, &input);
    gpu::submit_chore(frame);
}

/// Removes all ink and flow.
pub(super) fn wipe(buffers: &Buffers) {
    run_frame(buffers, 0.0, &[]);
}

/// A speck drawn with each of our shaders. Godot compiles a canvas pipeline only when it first draws with it.
pub(super) struct Rehearsal {
    /// Each item with its material.
    _specks: Vec<[Owned; 2]>,
    _canvas: Owned,
    _buffers: Buffers,
}

impl Rehearsal {
    /// Also starts the GPU backend and runs a step, as some drivers finish a kernel only on its first dispatch.
    pub fn new(viewport: &Viewport) -> Self {
        let buffers = Buffers::new(Layout::new(UVec2::splat(4 * MIN_SIDE), 1.0, Vec2::ONE));
        let dab = BrushInput::round(Contact::Stamp, Vec2::ONE, 1.0, Vec4::ZERO);
        run_frame(&buffers, fluid_core::artistic::REFERENCE_FPS.recip(), &[dab]);

        let mut server = RenderingServer::singleton();
        let (canvas, ink) = (Owned(server.canvas_create()), Owned(server.material_create()));
        server.viewport_attach_canvas(viewport.get_viewport_rid(), canvas.0);
        server.material_set_shader(ink.0, crate::controller::default_shader());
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
