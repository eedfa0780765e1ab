//! The hidden children that we give to users' nodes.

use godot::classes::node::InternalMode;
use godot::prelude::*;

pub fn add(parent: &mut Node, child: &Gd<impl Inherits<Node>>) {
    parent.add_child_ex(child).internal(InternalMode::BACK).done();
}

/// Call it when such a child gets a parent. In Godot 4.4, `duplicate()` copies them as ordinary children, which
/// scripts would find. Such a copy is hidden now and freed later, as Godot still expects a child in its place.
pub fn discard_if_copied(child: &mut Gd<Node>) {
    if let Some(mut parent) = child.get_parent().filter(|parent| parent.get_children().contains(&*child)) {
        parent.remove_child(&*child);
        add(&mut parent, child);
        child.queue_free();
    }
}
