//! Puts a frame's passes between the viewports that they read and the viewports that show the result.
//!
//! Godot draws deeper viewports first, and siblings in the order in which they were activated. While a viewport
//! is read, a tiny 3D viewport is made the last child of the deepest one that shows it, and the
//! compositor effect runs the passes there.

use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;

use super::Compositor;
use crate::base::engine::renders_with_device;
use crate::base::owned::Owned;
use crate::gpu;

/// Godot does not draw a smaller viewport.
pub const MIN_VIEWPORT_SIZE: Vector2i = Vector2i::splat(2);
/// The least side at which the Mobile renderer can make its copy of the screen, as it does in every 3D viewport once
/// some material reads one.
const HELPER_SIDE: i32 = 4;
/// While effects run, the helper outlasts this many frames without a read: single stamps do not each make one.
const SPARE_FRAMES: u32 = 120;

/// A viewport whose picture a frame reads.
#[derive(Clone, PartialEq)]
pub enum ReadViewport {
    Node(Gd<Viewport>),
    /// One of ours, which is only drawn when it is read.
    Internal(Rid),
}

/// Has `viewport` drawn in this frame, after the other children of `parent`.
pub fn draw_once_before(viewport: Rid, parent: Rid) {
    let mut server = RenderingServer::singleton();
    server.viewport_set_parent_viewport(viewport, parent);
    server.viewport_set_active(viewport, false);
    server.viewport_set_active(viewport, true);
    server.viewport_set_update_mode(viewport, ViewportUpdateMode::ONCE);
}

/// The viewport whose drawing records the passes.
struct Helper {
    viewport: Owned,
    _parts: [Owned; 3],
    unused: u32,
}

impl Helper {
    fn new(effect: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let [camera, scenario, compositor] =
            [server.camera_create(), server.scenario_create(), server.compositor_create()];
        server.compositor_set_compositor_effects(compositor, &Array::from(&[effect]));
        server.camera_set_compositor(camera, compositor);
        let viewport = server.viewport_create();
        server.viewport_set_size(viewport, HELPER_SIDE, HELPER_SIDE);
        server.viewport_set_disable_2d(viewport, true);
        server.viewport_set_scenario(viewport, scenario);
        server.viewport_attach_camera(viewport, camera);
        Self { viewport: Owned(viewport), _parts: [camera, scenario, compositor].map(Owned), unused: 0 }
    }
}

/// A user's viewport that is drawn otherwise than its node says, for one frame. Dropping it undoes that.
struct Borrowed(Gd<SubViewport>);

impl Drop for Borrowed {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            let (mut server, rid) = (RenderingServer::singleton(), self.0.get_viewport_rid());
            let parent = parent_of(&self.0).map_or(Rid::Invalid, |parent| parent.get_viewport_rid());
            server.viewport_set_parent_viewport(rid, parent);
            if self.0.get_update_mode() == UpdateMode::WHEN_VISIBLE {
                server.viewport_set_update_mode(rid, ViewportUpdateMode::WHEN_VISIBLE);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct ViewportOrder {
    borrowed: Vec<Borrowed>,
    helper: Option<Helper>,
}

impl ViewportOrder {
    /// A frame in which nothing is read. `busy` says whether any effect still runs.
    pub fn rest(&mut self, busy: bool) {
        self.borrowed.clear();
        let Some(helper) = &mut self.helper else { return };
        helper.unused += 1;
        if helper.unused == 1 {
            // This also has Godot sort the viewports that were given back.
            RenderingServer::singleton().viewport_set_active(helper.viewport.0, false);
        }
        if !busy || helper.unused > SPARE_FRAMES {
            self.helper = None;
        }
    }

    /// Arranges for `sources` to be drawn, and then for the waiting passes to be recorded, before `showing` are.
    pub fn arrange(
        &mut self,
        sources: &[ReadViewport],
        showing: &[Gd<Viewport>],
        compositor: &mut Compositor,
    ) {
        self.borrowed.clear();
        let Some(host) = showing.iter().max_by_key(|viewport| depth(viewport)) else { return };
        let mut server = RenderingServer::singleton();
        let helper = renders_with_device().then(|| {
            let helper = self.helper.get_or_insert_with(|| Helper::new(compositor.effect()));
            helper.unused = 0;
            compositor.add(helper.viewport.0, |_| gpu::run_held_here());
            helper.viewport.0
        });
        for source in sources {
            match source {
                ReadViewport::Internal(viewport) => draw_once_before(*viewport, host.get_viewport_rid()),
                ReadViewport::Node(viewport) => {
                    let Ok(node) = viewport.clone().try_cast::<SubViewport>() else { continue };
                    // Godot does not count a compute pass as showing a texture.
                    let unseen = node.get_update_mode() == UpdateMode::WHEN_VISIBLE;
                    if unseen {
                        server.viewport_set_update_mode(node.get_viewport_rid(), ViewportUpdateMode::ALWAYS);
                    }
                    let adopter = helper.filter(|_| is_late(viewport, host, showing));
                    if let Some(helper) = adopter {
                        server.viewport_set_parent_viewport(node.get_viewport_rid(), helper);
                    }
                    self.borrowed.extend((unseen || adopter.is_some()).then(|| Borrowed(node)));
                }
            }
        }
        helper.inspect(|helper| draw_once_before(*helper, host.get_viewport_rid()));
    }
}

/// Whether `source` may be drawn after the last child of `host`, and can be moved: it shows no result itself.
fn is_late(source: &Gd<Viewport>, host: &Gd<Viewport>, showing: &[Gd<Viewport>]) -> bool {
    let early = parent_of(source).as_ref() == Some(host) || depth(source) > depth(host) + 1;
    !early && !showing.iter().any(|viewport| viewport == source || source.is_ancestor_of(viewport))
}

fn parent_of(viewport: &Viewport) -> Option<Gd<Viewport>> {
    viewport.get_parent()?.get_viewport()
}

fn depth(viewport: &Viewport) -> usize {
    std::iter::successors(parent_of(viewport), |viewport| parent_of(viewport)).count()
}
