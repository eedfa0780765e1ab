//! Keeps something derived from a resource until the resource changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

/// A value made from a resource and a key.
pub struct Derived<K, V>(Option<(Watch, K, V)>);

struct Watch {
    resource: Gd<Resource>,
    changed: Arc<AtomicBool>,
    listener: Callable,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V: Clone> Derived<K, V> {
    /// The value, made again if the resource or the key is another, or the resource has emitted `changed`.
    pub fn get(&mut self, resource: &Gd<Resource>, key: K, make: impl FnOnce() -> V) -> V {
        self.0.take_if(|(watch, old_key, _)| {
            watch.resource != *resource || watch.changed.load(Ordering::Relaxed) || *old_key != key
        });
        self.0.get_or_insert_with(|| (Watch::new(resource.clone()), key, make())).2.clone()
    }
}

impl Watch {
    fn new(mut resource: Gd<Resource>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let listener = Callable::from_sync_fn("fluid_fx_watch", move |_| flag.store(true, Ordering::Relaxed));
        resource.connect("changed", &listener);
        Self { resource, changed, listener }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.resource.is_connected("changed", &self.listener) {
            self.resource.disconnect("changed", &self.listener);
        }
    }
}
