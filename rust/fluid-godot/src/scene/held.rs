//! Brush input that waits for a later frame. It names textures by their RIDs, which may be freed meanwhile.

use std::rc::Weak;

use fluid_sim::ink::{BrushInput, TextureId};
use godot::classes::{Texture2D, Viewport};
use godot::prelude::*;

use super::scene;
use crate::base::owned::Owned;

/// A texture's RID lasts as long as its owner.
#[derive(Clone)]
pub enum Owner {
    /// The input keeps it alive.
    Texture(Gd<Texture2D>),
    Viewport(Gd<Viewport>),
    Offscreen(Weak<Owned>),
}

/// Notes the owner of a texture that is read in this frame.
pub fn note(id: TextureId, owner: Owner) {
    scene().owners.borrow_mut().push((id, owner));
}

/// An input, and the owners of its stamp and its gradient.
pub struct Held(BrushInput, [Option<(TextureId, Owner)>; 2]);

impl Held {
    /// `input` is of this frame.
    pub fn new(input: BrushInput) -> Self {
        let gradient = input.paint.and_then(|paint| paint.gradient).map(|gradient| gradient.picture);
        let owners = [input.stamp.map(|stamp| stamp.picture), gradient].map(|picture| {
            let id = picture?.texture;
            scene().owners.borrow().iter().rfind(|(known, _)| *known == id).cloned()
        });
        Self(input, owners)
    }

    /// Moves it in its domain.
    pub fn shift(&mut self, offset: glam::Vec2) {
        self.0.pose.pivot += offset;
    }

    /// The input for this frame, unless a viewport that it reads is gone.
    pub fn release(self) -> Option<BrushInput> {
        for (id, owner) in self.1.into_iter().flatten() {
            let exists = match &owner {
                Owner::Texture(texture) => texture.get_rid().to_u64() == id.0,
                Owner::Viewport(viewport) => viewport.is_instance_valid(),
                Owner::Offscreen(offscreen) => offscreen.strong_count() > 0,
            };
            exists.then(|| note(id, owner))?;
        }
        Some(self.0)
    }
}
