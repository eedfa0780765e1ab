//! `FluidTexture3D`: a volume's fields as scripts get them.

use fluid_gpu::{Dimension, Id};
use fluid_sim::volume::Memory;
use glam::UVec3;
use godot::classes::image::Format;
use godot::classes::{ITexture3D, Image, Texture3D};
use godot::prelude::*;

use crate::gpu::TextureView;

const NAMES: [&str; 3] = ["shown_density", "shown_velocity", "shown_color"];

/// A live view of a [FluidVolume3D]'s smoke, velocity or colour.
///
/// Get it from [method FluidVolume3D.get_density_texture] or its two siblings. It stays valid when the volume is
/// resized, and is transparent while that is empty. [method Texture3D.get_data] gives nothing.
#[derive(GodotClass)]
#[class(tool, base = Texture3D)]
pub struct FluidTexture3D {
    view: TextureView,
    size: UVec3,
    base: Base<Texture3D>,
}

#[godot_api]
impl ITexture3D for FluidTexture3D {
    fn init(base: Base<Texture3D>) -> Self {
        Self { view: TextureView::new_3d(), size: UVec3::ONE, base }
    }

    fn get_format(&self) -> Format {
        Format::RGBAH
    }

    fn get_width(&self) -> i32 {
        self.size.x as i32
    }

    fn get_height(&self) -> i32 {
        self.size.y as i32
    }

    fn get_depth(&self) -> i32 {
        self.size.z as i32
    }

    fn has_mipmaps(&self) -> bool {
        false
    }

    fn get_data(&self) -> Array<Gd<Image>> {
        Array::new()
    }

    fn get_rid(&self) -> Rid {
        self.view.rid()
    }
}

/// Scripts may keep them after the volume is gone, so dropping it empties them.
pub struct Textures {
    all: [Gd<FluidTexture3D>; 3],
    shown: Option<Id>,
}

impl Textures {
    pub fn new() -> Self {
        Self { all: NAMES.map(|_| FluidTexture3D::new_gd()), shown: None }
    }

    pub fn get(&self, index: usize) -> Gd<Texture3D> {
        self.all[index].clone().upcast()
    }

    pub fn show(&mut self, memory: Option<&Memory>) {
        let first = memory.map(|it| it.named(NAMES[0]));
        if std::mem::replace(&mut self.shown, first) == first {
            return;
        }
        for (name, texture) in NAMES.into_iter().zip(&mut self.all) {
            let size = |it: &Memory| {
                if name == NAMES[0] { it.layout.voxels() } else { it.layout.cells().as_uvec3() }
            };
            let mut texture = texture.bind_mut();
            texture.view.show(Some(memory.map_or(Id::transparent_in(Dimension::D3), |it| it.named(name))));
            texture.size = memory.map_or(UVec3::ONE, size);
        }
    }
}

impl Drop for Textures {
    fn drop(&mut self) {
        self.show(None);
    }
}
