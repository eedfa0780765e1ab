//! Finds the scene's lights.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::{Camera3D, DirectionalLight3D, Light3D, Window, World3D};
use godot::prelude::*;

use super::scene;
use crate::base::relay::Relay;
use crate::scene::worlds::world_of;

/// Every light that has been in the tree and is not freed. They are watched for as long as anything holds this.
pub struct Lights {
    known: RefCell<Vec<Gd<Light3D>>>,
    _node_added: Relay,
}

pub(super) type Watched = RefCell<Weak<Lights>>;

/// Keeps a node that has entered the tree, if it is a light.
fn notice(node: Gd<Node>) {
    if let (Ok(light), Some(lights)) = (node.try_cast(), scene().lights.borrow().upgrade()) {
        let mut known = lights.known.borrow_mut();
        known.retain(|it| it.is_instance_valid() && *it != light);
        known.push(light);
    }
}

impl Lights {
    pub fn of(tree: &Gd<SceneTree>) -> Rc<Self> {
        let watched = scene().lights.borrow().upgrade();
        watched.unwrap_or_else(|| {
            let find = |root: Gd<Window>| root.find_children_ex("*").type_("Light3D").owned(false).done();
            let known = tree.get_root().map(find).unwrap_or_default().iter_shared().map(Gd::cast).collect();
            let _node_added = Relay::with_argument(tree, "node_added", notice);
            let lights = Rc::new(Self { known: RefCell::new(known), _node_added });
            scene().lights.replace(Rc::downgrade(&lights));
            lights
        })
    }

    /// Those of the class `T` that shine on the things of a world.
    pub fn shining<T: Inherits<Light3D>>(&self, world: &Gd<World3D>) -> Vec<Gd<T>> {
        let shines = |light: &Gd<T>| {
            let light = light.clone().upcast::<Light3D>();
            world_of(&light).as_ref() == Some(world)
                && light.is_visible_in_tree()
                && !light
                    .try_cast::<DirectionalLight3D>()
                    .is_ok_and(|it| it.get_sky_mode() == SkyMode::SKY_ONLY)
        };
        let known = self.known.borrow();
        known
            .iter()
            .filter(|it| it.is_instance_valid())
            .flat_map(|it| it.clone().try_cast())
            .filter(shines)
            .collect()
    }

    /// The first directional light in the tree that lights this world for this camera.
    pub fn sun(&self, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> Option<Gd<DirectionalLight3D>> {
        let suns = self.shining::<DirectionalLight3D>(world).into_iter();
        suns.filter(|sun| sun.get_layer_mask() & camera.get_cull_mask() != 0)
            .reduce(|a, b| if a.is_greater_than(&b) { b } else { a })
    }
}
