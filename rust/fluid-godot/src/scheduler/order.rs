//! Puts a frame's passes between the viewports that they read and the viewports that show the ink.
//!
//! Godot draws deeper viewports first, and siblings in the order in which they were activated. While a viewport
//! is read, a tiny 3D viewport is made the last child of the deepest one with ink, and its compositor
//! effect records the passes.

use std::cell::RefCell;

use godot::classes::rendering_server::{CompositorEffectCallbackType, ViewportUpdateMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;

use crate::capture::{Owned, Stage};
use crate::gpu;

/// While effects run, the helper outlasts this many frames without a read: single stamps do not each make one.
const SPARE_FRAMES: u32 = 120;

/// A viewport that a brush or force reads.
#[derive(Clone, PartialEq)]
pub enum Source {
    Node(Gd<Viewport>),
    /// One of ours, which is only drawn when it is read.
    Stage(Rid),
}

thread_local! {
    static READ: RefCell<Vec<Source>> = const { RefCell::new(Vec::new()) };
}

/// Has this frame's passes wait for `source`.
pub fn read(source: Source) {
    READ.with_borrow_mut(|sources| {
        if !sources.contains(&source) {
            sources.push(source);
        }
    });
}

/// Runs `work`, and forgets what it has read unless it returns true.
pub(super) fn read_if(work: impl FnOnce() -> bool) {
    let before = READ.with_borrow(Vec::len);
    if !work() {
        READ.with_borrow_mut(|sources| sources.truncate(before));
    }
}

pub(super) fn take_sources() -> Vec<Source> {
    READ.take()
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
    _parts: [Owned; 4],
    unused: u32,
}

impl Helper {
    fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let [camera, scenario, compositor, effect] = [
            server.camera_create(),
            server.scenario_create(),
            server.compositor_create(),
            server.compositor_effect_create(),
        ];
        let record = Callable::from_sync_fn("fluid_fx_record", |_| gpu::run_waiting_here());
        server.compositor_effect_set_callback(effect, CompositorEffectCallbackType::PRE_OPAQUE, &record);
        server.compositor_effect_set_enabled(effect, true);
        server.compositor_set_compositor_effects(compositor, &Array::from(&[effect]));
        server.camera_set_compositor(camera, compositor);
        let viewport = server.viewport_create();
        server.viewport_set_size(viewport, Stage::MIN_SIZE.x, Stage::MIN_SIZE.y);
        server.viewport_set_disable_2d(viewport, true);
        server.viewport_set_scenario(viewport, scenario);
        server.viewport_attach_camera(viewport, camera);
        Self {
            viewport: Owned(viewport),
            _parts: [camera, scenario, compositor, effect].map(Owned),
            unused: 0,
        }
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
pub(super) struct Order {
    borrowed: Vec<Borrowed>,
    helper: Option<Helper>,
}

impl Order {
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

    /// Arranges for `sources` to be drawn, and then for the waiting passes to be recorded, before `inked` are.
    pub fn arrange(&mut self, sources: &[Source], inked: &[Gd<Viewport>]) {
        self.borrowed.clear();
        let Some(host) = inked.iter().max_by_key(|viewport| depth(viewport)) else { return };
        let mut server = RenderingServer::singleton();
        let helper = gpu::records_in_viewports().then(|| {
            let helper = self.helper.get_or_insert_with(Helper::new);
            helper.unused = 0;
            helper.viewport.0
        });
        for source in sources {
            match source {
                Source::Stage(stage) => draw_once_before(*stage, host.get_viewport_rid()),
                Source::Node(viewport) => {
                    let Ok(node) = viewport.clone().try_cast::<SubViewport>() else { continue };
                    // Godot does not count a compute pass as showing a texture.
                    let unseen = node.get_update_mode() == UpdateMode::WHEN_VISIBLE;
                    if unseen {
                        server.viewport_set_update_mode(node.get_viewport_rid(), ViewportUpdateMode::ALWAYS);
                    }
                    let adopter = helper.filter(|_| is_late(viewport, host, inked));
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

/// Whether `source` may be drawn after the last child of `host`, and can be moved: it holds no ink itself.
fn is_late(source: &Gd<Viewport>, host: &Gd<Viewport>, inked: &[Gd<Viewport>]) -> bool {
    let early = parent_of(source).as_ref() == Some(host) || depth(source) > depth(host) + 1;
    !early && !inked.iter().any(|viewport| viewport == source || source.is_ancestor_of(viewport))
}

fn parent_of(viewport: &Viewport) -> Option<Gd<Viewport>> {
    viewport.get_parent()?.get_viewport()
}

fn depth(viewport: &Viewport) -> usize {
    std::iter::successors(parent_of(viewport), |viewport| parent_of(viewport)).count()
}
