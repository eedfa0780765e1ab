//! Puts the liquids' compositor effect beside the user's own, in the RenderingServer alone. No resource of the
//! user's changes, so nothing of it can be saved or shared by mistake.

use std::collections::HashMap;

use godot::classes::rendering_server::CompositorEffectCallbackType;
use godot::classes::{Camera3D, Compositor, RenderingServer, World3D, WorldEnvironment};
use godot::prelude::*;

use crate::capture::Owned;
use crate::gpu;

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

pub struct Hooks {
    hooks: HashMap<InstanceId, Hook>,
    effect: Owned,
}

impl Holder {
    fn users_compositor(&self) -> Option<Gd<Compositor>> {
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

impl Hooks {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let effect = server.compositor_effect_create();
        let when = CompositorEffectCallbackType::PRE_TRANSPARENT;
        server.compositor_effect_set_callback(effect, when, &gpu::liquid::callback());
        server.compositor_effect_set_enabled(effect, true);
        Self { hooks: HashMap::new(), effect: Owned(effect) }
    }

    /// Has a camera draw liquids in this frame. Godot tells no one when a compositor changes, so it is set anew.
    pub fn renew(&mut self, camera: &Gd<Camera3D>, world: &Gd<World3D>) {
        let (id, holder) = match camera.get_compositor() {
            Some(_) => (camera.instance_id(), Holder::Camera(camera.clone())),
            None => (world.instance_id(), Holder::World(world.clone(), camera.get_tree())),
        };
        let mut server = RenderingServer::singleton();
        let create = || Hook { holder, compositor: Owned(server.compositor_create()), renewed: true };
        let hook = self.hooks.entry(id).or_insert_with(create);
        hook.renewed = true;

        let mut effects = array![self.effect.0];
        if let Some(theirs) = hook.holder.users_compositor() {
            // The inspector leaves an empty slot until an effect is picked.
            let slots = theirs.get("compositor_effects").to::<AnyArray>();
            let filled = slots.iter_shared().filter_map(|slot| slot.try_to::<Gd<Resource>>().ok());
            effects.extend(filled.map(|effect| effect.get_rid()));
        }
        server.compositor_set_compositor_effects(hook.compositor.0, &effects);
        hook.holder.hold(hook.compositor.0);
    }

    /// Removes those that were not renewed since the last call.
    pub fn sweep(&mut self) {
        self.hooks.retain(|_, hook| std::mem::take(&mut hook.renewed));
    }
}
