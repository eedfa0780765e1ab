//! Brush input that waits for a later frame. It names textures by their RIDs, which may be freed meanwhile.

use std::cell::RefCell;
use std::rc::Weak;

use fluid_core::{BrushInput, TextureId};
use godot::classes::{Texture2D, Viewport};
use godot::prelude::*;

use crate::capture::Owned;

/// A texture's RID lasts as long as its owner.
#[derive(Clone)]
pub enum Owner {
    /// The input keeps it alive.
    Texture(Gd<Texture2D>),
    Viewport(Gd<Viewport>),
    Stage(Weak<Owned>),
}

thread_local! {
    static OWNERS: RefCell<Vec<(TextureId, Owner)>> = const { RefCell::new(Vec::new()) };
}

/// Notes the owner of a texture that is read in this frame.
pub fn note(id: TextureId, owner: Owner) {
    OWNERS.with_borrow_mut(|owners| owners.push((id, owner)));
}

/// Lets go of a frame's owners, once its passes have run.
pub fn forget_owners() {
    // Freeing a texture may run its script.
    while let Some(owner) = OWNERS.with_borrow_mut(Vec::pop) {
        drop(owner);
    }
}

/// An input, and the owners of its stamp and its gradient.
pub struct Held(BrushInput, [Option<(TextureId, Owner)>; 2]);

impl Held {
    /// `input` is of this frame.
    pub fn new(input: BrushInput) -> Self {
        let gradient = input.paint.and_then(|paint| paint.gradient).map(|gradient| gradient.picture);
        let owners = [input.stamp.map(|stamp| stamp.picture), gradient].map(|picture| {
            let id = picture?.texture;
            OWNERS.with_borrow(|owners| owners.iter().rfind(|(known, _)| *known == id).cloned())
        });
        Self(input, owners)
    }

    /// The input for this frame, unless a viewport that it reads is gone.
    pub fn release(self) -> Option<BrushInput> {
        for (id, owner) in self.1.into_iter().flatten() {
            let exists = match &owner {
                Owner::Texture(texture) => texture.get_rid().to_u64() == id.0,
                Owner::Viewport(viewport) => viewport.is_instance_valid(),
                Owner::Stage(stage) => stage.strong_count() > 0,
            };
            exists.then(|| note(id, owner))?;
        }
        Some(self.0)
    }
}
