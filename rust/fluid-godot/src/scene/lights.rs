//! Finds the lights that a camera sees.

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::{Camera3D, DirectionalLight3D, Window, World3D};
use godot::prelude::*;

/// Every directional light that has been in the tree and is not freed.
pub struct Suns(Vec<Gd<DirectionalLight3D>>);

impl Suns {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let find =
            |root: Gd<Window>| root.find_children_ex("*").type_("DirectionalLight3D").owned(false).done();
        Self(tree.get_root().map(find).unwrap_or_default().iter_shared().map(Gd::cast).collect())
    }

    /// Keeps a node that has entered the tree, if it is a directional light.
    pub fn notice(&mut self, node: Gd<Node>) {
        if let Ok(sun) = node.try_cast() {
            self.0.retain(|known| known.is_instance_valid() && *known != sun);
            self.0.push(sun);
        }
    }

    /// The first in the tree that lights this world for this camera.
    pub fn first(&self, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> Option<&Gd<DirectionalLight3D>> {
        let shines = |sun: &&Gd<DirectionalLight3D>| {
            sun.is_instance_valid()
                && sun.is_inside_tree()
                && sun.is_visible_in_tree()
                && sun.get_sky_mode() != SkyMode::SKY_ONLY
                && sun.get_layer_mask() & camera.get_cull_mask() != 0
                && sun.get_world_3d().as_ref() == Some(world)
        };
        self.0.iter().filter(shines).reduce(|a, b| if a.is_greater_than(b) { b } else { a })
    }
}
