//! Puts a node that is made in the editor where it shows at once. Defaults cannot, as saved scenes rely on them.

use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::base::relay::Relay;
use crate::systems::ink::controller::{FluidSimulationController, project_window_size};

/// Places Fluid FX's new nodes. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin)]
struct FluidEditorPlacing {
    node_created: Option<Relay>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FluidEditorPlacing {
    fn enter_tree(&mut self) {
        // Unlike the tree's signals, the dock's is not emitted for a node that is loaded, pasted or moved.
        let editor = EditorInterface::singleton().get_base_control();
        let dock =
            editor.and_then(|it| it.find_children_ex("*").type_("SceneTreeDock").owned(false).done().front());
        self.node_created = dock.map(|dock| Relay::with_argument(&dock, "node_created", place));
    }

    fn exit_tree(&mut self) {
        self.node_created = None;
    }
}

fn place(node: Gd<Node>) {
    let Ok(mut node) = node.try_cast::<Node2D>() else { return };
    let Some(scene) =
        node.get_owner().filter(|_| node.is_inside_tree() && node.get_position() == Vector2::ZERO)
    else {
        return;
    };
    let is = |classes: &[&str]| classes.iter().any(|class| node.is_class(*class));
    let beside = FluidSimulationController::beside(&node)
        .into_iter()
        .find(|it| it.instance_id() != node.instance_id());
    let centre = beside.map(|it| it.get_global_transform() * it.bind().get_area_rect().center());
    // In the scene of a character or a missile, the origin is the right place.
    let is_level =
        ["Node", "Node2D"].contains(&&*scene.get_class().to_string()) && node.get_parent() == Some(scene);
    let place = if is(&["FluidSimulationController", "FluidStain2D"]) {
        let is_in_corner = is_level && node.get_global_position() == Vector2::ZERO;
        centre.or(is_in_corner.then(|| 0.5 * crate::base::convert::vector2(project_window_size())))
    } else {
        centre.filter(|_| is(&["FluidBrushNode", "FluidEffectNode"]))
    };
    place.into_iter().for_each(|place| node.set_global_position(place));
}
