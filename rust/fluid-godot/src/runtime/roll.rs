//! The nodes of one kind that take part in frames.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;

use super::clock;

#[derive(Default)]
pub struct Roll(Rc<RefCell<BTreeSet<InstanceId>>>);

/// A node's place on a roll. Dropping it takes the node off.
pub struct Listed(Roll, InstanceId);

impl Roll {
    /// `None` outside the tree, and in the editor but for a preview or a bake.
    pub fn add(&self, node: &Gd<Node>) -> Option<Listed> {
        clock::runs(node).then(|| self.add_always(node))?
    }

    /// For a node that the editor shows without a preview too.
    pub fn add_always(&self, node: &Gd<Node>) -> Option<Listed> {
        node.is_inside_tree().then_some(())?;
        super::start(node);
        self.0.borrow_mut().insert(node.instance_id());
        Some(Listed(Self(self.0.clone()), node.instance_id()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// From the oldest on.
    pub fn nodes<T: GodotClass>(&self) -> impl Iterator<Item = Gd<T>> + use<T> {
        Vec::from_iter(self.0.borrow().iter().copied()).into_iter().flat_map(Gd::try_from_instance_id)
    }

    pub fn clear(&self) {
        self.0.take();
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        self.0.0.borrow_mut().remove(&self.1);
    }
}
