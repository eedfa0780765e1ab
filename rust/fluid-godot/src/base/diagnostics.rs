//! Tells users about bad input, once.

use std::cell::RefCell;
use std::fmt::Display;

use godot::prelude::*;

use super::properties::Refusal;

/// The group of a viewport whose child is a copy of that viewport's grandparent.
pub const HOSTS_A_COPY: &str = "_fluid_fx_hosts_a_copy";

/// The problems that one node has reported.
#[derive(Default)]
pub struct Diagnostics(RefCell<Vec<(&'static str, &'static str)>>, bool);

impl Diagnostics {
    /// For reading a node that is not ours, and that owes us nothing. It logs no problem.
    pub fn silent() -> Self {
        Self(RefCell::default(), true)
    }

    /// Logs `message` about the node's `subject`, a property or method, unless this `kind` of problem was logged.
    pub fn report(&self, node: &Node, subject: &'static str, kind: &'static str, message: impl Display) {
        if self.is_news(subject, kind) {
            log(node.get_class(), path_in_scene(node), subject, message);
        }
    }

    /// The same for a node or a resource.
    pub fn report_on(
        &self,
        object: &Gd<Object>,
        subject: &'static str,
        kind: &'static str,
        message: impl Display,
    ) {
        match_class! { object.clone(),
            node @ Node => self.report(&node, subject, kind, message),
            resource @ Resource => if self.is_news(subject, kind) {
                log(resource.get_class(), resource.get_path(), subject, message);
            },
        }
    }

    fn is_news(&self, subject: &'static str, kind: &'static str) -> bool {
        let is_news = !self.1 && !self.0.borrow().contains(&(subject, kind));
        self.0.borrow_mut().extend(is_news.then_some((subject, kind)));
        is_news
    }

    /// Whether all of a method's arguments were accepted. The first that was not is reported.
    pub fn accepts<const N: usize>(
        &self,
        node: &Node,
        checks: [(&'static str, Result<(), Refusal>); N],
    ) -> bool {
        let fault = checks.into_iter().find_map(|(subject, verdict)| Some((subject, verdict.err()?)));
        fault.map(|(subject, (kind, message))| self.report(node, subject, kind, message)).is_none()
    }

    /// Notes that the problem is gone, so that it is reported if it comes back.
    pub fn withdraw(&self, subject: &'static str, kind: &'static str) {
        self.0.borrow_mut().retain(|known| *known != (subject, kind));
    }

    /// The node at `path`, which is the property `subject`, or one message that no such node is there.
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

fn log(class: GString, name: impl Display, subject: &str, message: impl Display) {
    godot::global::push_error(vslice![format!("{class} \"{name}\": {subject} {message}")]);
}

/// How the user finds a node: by its path in a running game, and from its scene's root in the editor or outside the
/// tree. A bake's copy goes by the path of its original.
pub fn path_in_scene(node: &Node) -> String {
    let edited = node.is_inside_tree().then(|| node.get_tree().get_edited_scene_root()).flatten();
    let (mut names, mut next) = (Vec::new(), node.get_node_or_null("."));
    while let Some(mut step) = next {
        let host = step.get_parent().filter(|parent| parent.is_in_group(HOSTS_A_COPY));
        step = host.and_then(|host| host.get_parent()?.get_parent()).unwrap_or(step);
        names.push(step.get_name().to_string());
        next = step.get_parent().filter(|_| Some(&step) != edited.as_ref());
        if next.is_none() && step.is_inside_tree() && Some(step) != edited {
            names.push(String::new());
        }
    }
    names.reverse();
    names.join("/")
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
