//! Keeps something derived from a resource until the resource changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

use super::relay::Relay;

/// A value made from a resource and a key.
pub struct Derived<K, V>(Option<(Watch, K, V)>);

/// Listens to a signal until it is dropped. It does not keep a resource alive.
pub struct Watch {
    object: InstanceId,
    changed: Arc<AtomicBool>,
    _relay: Relay,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V: Clone> Derived<K, V> {
    /// Whether the resource has emitted `changed` since the value was made.
    pub fn is_stale(&self) -> bool {
        self.0.as_ref().is_some_and(|(watch, ..)| watch.has_fired())
    }

    /// The value, made again if the resource or the key is another, or the resource has emitted `changed`.
    pub fn get<T: Inherits<Resource> + Inherits<Object>>(
        &mut self,
        resource: &Gd<T>,
        key: K,
        make: impl FnOnce() -> V,
    ) -> V {
        self.0.take_if(|(watch, old_key, _)| {
            watch.object != resource.instance_id_unchecked() || watch.take() || *old_key != key
        });
        self.0
            .get_or_insert_with(|| (Watch::new(resource.clone().upcast(), "changed"), key, make()))
            .2
            .clone()
    }
}

impl Watch {
    pub fn new(object: Gd<Object>, signal: &str) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let relay = Relay::new(&object, signal, move || flag.store(true, Ordering::Relaxed));
        Self { object: object.instance_id(), changed, _relay: relay }
    }

    /// Whether the signal was emitted since the last [`Self::take`].
    pub fn has_fired(&self) -> bool {
        self.changed.load(Ordering::Relaxed)
    }

    /// Whether the object still exists.
    pub fn is_alive(&self) -> bool {
        self.object.lookup_validity()
    }

    /// Whether the signal was emitted since the last call.
    pub fn take(&self) -> bool {
        self.has_fired() && self.changed.swap(false, Ordering::Relaxed)
    }
}
