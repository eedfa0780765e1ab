//! Lets several weather nodes act on one object, which is given back when the last lets go.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;

/// A hold on an object. Dropping it gives the object back as its owner has it.
pub trait Hold: 'static {
    type Target: GodotClass;
    /// What one node asks of the object.
    type Wish;

    fn new(target: Gd<Self::Target>) -> Self;
}

struct Shared<H: Hold> {
    hold: H,
    /// Oldest first, by the node that made each.
    wishes: Vec<(InstanceId, H::Wish)>,
}

thread_local! {
    /// A `RefCell<Shared<_>>` by the object that it holds.
    static HELD: RefCell<HashMap<InstanceId, Weak<dyn Any>>> = RefCell::default();
}

/// One node's share in a [`Hold`].
pub struct Claim<H: Hold> {
    node: InstanceId,
    target: InstanceId,
    shared: Rc<RefCell<Shared<H>>>,
}

impl<H: Hold> Claim<H> {
    pub fn new(node: InstanceId, target: &Gd<H::Target>) -> Self {
        let id = target.instance_id();
        let known = HELD.with_borrow(|held| held.get(&id)?.upgrade()?.downcast().ok());
        let shared = known.unwrap_or_else(|| {
            let shared = Rc::new(RefCell::new(Shared { hold: H::new(target.clone()), wishes: Vec::new() }));
            HELD.with_borrow_mut(|held| held.insert(id, Rc::downgrade(&shared) as Weak<dyn Any>));
            shared
        });
        Self { node, target: id, shared }
    }

    /// Makes `slot` a claim on `target`, keeping the one that it has if it is on that.
    pub fn follow(slot: &mut Option<Self>, node: InstanceId, target: Option<&Gd<H::Target>>) {
        if slot.as_ref().map(|claim| claim.target) != target.map(Gd::instance_id) {
            *slot = target.map(|target| Self::new(node, target));
        }
    }

    /// Notes this node's wish, and has `grant` act on every node's.
    pub fn wish(&self, wish: H::Wish, grant: impl FnOnce(&mut H, &mut dyn Iterator<Item = &H::Wish>)) {
        let Shared { hold, wishes } = &mut *self.shared.borrow_mut();
        match wishes.iter_mut().find(|(node, _)| *node == self.node) {
            Some(known) => known.1 = wish,
            None => wishes.push((self.node, wish)),
        }
        grant(hold, &mut wishes.iter().map(|(_, wish)| wish));
    }
}

impl<H: Hold> Drop for Claim<H> {
    fn drop(&mut self) {
        self.shared.borrow_mut().wishes.retain(|(node, _)| *node != self.node);
        if Rc::strong_count(&self.shared) == 1 {
            HELD.with_borrow_mut(|held| held.remove(&self.target));
        }
    }
}

/// What several wishes come to: the largest, less the largest that opposes it. Equal wishes do not add up.
pub fn strongest(wishes: impl Iterator<Item = f32>) -> f32 {
    let (low, high) = wishes.fold((0.0, 0.0), |(low, high), wish| (wish.min(low), wish.max(high)));
    low + high
}
