//! Textures and buffers that are made when a plan first names them, and freed when plans stop naming them.

use std::collections::HashMap;

use fluid_core::liquid::Scratch;
use godot::classes::rendering_device::DataFormat;
use godot::prelude::*;

use super::device;
use crate::gpu::objects::Owned;

/// Each object, and whether it was asked for since the last sweep.
#[derive(Default)]
pub struct Store(HashMap<Scratch, (Owned, bool)>);

impl Store {
    pub fn get(&mut self, scratch: Scratch) -> Rid {
        let make = || match scratch {
            Scratch::Plane(size, _) => Owned::texture_of(&device(), size, DataFormat::R32_SFLOAT),
            Scratch::Color(size, _) => Owned::texture(&device(), size),
            Scratch::Buffer(_, bytes) => Owned::buffer(&device(), bytes),
        };
        let (object, used) = self.0.entry(scratch).or_insert_with(|| (make(), true));
        *used = true;
        object.rid
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, used)| std::mem::take(used));
    }
}
