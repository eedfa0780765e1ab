//! The free buffers and capture layers of each pool, and the loans that come back to it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use fluid_sim::ink::Layout;
use godot::prelude::*;

use super::FluidBufferSet;
use super::shelf::{Item, Shelf};
use crate::systems::ink::controller::Buffers;
use crate::systems::ink::ink;

/// What makes two sets interchangeable. Iterations do not change the buffers, but they keep one effect from
/// taking the sets that were prewarmed for another.
pub(super) type Key = (Layout, i64);

pub type Shared = Rc<RefCell<Store>>;

/// A set of buffers, with the object that scripts have known it by.
pub(super) struct Set {
    buffers: Buffers,
    handle: Option<Gd<FluidBufferSet>>,
    is_prewarmed: bool,
}

#[derive(Default)]
pub struct Store {
    disabled: bool,
    /// The most bytes of all that is free.
    limit: usize,
    pub(super) sets: Shelf<Key, Set>,
    pub(super) layers: Shelf<Vector2i, Gd<Node>>,
    pub in_use: i64,
    pub created: i64,
    /// The prewarmed pairs of layers that are lent, by their sizes.
    lent_layers: Vec<Vector2i>,
    /// Controllers that have left the tree since the pool last looked.
    pub departed: Vec<InstanceId>,
}

impl Store {
    /// `limit` is in bytes.
    pub fn configure(&mut self, enabled: bool, limit: usize) {
        (self.disabled, self.limit) = (!enabled, limit);
        if self.disabled {
            self.empty();
        }
        self.keep_within_limit();
    }

    /// The bytes of all that is free.
    pub fn idle_bytes(&self) -> usize {
        self.sets.bytes() + self.layers.bytes()
    }

    /// Adds up to `count` free sets.
    pub fn stock_sets(&mut self, key: Key, count: i64) {
        for _ in 0..count {
            if !self.disabled && self.sets.has_room(&key) && self.idle_bytes() + key.0.bytes() <= self.limit {
                self.created += 1;
                self.shelve(key, Set { buffers: Buffers::new(key.0), handle: None, is_prewarmed: true });
            }
        }
    }

    /// Adds up to `count` free pairs of capture layers.
    pub fn stock_layers(&mut self, size: Vector2i, count: i64) {
        for _ in 0..count {
            let bytes = layer_bytes(size);
            if !self.disabled && self.layers.has_room(&size) && self.idle_bytes() + bytes <= self.limit {
                let value = crate::systems::ink::capture::new_layers(size);
                self.layers.0.push(Item { key: size, value, bytes, idle: None });
            }
        }
    }

    /// Binds the free sets for the kernels, which were not yet compiled when they were made.
    pub fn prepare_sets(&self) {
        self.sets.0.iter().for_each(|item| item.value.buffers.prepare());
    }

    /// Lets time pass, and frees what has been idle for too long.
    pub fn age(&mut self, delta: f64) {
        self.sets.age(delta).for_each(drop);
        self.layers.age(delta).for_each(Gd::free);
    }

    fn shelve(&mut self, key: Key, set: Set) {
        if !set.buffers.have_failed() {
            let idle = (!set.is_prewarmed).then_some(0.0);
            self.sets.0.push(Item { key, value: set, bytes: key.0.bytes(), idle });
            self.keep_within_limit();
        }
    }

    /// What was prewarmed goes last.
    fn keep_within_limit(&mut self) {
        for any in [false, true] {
            while self.idle_bytes() > self.limit {
                if self.sets.evict(any).is_none()
                    && self.layers.evict(any).map(|mut it| it.queue_free()).is_none()
                {
                    break;
                }
            }
        }
    }

    fn empty(&mut self) {
        self.sets.0.clear();
        self.layers.0.drain(..).for_each(|item| item.value.free());
    }
}

/// Two layers and the picture that they show, at four bytes a pixel.
fn layer_bytes(size: Vector2i) -> usize {
    3 * 4 * size.x as usize * size.y as usize
}

impl Drop for Store {
    fn drop(&mut self) {
        self.empty();
    }
}

/// Lets nodes use a store, or stops them.
pub(super) fn set_serving(store: &Shared, serving: bool) {
    let ink = ink();
    let mut stores = ink.pools.borrow_mut();
    stores.retain(|known| !Rc::ptr_eq(known, store));
    stores.extend(serving.then(|| store.clone()));
}

