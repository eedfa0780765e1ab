//! Changes to the edited scene that can be undone.

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;

/// Adds the orphans `children` to `parent` at the end of the frame, so the parent may be borrowed now.
///
/// In the editor this is one undoable `action`, and they and their descendants are saved with the scene.
pub fn add_children_undoably(parent: &Gd<Node>, children: Vec<Gd<Node>>, action: &str) {
    let (mut parent, mut children, action) = (parent.clone(), children, action.to_owned());
    let add = move |_: &[&Variant]| {
        let children = std::mem::take(&mut children);
        if !parent.is_instance_valid() {
            children.into_iter().for_each(Gd::free);
        } else if let Some(scene) = edited_scene_of(&parent) {
            commit(&parent, &scene, &children, &action);
        } else {
            children.iter().for_each(|child| parent.add_child_ex(child).force_readable_name(true).done());
        }
    };
    Callable::from_fn("fluid_fx_add_children", add).call_deferred(&[]);
}

fn edited_scene_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    let edited = Engine::singleton().is_editor_hint() && node.is_part_of_edited_scene();
    edited.then(|| node.get_tree().get_edited_scene_root()).flatten()
}

fn commit(parent: &Gd<Node>, scene: &Gd<Node>, children: &[Gd<Node>], action: &str) {
    let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() else { return };
    history.create_action_ex(action).custom_context(parent).done();
    for child in children {
        history.add_do_method(parent, "add_child", vslice![*child, true]);
        let descendants = child.find_children_ex("*").owned(false).done();
        for node in descendants.iter_shared().chain([child.clone()]) {
            history.add_do_method(&node, "set_owner", vslice![*scene]);
        }
        history.add_do_reference(child);
        history.add_undo_method(parent, "remove_child", vslice![*child]);
    }
    history.commit_action();
}
