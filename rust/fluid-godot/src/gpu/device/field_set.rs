//! One simulation's objects on the RenderingDevice.

use std::rc::Rc;

use fluid_core::{Layout, Resource, Texture};
use fluid_shaders::{Binding, Kernel};
use godot::classes::RenderingDevice;
use godot::prelude::*;

use crate::gpu::objects::{Owned, Pipeline, UniformSet};

/// One simulation's textures and buffers, bound in advance for every kernel.
pub struct FieldSet {
    /// For each kernel, on even and on odd steps.
    sets: Vec<Rc<[UniformSet; 2]>>,
    textures: [Owned; Texture::ALL.len()],
    grid: Owned,
    pub report: Owned,
}

impl FieldSet {
    /// `None` if the GPU is out of memory, which Godot has then reported.
    pub fn new(device: &Gd<RenderingDevice>, layout: Layout, pipelines: &[Pipeline]) -> Option<Self> {
        let mut fields = Self {
            sets: Vec::new(),
            textures: Texture::ALL.map(|texture| Owned::texture(device, layout.size_of(texture))),
            grid: Owned::buffer(device, layout.grid_bytes()),
            report: Owned::buffer(device, Resource::REPORT_BYTES),
        };
        fields
            .textures
            .iter()
            .chain([&fields.grid, &fields.report])
            .all(|owned| owned.rid.is_valid())
            .then_some(())?;
        // These can be shown before the first frame has run.
        for shown in [Texture::Ink, Texture::Velocity] {
            device.clone().texture_clear(fields.texture(shown), Color::TRANSPARENT_BLACK, 0, 1, 0, 1);
        }
        for (index, pipeline) in pipelines.iter().enumerate() {
            // Builds of one kernel bind the same things, and a uniform set is slow to make.
            let twin = pipelines[..index]
                .iter()
                .position(|other| other.program.group(1).eq(pipeline.program.group(1)));
            let bind = |odd| pipeline.uniform_set(1, |binding| fields.resolve(binding, odd));
            let sets =
                twin.map_or_else(|| Rc::new([false, true].map(bind)), |twin| fields.sets[twin].clone());
            fields.sets.push(sets);
        }
        Some(fields)
    }

    pub fn texture(&self, texture: Texture) -> Rid {
        self.textures[texture as usize].rid
    }

    pub fn set(&self, kernel: Kernel, odd: bool) -> Rid {
        self.sets[kernel as usize][usize::from(odd)].rid()
    }

    pub fn resolve(&self, binding: &Binding, odd: bool) -> Rid {
        match Resource::of(binding, odd) {
            Resource::Texture(texture) => self.texture(texture),
            Resource::Grid => self.grid.rid,
            Resource::Report => self.report.rid,
            other => unreachable!("{other:?} is not one of the fields"),
        }
    }
}
