//! The cameras that a 3D effect is culled, sorted and blended for.

use fluid_sim::particles::{Bounds, View};
use glam::{Mat4, UVec2, Vec3};
use godot::classes::camera_3d::ProjectionType;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::viewport::{DebugDraw, Scaling3DMode};
use godot::classes::{Camera3D, EditorInterface, Engine, SubViewport, Viewport, Window, XrServer};
use godot::prelude::*;

use crate::base::convert::{vec2, vec3};
use crate::base::engine::is_forward_plus;

/// Every viewport of the tree that `node` is in. Godot keeps them in a group.
pub fn viewports(node: &Node) -> Vec<Gd<Viewport>> {
    node.get_tree().get_nodes_in_group("_viewports").iter_shared().flat_map(Gd::try_cast).collect()
}

/// A map's sides are multiples of this, so that a window that is resized seldom needs a new one.
const GRAIN: u32 = 64;

/// The size of a map with a texel for each pixel that a viewport draws in 3D, with its eyes side by side.
pub fn map_size(viewport: &Gd<Viewport>) -> UVec2 {
    let headset = XrServer::singleton().get_primary_interface().filter(|_| viewport.is_using_xr());
    let (size, eyes) = match headset {
        Some(headset) => (headset.get_render_target_size(), headset.get_view_count()),
        None => (pixel_size(viewport), 1),
    };
    let drawn = (vec2(size) * viewport.get_scaling_3d_scale()).ceil().as_uvec2() * UVec2::new(eyes, 1);
    drawn.map(|side| side.max(1).next_multiple_of(GRAIN))
}

/// The pixels that a viewport draws. The size of a stretched window's texture is not that: it is stretched twice.
fn pixel_size(viewport: &Gd<Viewport>) -> Vector2 {
    match viewport.clone().try_cast::<SubViewport>() {
        Ok(own) => own.get_size().to_vector2(),
        Err(window) => (window.get_visible_rect().size * window.get_stretch_transform().scale()).ceil(),
    }
}

/// A viewport that has a camera.
pub struct Viewer {
    viewport: InstanceId,
    scenario: Rid,
    view: View,
    layers: u32,
    /// In pixels.
    height: f32,
    is_drawn: bool,
    pub is_transparent: bool,
    /// Whether Godot draws motion vectors for it.
    pub tracks_motion: bool,
}

/// The viewers of one frame, gathered when the first effect asks.
#[derive(Default)]
pub struct Cameras(Option<Vec<Viewer>>);

impl Cameras {
    /// Those that show the world of `node`, which is in the tree.
    pub fn audience_of(&mut self, node: &Node, scenario: Rid) -> Audience<'_> {
        let viewers =
            self.0.get_or_insert_with(|| viewports(node).into_iter().filter_map(Viewer::new).collect());
        Audience { viewers, scenario, home: node.get_viewport().map(|viewport| viewport.instance_id()) }
    }
}

/// The viewers of one effect.
#[derive(Clone, Copy)]
pub struct Audience<'a> {
    viewers: &'a [Viewer],
    scenario: Rid,
    /// The viewport that the effect is in.
    home: Option<InstanceId>,
}

impl<'a> Audience<'a> {
    fn all(self) -> impl Iterator<Item = &'a Viewer> {
        let counts = move |viewer: &&Viewer| viewer.is_drawn || Some(viewer.viewport) == self.home;
        self.viewers.iter().filter(move |viewer| viewer.scenario == self.scenario).filter(counts)
    }

    /// Those that show any of the render `layers`.
    pub fn of_layers(self, layers: u32) -> impl Iterator<Item = &'a Viewer> {
        self.all().filter(move |viewer| viewer.layers & layers != 0)
    }

    /// Whether there are cameras, and `bounds` are out of view for all of them.
    pub fn misses(self, bounds: Bounds) -> bool {
        self.all().next().is_some() && !self.all().any(|viewer| viewer.view.sees(bounds))
    }

    /// The view to sort for. Of those that see `bounds`, it is the effect's own, or else the one that shows them
    /// largest.
    pub fn view_for(self, bounds: Bounds, layers: u32) -> Option<View> {
        let merit = |viewer: &&Viewer| {
            let sees = viewer.is_drawn && viewer.view.sees(bounds);
            // The bits of positive floats are ordered as their values are.
            let size = (viewer.height * viewer.view.magnification(bounds)).to_bits();
            (sees, Some(viewer.viewport) == self.home, size)
        };
        self.of_layers(layers).max_by_key(merit).map(|viewer| viewer.view)
    }
}

impl Viewer {
    fn new(viewport: Gd<Viewport>) -> Option<Self> {
        let camera = camera_of(&viewport).filter(|camera| camera.is_inside_tree())?;
        let target = camera.get_viewport()?;
        Some(Self {
            viewport: viewport.instance_id(),
            scenario: viewport.find_world_3d()?.get_scenario(),
            view: view_from(&camera)?,
            layers: camera.get_cull_mask(),
            height: target.get_visible_rect().size.y,
            is_transparent: target.has_transparent_background(),
            tracks_motion: tracks_motion(&target),
            is_drawn: draws_3d(target),
        })
    }
}

fn tracks_motion(viewport: &Viewport) -> bool {
    let is_temporal = viewport.is_using_taa() || viewport.get_scaling_3d_mode() == Scaling3DMode::FSR2;
    is_forward_plus() && (is_temporal || viewport.get_debug_draw() == DebugDraw::MOTION_VECTORS)
}

fn draws_3d(viewport: Gd<Viewport>) -> bool {
    !viewport.is_3d_disabled()
        && match viewport.try_cast::<SubViewport>() {
            Ok(viewport) => viewport.get_update_mode() != UpdateMode::DISABLED,
            Err(other) => other.try_cast::<Window>().is_ok_and(|window| window.is_visible()),
        }
}

/// The edited scene is seen through the editor's own camera.
pub fn camera_of(viewport: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    if Engine::singleton().is_editor_hint() {
        let editor = EditorInterface::singleton();
        if editor.get_edited_scene_root().and_then(|scene| scene.get_viewport()).as_ref() == Some(viewport) {
            return editor.get_editor_viewport_3d()?.get_camera_3d();
        }
    }
    viewport.get_camera_3d()
}

fn view_from(camera: &Camera3D) -> Option<View> {
    let placed = camera.get_camera_transform();
    let to_view = Transform3D::new(placed.basis.transposed(), Vector3::ZERO);
    let to_clip = camera.get_camera_projection() * Projection::from(to_view);
    let to_clip = Mat4::from_cols_array_2d(&to_clip.cols.map(|column| column.to_array()));
    let is_orthogonal = camera.get_projection() == ProjectionType::ORTHOGONAL;
    let forward = if is_orthogonal { -vec3(placed.basis.col_c()) } else { Vec3::ZERO };
    (to_clip.is_finite() && placed.is_finite()).then_some(View { eye: vec3(placed.origin), forward, to_clip })
}