/// Runs `work` as if no pool were in the tree.
pub(super) fn without_pools(work: impl FnOnce()) {
    let stores = ink().pools.take();
    work();
    ink().pools.replace(stores);
}

/// The first store in the tree that `suits`.
fn serving(suits: impl Fn(&Store) -> bool) -> Option<Shared> {
    ink().pools.borrow().iter().find(|store| suits(&store.borrow())).cloned()
}

/// Buffers that a controller or a script holds. Dropping it gives them back.
pub struct Lease {
    key: Key,
    /// Empty only while it is dropped.
    set: Option<Set>,
    lender: Weak<RefCell<Store>>,
    was_free: bool,
    goes_back: bool,
}

impl Lease {
    /// A free set from any pool in the tree, or else a new one. It holds no ink and no flow.
    pub fn take(layout: Layout, iterations: i64) -> Self {
        let key = (layout, iterations);
        Self::from(serving(|store| store.sets.count(&key) > 0).or_else(|| serving(|_| true)).as_ref(), key)
    }

    pub(super) fn from(lender: Option<&Shared>, key: Key) -> Self {
        let free = lender.and_then(|store| {
            let mut store = store.borrow_mut();
            let free = store.sets.take(&key).map(|item| item.value);
            store.in_use += 1;
            store.created += i64::from(free.is_none());
            free
        });
        let was_free = free.is_some();
        let set =
            free.unwrap_or_else(|| Set { buffers: Buffers::new(key.0), handle: None, is_prewarmed: false });
        Self {
            key,
            set: Some(set),
            lender: lender.map_or(Weak::new(), Rc::downgrade),
            was_free,
            goes_back: true,
        }
    }

    pub fn buffers(&self) -> &Buffers {
        &self.set.as_ref().expect("a lease has its set until it is dropped").buffers
    }

    /// For a controller that has changed its size. A set that was made for it will be freed, or dragging
    /// a window's corner would fill the pool with sizes that never come again.
    pub fn outgrown(mut self) -> Self {
        self.goes_back = self.was_free;
        self
    }

    /// Replaces the object that scripts know the set by. A lease inside that object must not also hold it.
    pub(super) fn swap_handle(&mut self, handle: Option<Gd<FluidBufferSet>>) -> Option<Gd<FluidBufferSet>> {
        std::mem::replace(&mut self.set.as_mut()?.handle, handle)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (Some(store), Some(set)) = (self.lender.upgrade(), self.set.take()) else { return };
        let mut store = store.borrow_mut();
        store.in_use -= 1;
        if self.goes_back && !store.disabled && store.sets.has_room(&self.key) {
            // Where Godot shows copies of textures, the next holder would show this one's for a frame.
            set.buffers.wipe();
            store.shelve(self.key, set);
        }
    }
}

/// Has a pool take a controller's buffers back in the next frame, unless it has entered the tree again.
pub fn note_departure(controller: InstanceId) {
    if let Some(store) = serving(|_| true) {
        store.borrow_mut().departed.push(controller);
    }
}

/// A free pair of capture layers of `size`, under an orphan node.
pub fn take_layers(size: Vector2i) -> Option<Gd<Node>> {
    let store = serving(|store| store.layers.count(&size) > 0)?;
    let mut store = store.borrow_mut();
    let item = store.layers.take(&size)?;
    store.lent_layers.extend(item.idle.is_none().then_some(size));
    Some(item.value)
}

/// Keeps an orphan node with a pair of capture layers for reuse, or frees it if there is no room.
pub fn give_layers(size: Vector2i, mut layers: Gd<Node>) {
    match serving(|store| !store.disabled && store.layers.has_room(&size)) {
        Some(store) => {
            let mut store = store.borrow_mut();
            let prewarmed = store
                .lent_layers
                .iter()
                .position(|lent| *lent == size)
                .map(|index| store.lent_layers.swap_remove(index));
            let idle = prewarmed.is_none().then_some(0.0);
            store.layers.0.push(Item { key: size, value: layers, bytes: layer_bytes(size), idle });
            store.keep_within_limit();
        }
        None => layers.queue_free(),
    }
}
