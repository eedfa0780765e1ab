//! The free buffers and capture layers of each pool, and the loans that come back to it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use fluid_sim::ink::Layout;
use godot::prelude::*;

use super::{FluidBufferSet, FluidPool, warm_up};
use crate::systems::ink::controller::Buffers;
use crate::systems::ink::ink;

/// What makes two sets interchangeable. Iterations do not change the buffers, but they keep one effect from
/// taking the sets that were prewarmed for another.
pub(super) type Key = (Layout, i64);

pub type Shared = Rc<RefCell<Store>>;

/// Free things by key, within the pool's two limits.
pub(super) struct Shelf<K, V>(Vec<(K, V)>);

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V> Shelf<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn count(&self, key: &K) -> usize {
        self.0.iter().filter(|(known, _)| known == key).count()
    }

    fn has_room(&self, key: &K) -> bool {
        self.len() < FluidPool::MAX_FREE_TOTAL as usize
            && self.count(key) < FluidPool::MAX_FREE_PER_KEY as usize
    }

    fn take(&mut self, key: &K) -> Option<V> {
        self.0.iter().rposition(|(known, _)| known == key).map(|index| self.0.remove(index).1)
    }
}

/// A set of buffers, with the object that scripts have known it by.
pub(super) struct Set {
    buffers: Buffers,
    handle: Option<Gd<FluidBufferSet>>,
}

#[derive(Default)]
pub struct Store {
    disabled: bool,
    pub(super) sets: Shelf<Key, Set>,
    pub(super) layers: Shelf<Vector2i, Gd<Node>>,
    pub in_use: i64,
    pub created: i64,
    /// Controllers that have left the tree since the pool last looked.
    pub departed: Vec<InstanceId>,
}

impl Store {
    pub fn set_enabled(&mut self, enabled: bool) {
        self.disabled = !enabled;
        if self.disabled {
            self.empty();
        }
    }

    /// Adds up to `count` free sets.
    pub fn stock_sets(&mut self, key: Key, count: i64) {
        for _ in 0..count {
            if !self.disabled && self.sets.has_room(&key) {
                self.created += 1;
                self.sets.0.push((key, Set { buffers: Buffers::new(key.0), handle: None }));
            }
        }
    }

    /// Adds up to `count` free pairs of capture layers.
    pub fn stock_layers(&mut self, size: Vector2i, count: i64) {
        for _ in 0..count {
            if !self.disabled && self.layers.has_room(&size) {
                self.layers.0.push((size, crate::systems::ink::capture::new_layers(size)));
            }
        }
    }

    fn empty(&mut self) {
        self.sets.0.clear();
        self.layers.0.drain(..).for_each(|(_, layers)| layers.free());
    }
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
            let free = store.sets.take(&key);
            store.in_use += 1;
            store.created += i64::from(free.is_none());
            free
        });
        let was_free = free.is_some();
        let set = free.unwrap_or_else(|| Set { buffers: Buffers::new(key.0), handle: None });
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

    /// Ends a lease whose controller has changed its size. A set that was made for it is freed, or dragging
    /// a window's corner would fill the pool with sizes that never come again.
    pub fn outgrow(mut self) {
        self.goes_back = self.was_free;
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
            // The next holder's textures can be read before its first frame.
            warm_up::wipe(&set.buffers);
            store.sets.0.push((self.key, set));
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
    serving(|store| store.layers.count(&size) > 0)?.borrow_mut().layers.take(&size)
}

/// Keeps an orphan node with a pair of capture layers for reuse, or frees it if there is no room.
pub fn give_layers(size: Vector2i, mut layers: Gd<Node>) {
    match serving(|store| !store.disabled && store.layers.has_room(&size)) {
        Some(store) => store.borrow_mut().layers.0.push((size, layers)),
        None => layers.queue_free(),
    }
}
