//! The camera that a system is culled and sorted for.

use fluid_particles::View;
use glam::{Mat4, Vec3};
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, EditorInterface, Engine, Viewport};
use godot::prelude::*;

use crate::convert::vec3;

/// Remembers the last viewport's camera for one frame, as nearly all systems share it.
#[derive(Default)]
pub struct Cameras(Option<(Gd<Viewport>, Option<View>)>);

impl Cameras {
    /// The view of the viewport that `node` is in.
    pub fn view_of(&mut self, node: &Node) -> Option<View> {
        let viewport = node.get_viewport()?;
        self.0.take_if(|(known, _)| *known != viewport);
        self.0.get_or_insert_with(|| (viewport.clone(), camera_of(&viewport).and_then(view_from))).1
    }
}

/// The edited scene is seen through the editor's own camera.
fn camera_of(viewport: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    if Engine::singleton().is_editor_hint() {
        let editor = EditorInterface::singleton();
        if editor.get_edited_scene_root().and_then(|scene| scene.get_viewport()).as_ref() == Some(viewport) {
            return editor.get_editor_viewport_3d()?.get_camera_3d();
        }
    }
    viewport.get_camera_3d()
}

fn view_from(camera: Gd<Camera3D>) -> Option<View> {
    let placed = camera.is_inside_tree().then(|| camera.get_camera_transform())?;
    let to_clip = camera.get_camera_projection() * Projection::from(placed.affine_inverse());
    let to_clip = Mat4::from_cols_array_2d(&to_clip.cols.map(|column| column.to_array()));
    let is_orthogonal = camera.get_projection() == ProjectionType::ORTHOGONAL;
    let forward = if is_orthogonal { -vec3(placed.basis.col_c()) } else { Vec3::ZERO };
    to_clip.is_finite().then_some(View { eye: vec3(placed.origin), forward, to_clip })
}

/// Where a node is drawn, also between two physics ticks.
pub fn drawn_transform(node: &mut Node3D) -> Transform3D {
    if node.is_physics_interpolated_and_enabled() {
        node.get_global_transform_interpolated()
    } else {
        node.get_global_transform()
    }
}
