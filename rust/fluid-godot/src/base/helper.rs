//! The hidden children that we give to users' nodes.

use godot::classes::node::InternalMode;
use godot::prelude::*;

pub fn add(parent: &mut Node, helper: &Gd<impl Inherits<Node>>) {
    parent.add_child_ex(helper).internal(InternalMode::BACK).done();
}

/// Call it when a helper gets a parent. In Godot 4.4, `duplicate()` copies helpers as ordinary children, which
/// scripts would find. Such a copy is hidden now and freed later, as Godot still expects a child in its place.
pub fn discard_if_copied(helper: &mut Gd<Node>) {
    if let Some(mut parent) = helper.get_parent().filter(|parent| parent.get_children().contains(&*helper)) {
        parent.remove_child(&*helper);
        add(&mut parent, helper);
        helper.queue_free();
    }
}
