//! A map of where the rain lands around the camera: the depth of the scene, drawn along the way that it falls.

use glam::{Mat4, Quat, Vec3};
use godot::classes::rendering_server::{EnvironmentBg, ViewportDebugDraw};
use godot::classes::{QuadMesh, RenderingServer};
use godot::prelude::*;

use crate::base::convert::{transform3d, vector3};
use crate::base::instance::{Instance, Placement};
use crate::base::owned::Owned;
use crate::runtime::draw_once_before;

const TEXELS: i32 = 512;
/// In metres: the map's side, how far it starts above the camera, and how deep it is.
const SIDE: f32 = 64.0;
const ABOVE: f32 = 100.0;
const DEPTH: f32 = 160.0;
/// It is drawn again when the camera has moved so many metres.
const SLACK: f32 = 4.0;
/// Above the twenty that users have, and below the editor's.
const LAYER: u32 = 1 << 21;

/// What a map is drawn for.
#[derive(Clone, Copy, PartialEq)]
pub struct Survey {
    pub scenario: Rid,
    pub layers: u32,
    pub eye: Vec3,
    /// The way that the rain falls.
    pub fall: Vec3,
}

pub struct Roofs {
    // Objects are dropped in this order, each before what it refers to.
    viewport: Owned,
    camera: Owned,
    pane: Instance,
    material: Owned,
    _parts: [Owned; 3],
    _mesh: Gd<QuadMesh>,
    pub texture: Rid,
    /// From the world to its UV and depth.
    pub to_map: Mat4,
    drawn: Option<Survey>,
    /// The seconds since then.
    pub age: f64,
}

impl Roofs {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let (mesh, material) = (QuadMesh::new_gd(), Owned::material(include_str!("roofs.gdshader")));
        server.material_set_render_priority(material.0, RenderingServer::MATERIAL_RENDER_PRIORITY_MAX);
        let mut pane = Instance::new(mesh.get_rid());
        pane.dress(material.0, false, LAYER);

        // Its own, so that none of the world's effects change a colour.
        let parts =
            [server.environment_create(), server.compositor_create(), server.camera_attributes_create()];
        let (camera, viewport) = (server.camera_create(), server.viewport_create());
        server.environment_set_background(parts[0], EnvironmentBg::COLOR);
        server.camera_set_environment(camera, parts[0]);
        server.camera_set_compositor(camera, parts[1]);
        server.camera_set_camera_attributes(camera, parts[2]);
        // It stands where the eye is and sees behind itself, as visibility ranges are measured from there.
        server.camera_set_orthogonal(camera, SIDE, -ABOVE, DEPTH - ABOVE);
        server.viewport_set_size(viewport, TEXELS, TEXELS);
        server.viewport_set_debug_draw(viewport, ViewportDebugDraw::UNSHADED);
        server.viewport_set_positional_shadow_atlas_size(viewport, 0);
        server.viewport_set_disable_2d(viewport, true);
        server.viewport_attach_camera(viewport, camera);
        Self {
            texture: server.viewport_get_texture(viewport),
            viewport: Owned(viewport),
            camera: Owned(camera),
            pane,
            material,
            _parts: parts.map(Owned),
            _mesh: mesh,
            to_map: Mat4::ZERO,
            drawn: None,
            age: 0.0,
        }
    }

    /// Has this frame draw it before the viewport `parent`, if it is `interval` seconds old or no longer fits.
    pub fn follow(&mut self, survey: Survey, interval: f64, parent: Rid) {
        let fits = |it: Survey| {
            (it.scenario, it.layers) == (survey.scenario, survey.layers)
                && it.eye.distance(survey.eye) < SLACK
                && it.fall.dot(survey.fall) > 0.998
        };
        if self.age < interval && self.drawn.is_some_and(fits) {
            return;
        }
        (self.drawn, self.age) = (Some(survey), 0.0);
        let turn = Quat::from_rotation_arc(Vec3::NEG_Y, survey.fall)
            * Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::NEG_Y);
        // On whole texels, so that the edges of wet ground stay where they are.
        let texel = SIDE / TEXELS as f32;
        let eye = turn * ((turn.inverse() * survey.eye / texel).round() * texel + Vec3::Z);
        let placed = Mat4::from_rotation_translation(turn, eye);
        let scale = Mat4::from_scale(Vec3::new(SIDE, -SIDE, -DEPTH).recip());
        self.to_map = Mat4::from_translation(Vec3::new(0.5, 0.5, ABOVE / DEPTH)) * scale * placed.inverse();

        let mut server = RenderingServer::singleton();
        server.camera_set_transform(self.camera.0, transform3d(placed));
        server.camera_set_cull_mask(self.camera.0, survey.layers | LAYER);
        server.material_set_param(self.material.0, "eye", &vector3(eye).to_variant());
        let (transform, bounds) =
            (transform3d(placed).translated_local(Vector3::FORWARD), Aabb::default().grow(0.5));
        self.pane.show(Placement { scenario: survey.scenario, transform, bounds, sorting_offset: 0.0 });
        server.viewport_set_scenario(self.viewport.0, survey.scenario);
        draw_once_before(self.viewport.0, parent);
    }
}
