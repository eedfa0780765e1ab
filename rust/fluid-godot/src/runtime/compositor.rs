//! The one compositor effect, which runs the passes of every system while Godot draws a viewport.
//!
//! It is put beside the user's own in the RenderingServer alone. No resource of the user's changes, so nothing of it
//! can be saved or shared by mistake.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::rendering_server::CompositorEffectCallbackType;
use godot::classes::{Camera3D, RenderData, RenderingServer, World3D, WorldEnvironment};
use godot::prelude::*;
use parking_lot::Mutex;

use super::View;
use crate::base::engine::on_render_thread;
use crate::base::owned::Owned;

/// What is drawn into a viewport, on the render thread, between its opaque and its transparent objects.
type Pass = (Rid, Box<dyn Fn(&View) + Send>);

/// What holds a compositor. A camera's takes the place of its world's.
#[derive(Clone)]
enum Holder {
    World(Gd<World3D>, Gd<SceneTree>),
    Camera(Gd<Camera3D>),
}

/// Our compositor in the place of the user's. Dropping it puts theirs back.
struct Hook {
    holder: Holder,
    compositor: Owned,
    renewed: bool,
}

/// Collects the passes of a frame.
#[derive(Default)]
pub struct Compositor {
    // Objects are dropped in this order, each before what it refers to.
    hooks: HashMap<InstanceId, Hook>,
    effect: Option<Owned>,
    next: Vec<Pass>,
    /// Those that the render thread runs.
    published: Arc<Mutex<Vec<Pass>>>,
    has_published: bool,
}

impl Holder {
    fn users_compositor(&self) -> Option<Gd<godot::classes::Compositor>> {
        match self {
            Self::Camera(camera) => camera.get_compositor(),
            // World3D has no getter for it. This group is how WorldEnvironment nodes settle whose is used.
            Self::World(world, tree) => {
                let group = format!("_world_compositor_{}", world.get_scenario().to_u64());
                let first = tree.clone().get_first_node_in_group(&group)?;
                first.try_cast::<WorldEnvironment>().ok()?.get_compositor()
            }
        }
    }

    fn hold(&self, compositor: Rid) {
        let mut server = RenderingServer::singleton();
        match self {
            Self::Camera(camera) => server.camera_set_compositor(camera.get_camera_rid(), compositor),
            Self::World(world, _) => server.scenario_set_compositor(world.get_scenario(), compositor),
        }
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        let alive = match &self.holder {
            Holder::Camera(camera) => camera.is_instance_valid(),
            Holder::World(_, tree) => tree.is_instance_valid(),
        };
        if alive {
            self.holder.hold(self.holder.users_compositor().map_or(Rid::Invalid, |theirs| theirs.get_rid()));
        }
    }
}

impl Compositor {
    /// Has `pass` run when this frame draws `viewport`, in which `camera` sees `world`.
    pub fn draw_in(
        &mut self,
        viewport: Rid,
        camera: &Gd<Camera3D>,
        world: &Gd<World3D>,
        pass: impl Fn(&View) + Send + 'static,
    ) {
        self.hook(camera, world);
        self.add(viewport, pass);
    }

    /// The same for a viewport whose camera has [`Self::effect`] already.
    pub(super) fn add(&mut self, viewport: Rid, pass: impl Fn(&View) + Send + 'static) {
        self.next.push((viewport, Box::new(pass)));
    }

    pub(super) fn effect(&mut self) -> Rid {
        self.effect.get_or_insert_with(|| create_effect(self.published.clone())).0
    }

    /// Hands this frame's passes to the render thread, and takes the effect off the cameras that no longer need it.
    pub(super) fn publish(&mut self) {
        self.hooks.retain(|_, hook| std::mem::take(&mut hook.renewed));
        let had_passes = std::mem::replace(&mut self.has_published, !self.next.is_empty());
        if had_passes || self.has_published {
            let (published, next) = (self.published.clone(), std::mem::take(&mut self.next));
            on_render_thread(move || *published.lock() = next);
        }
    }

    /// Godot tells no one when a compositor changes, so it is set anew in each frame.
    fn hook(&mut self, camera: &Gd<Camera3D>, world: &Gd<World3D>) {
        let mut effects = array![self.effect()];
        let (id, holder) = match camera.get_compositor() {
            Some(_) => (camera.instance_id(), Holder::Camera(camera.clone())),
            None => (world.instance_id(), Holder::World(world.clone(), camera.get_tree())),
        };
        let mut server = RenderingServer::singleton();
        let create = || Hook { holder, compositor: Owned(server.compositor_create()), renewed: true };
        let hook = self.hooks.entry(id).or_insert_with(create);
        hook.renewed = true;

        if let Some(theirs) = hook.holder.users_compositor() {
            // The inspector leaves an empty slot until an effect is picked.
            let slots = theirs.get("compositor_effects").to::<AnyArray>();
            let filled = slots.iter_shared().filter_map(|slot| slot.try_to::<Gd<Resource>>().ok());
            effects.extend(filled.map(|effect| effect.get_rid()));
        }
        server.compositor_set_compositor_effects(hook.compositor.0, &effects);
        hook.holder.hold(hook.compositor.0);
    }
}

fn create_effect(passes: Arc<Mutex<Vec<Pass>>>) -> Owned {
    let run = move |arguments: &[&Variant]| {
        let Some(view) = arguments[1].try_to::<Gd<RenderData>>().ok().and_then(View::of) else { return };
        let server = RenderingServer::singleton();
        for (viewport, pass) in passes.lock().iter() {
            if server.viewport_get_render_target(*viewport) == view.target {
                pass(&view);
            }
        }
    };
    let mut server = RenderingServer::singleton();
    let (effect, when) = (server.compositor_effect_create(), CompositorEffectCallbackType::PRE_TRANSPARENT);
    server.compositor_effect_set_callback(effect, when, &Callable::from_sync_fn("fluid_fx_passes", run));
    server.compositor_effect_set_enabled(effect, true);
    Owned(effect)
}
