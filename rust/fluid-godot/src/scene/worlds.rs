//! The 3D world that a node is in.

use godot::classes::World3D;
use godot::prelude::*;

/// `Node3D.get_world_3d()` logs an error when a script calls us while the node enters or leaves the tree.
pub fn world_of(node: &Node) -> Option<Gd<World3D>> {
    node.get_viewport()?.find_world_3d()
}

/// It is invalid outside the tree.
pub fn scenario_of(node: &Node) -> Rid {
    world_of(node).map_or(Rid::Invalid, |world| world.get_scenario())
}
