//! Free things of one kind in a pool, oldest first.

use super::FluidPool;

/// What was not prewarmed is freed after this many seconds on the shelf.
const IDLE_SECONDS: f64 = 10.0;

pub(super) struct Item<K, V> {
    pub key: K,
    pub value: V,
    pub bytes: usize,
    /// The seconds since it came back. `None` if it was prewarmed, and so stays.
    pub idle: Option<f64>,
}

pub(super) struct Shelf<K, V>(pub Vec<Item<K, V>>);

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V> Shelf<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|item| item.bytes).sum()
    }

    pub fn count(&self, key: &K) -> usize {
        self.0.iter().filter(|item| item.key == *key).count()
    }

    /// Whether the two limits on counts allow one more.
    pub fn has_room(&self, key: &K) -> bool {
        self.len() < FluidPool::MAX_FREE_TOTAL as usize
            && self.count(key) < FluidPool::MAX_FREE_PER_KEY as usize
    }

    pub fn take(&mut self, key: &K) -> Option<Item<K, V>> {
        self.0.iter().rposition(|item| item.key == *key).map(|index| self.0.remove(index))
    }

    /// Takes off the oldest that was not prewarmed, or with `any` the oldest of all.
    pub fn evict(&mut self, any: bool) -> Option<V> {
        self.0.iter().position(|item| any || item.idle.is_some()).map(|index| self.0.remove(index).value)
    }

    /// Lets time pass, and takes off what has been idle for too long.
    pub fn age(&mut self, delta: f64) -> impl Iterator<Item = V> {
        self.0.iter_mut().flat_map(|item| &mut item.idle).for_each(|idle| *idle += delta);
        self.0.extract_if(.., |item| item.idle > Some(IDLE_SECONDS)).map(|item| item.value)
    }
}
