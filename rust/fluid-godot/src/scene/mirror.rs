//! A panorama of the scene's sky, on the GPU.
//!
//! Godot lends a sky only to its own materials, or as an image that stalls the frame. So a small viewport looks at a
//! mirror, far below everything. Whichever viewport comes first draws a changed sky for all, so this one has the
//! camera's world, place, lights and exposure.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::rendering_server::{
    EnvironmentBg, ShadowCastingSetting, ViewportDebugDraw, ViewportUpdateMode,
};
use godot::classes::{Camera3D, Engine, Environment, ProjectSettings, QuadMesh, RenderingServer};
use godot::prelude::*;

use crate::base::engine::hdr_has_ten_bits;
use crate::base::owned::Owned;

const SIZE: Vector2i = Vector2i::new(256, 128);
/// Frames from one picture to the next. Clouds and suns move slowly.
const PERIOD: u32 = 6;
/// In metres, of the mirror below the camera and of its side.
const DISTANCE: f32 = 65536.0;
const HEIGHT: f32 = 64.0;
const PHYSICAL_UNITS: &str = "rendering/lights_and_shadows/use_physical_light_units";
/// Above the twenty that users have, and below the editor's.
const LAYER: u32 = 1 << 22;

pub struct Mirror {
    // Objects are dropped in this order, each before what it refers to.
    viewport: Owned,
    camera: Owned,
    pane: Owned,
    environment: Owned,
    _parts: [Owned; 2],
    _mesh: Gd<QuadMesh>,
    /// The scenario and the sky of the last picture.
    shown: (Rid, Rid),
    age: u32,
    /// Raised when a view has read the picture. A viewport that is not drawn needs no new one.
    pub used: Arc<AtomicBool>,
}

impl Mirror {
    /// It is drawn before the viewport `parent`.
    pub fn new(parent: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let (mesh, material) = (QuadMesh::new_gd(), Owned::material(include_str!("mirror.gdshader")));
        let pane = server.instance_create();
        server.instance_set_base(pane, mesh.get_rid());
        server.instance_geometry_set_material_override(pane, material.0);
        server.instance_geometry_set_cast_shadows_setting(pane, ShadowCastingSetting::OFF);
        server.instance_set_layer_mask(pane, LAYER);

        // Its own, so that none of the world's effects run.
        let [camera, environment, compositor] =
            [server.camera_create(), server.environment_create(), server.compositor_create()];
        server.environment_set_background(environment, EnvironmentBg::SKY);
        server.camera_set_environment(camera, environment);
        server.camera_set_compositor(camera, compositor);
        server.camera_set_orthogonal(camera, HEIGHT, DISTANCE - HEIGHT, DISTANCE + HEIGHT);

        let viewport = server.viewport_create();
        server.viewport_set_size(viewport, SIZE.x, SIZE.y);
        server.viewport_set_use_hdr_2d(viewport, true);
        // This view leaves out depth of field and automatic exposure.
        server.viewport_set_debug_draw(viewport, ViewportDebugDraw::INTERNAL_BUFFER);
        server.viewport_set_disable_2d(viewport, true);
        server.viewport_attach_camera(viewport, camera);
        server.viewport_set_parent_viewport(viewport, parent);
        server.viewport_set_active(viewport, true);
        Self {
            viewport: Owned(viewport),
            camera: Owned(camera),
            pane: Owned(pane),
            environment: Owned(environment),
            _parts: [material, Owned(compositor)],
            _mesh: mesh,
            shown: (Rid::Invalid, Rid::Invalid),
            age: 0,
            used: Arc::default(),
        }
    }

    /// What white is in the picture. It is a copy of the 3D colour buffer, where ten bits hold 0 to 2.
    pub fn white() -> f32 {
        if hdr_has_ten_bits() { 0.5 } else { 1.0 }
    }

    pub fn viewport(&self) -> Rid {
        self.viewport.0
    }

    /// Has this frame draw a new picture if one is due.
    pub fn follow(&mut self, eye: &Gd<Camera3D>, scenario: Rid, environment: &Gd<Environment>, sky: Rid) {
        self.age = self.age.saturating_add(1);
        // The editor may draw no more frames after this one.
        let is_old = self.age >= PERIOD || Engine::singleton().is_editor_hint();
        if self.shown == (scenario, sky) && !(is_old && self.used.swap(false, Ordering::Relaxed)) {
            return;
        }
        let mut server = RenderingServer::singleton();
        if self.shown.0 != scenario {
            server.instance_set_scenario(self.pane.0, scenario);
            server.viewport_set_scenario(self.viewport.0, scenario);
        }
        (self.shown, self.age) = ((scenario, sky), 0);

        let in_nits = ProjectSettings::singleton().get_setting(PHYSICAL_UNITS).booleanize();
        let intensity = if in_nits { environment.get_bg_intensity() } else { 1.0 };
        server.environment_set_sky(self.environment.0, sky);
        server.environment_set_bg_energy(
            self.environment.0,
            environment.get_bg_energy_multiplier(),
            intensity,
        );
        let attributes = eye.get_attributes().map_or(Rid::Invalid, |attributes| attributes.get_rid());
        server.camera_set_camera_attributes(self.camera.0, attributes);
        server.camera_set_cull_mask(self.camera.0, eye.get_cull_mask() | LAYER);

        self.draw_from(eye.get_camera_transform().origin);
    }

    /// Draws a picture of nothing in this frame. Keep both results until it is drawn.
    pub fn warm_up() -> (Self, Owned) {
        let mut server = RenderingServer::singleton();
        let (mirror, scenario) = (Self::new(Rid::Invalid), Owned(server.scenario_create()));
        server.instance_set_scenario(mirror.pane.0, scenario.0);
        server.viewport_set_scenario(mirror.viewport.0, scenario.0);
        server.camera_set_cull_mask(mirror.camera.0, LAYER);
        mirror.draw_from(Vector3::ZERO);
        (mirror, scenario)
    }

    fn draw_from(&self, eye: Vector3) {
        let mut server = RenderingServer::singleton();
        // A mirror cannot reflect what lies straight behind it, so that is the ground.
        let downwards = Basis::from_cols(Vector3::RIGHT, Vector3::FORWARD, Vector3::UP);
        let placed = Transform3D::new(downwards, eye);
        server.camera_set_transform(self.camera.0, placed);
        let pane =
            placed.translated(DISTANCE * Vector3::DOWN).scaled_local(Vector3::new(2.0, 1.0, 1.0) * HEIGHT);
        server.instance_set_transform(self.pane.0, pane);
        server.viewport_set_update_mode(self.viewport.0, ViewportUpdateMode::ONCE);
    }
}
