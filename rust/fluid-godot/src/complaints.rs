//! Tells users about bad input, once.

use std::cell::RefCell;
use std::fmt::Display;

use godot::prelude::*;

/// The problems that one node has reported.
#[derive(Default)]
pub struct Complaints(RefCell<Vec<(&'static str, &'static str)>>);

impl Complaints {
    /// Logs `message` about the node's `subject`, a property or method, unless this `kind` of problem was logged.
    pub fn report(&self, node: &Node, subject: &'static str, kind: &'static str, message: impl Display) {
        if self.0.borrow().contains(&(subject, kind)) {
            return;
        }
        self.0.borrow_mut().push((subject, kind));
        let name =
            if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
        let text = format!("{} \"{name}\": {subject} {message}", node.get_class());
        godot::global::push_error(&[text.to_variant()]);
    }

    /// Notes that the problem is gone, so that it is reported if it comes back.
    pub fn withdraw(&self, subject: &'static str, kind: &'static str) {
        self.0.borrow_mut().retain(|known| *known != (subject, kind));
    }

    /// The node at `path`, which is the property `subject`, or one complaint that no such node is there.
    pub fn find<T: Inherits<Node>>(
        &self,
        node: &Node,
        subject: &'static str,
        path: &NodePath,
    ) -> Option<Gd<T>> {
        let found = find_node(node, path);
        match found {
            Some(_) => self.withdraw(subject, "missing"),
            None => self.report(node, subject, "missing", missing_node::<T>(path)),
        }
        found
    }
}

/// Logs a warning that is about the machine or the project, and no fault of a node.
pub fn warn(text: impl Display) {
    godot::global::push_warning(&[text.to_string().to_variant()]);
}

/// The node of type `T` at `path`.
pub fn find_node<T: Inherits<Node>>(node: &Node, path: &NodePath) -> Option<Gd<T>> {
    if path.is_empty() || (path.is_absolute() && !node.is_inside_tree()) {
        return None;
    }
    node.get_node_or_null(path)?.try_cast().ok()
}

/// What to say of a path that leads to no `T`, after the property's name.
pub fn missing_node<T: GodotClass>(path: &NodePath) -> String {
    if path.is_empty() {
        format!("is empty. Point it at a {}.", T::class_id())
    } else {
        format!("is \"{path}\", but no {0} is there. Point it at a {0} in the scene.", T::class_id())
    }
}
