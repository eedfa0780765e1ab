//! Lets several weather nodes act on one object, which is given back when the last lets go.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::system::weather;

/// An override of an object. Dropping it gives the object back as its owner has it.
pub trait Override: 'static {
    type Target: GodotClass;
    /// What one node asks of the object.
    type Value;

    fn new(target: Gd<Self::Target>) -> Self;
}

struct Shared<O: Override> {
    applied: O,
    /// Oldest first, by the node that made each.
    values: Vec<(InstanceId, O::Value)>,
}

/// A `RefCell<Shared<_>>` by the object that it overrides.
pub type Overrides = HashMap<InstanceId, Weak<dyn Any>>;

/// One node's share in an [`Override`].
pub struct Request<O: Override> {
    node: InstanceId,
    target: InstanceId,
    shared: Rc<RefCell<Shared<O>>>,
}

impl<O: Override> Request<O> {
    pub fn new(node: InstanceId, target: &Gd<O::Target>) -> Self {
        let id = target.instance_id();
        let known = weather().overrides.borrow().get(&id).and_then(|known| known.upgrade()?.downcast().ok());
        let shared = known.unwrap_or_else(|| {
            let shared =
                Rc::new(RefCell::new(Shared { applied: O::new(target.clone()), values: Vec::new() }));
            weather().overrides.borrow_mut().insert(id, Rc::downgrade(&shared) as Weak<dyn Any>);
            shared
        });
        Self { node, target: id, shared }
    }

    /// Makes `slot` a request on `target`, keeping the one that it has if it is on that.
    pub fn follow(slot: &mut Option<Self>, node: InstanceId, target: Option<&Gd<O::Target>>) {
        if slot.as_ref().map(|request| request.target) != target.map(Gd::instance_id) {
            *slot = target.map(|target| Self::new(node, target));
        }
    }

    /// Notes this node's value, and has `apply` act on every node's.
    pub fn set(&self, value: O::Value, apply: impl FnOnce(&mut O, &mut dyn Iterator<Item = &O::Value>)) {
        let Shared { applied, values } = &mut *self.shared.borrow_mut();
        match values.iter_mut().find(|(node, _)| *node == self.node) {
            Some(known) => known.1 = value,
            None => values.push((self.node, value)),
        }
        apply(applied, &mut values.iter().map(|(_, value)| value));
    }
}

impl<O: Override> Drop for Request<O> {
    fn drop(&mut self) {
        self.shared.borrow_mut().values.retain(|(node, _)| *node != self.node);
        if Rc::strong_count(&self.shared) == 1 {
            weather().overrides.borrow_mut().remove(&self.target);
        }
    }
}

/// What several values come to: the largest, less the largest that opposes it. Equal values do not add up.
pub fn strongest(values: impl Iterator<Item = f32>) -> f32 {
    let (low, high) = values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    low + high
}
