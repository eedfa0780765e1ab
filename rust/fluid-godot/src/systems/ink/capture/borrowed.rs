//! Leaves the layers in an edited scene as the preview found them.

use godot::classes::SubViewport;
use godot::prelude::*;

use super::GroupNoiseCaptureViewport;
use super::layers::NAMES;

/// The properties of a layer that a running capture changes.
const CHANGED: [&str; 3] = ["size", "render_target_update_mode", "transparent_bg"];

/// The layers that were there before the preview, with their values.
pub(super) struct Found(Vec<(Gd<SubViewport>, [Variant; 3])>);

impl GroupNoiseCaptureViewport {
    /// Call before the preview changes a layer.
    pub(super) fn note_layers(&mut self) {
        if self.state.found.is_none() && crate::runtime::preview::state_for(&self.base()).is_some() {
            let layers = NAMES.iter().filter_map(|name| self.layer(name));
            let values = layers.map(|layer| (layer.clone(), CHANGED.map(|name| layer.get(name))));
            self.state.found = Some(Found(values.collect()));
        }
    }

    /// Undoes what the preview did. If it goes on, its next frame does it again.
    pub(super) fn restore_layers(&mut self) {
        let Some(Found(found)) = self.state.found.take() else { return };
        self.state.replace_offscreen(None);
        self.schedule();
        let (layers, pooled) = (NAMES.map(|name| self.layer(name)), self.pool_subviewports);
        // A layer's `size_changed` runs scripts.
        let _reentrant = self.base_mut();
        for mut layer in layers.into_iter().flatten() {
            match found.iter().find(|(known, _)| *known == layer) {
                Some((_, values)) => {
                    CHANGED.iter().zip(values).for_each(|(name, value)| layer.set(*name, value))
                }
                None if layer.get_owner().is_none() && !pooled => layer.queue_free(),
                None => {}
            }
        }
    }
}
