//! `FluidTexture`: a simulation's ink or flow as scripts get it.

use fluid_sim::ink::{Fields, Layout, Texture};
use glam::UVec2;
use godot::classes::{ITexture2D, Texture2D};
use godot::prelude::*;

use crate::gpu::TextureView;

/// A live view of a [FluidSimulationController]'s ink or flow.
///
/// Get it from [method FluidSimulationController.get_dye_texture] or
/// [method FluidSimulationController.get_velocity_texture]. It stays valid when the controller is resized,
/// and is transparent while the controller sleeps. [method Texture2D.get_image] gives
/// nothing: use [method FluidSimulationController.get_dye_image].
#[derive(GodotClass)]
#[class(tool, base = Texture2D)]
pub struct FluidTexture {
    view: TextureView,
    size: UVec2,
    base: Base<Texture2D>,
}

impl FluidTexture {
    /// Shows a texture of `fields`, or else nothing at the size that `layout` has. Returns whether its size changed.
    pub fn show(&mut self, fields: Option<Fields>, layout: Option<Layout>, texture: Texture) -> bool {
        self.view.show(fields.map(|fields| fields.texture(texture)));
        let size = fields
            .map(|fields| fields.layout)
            .or(layout)
            .map_or(UVec2::ONE, |layout| layout.size_of(texture));
        std::mem::replace(&mut self.size, size) != size
    }
}

#[godot_api]
impl ITexture2D for FluidTexture {
    fn init(base: Base<Texture2D>) -> Self {
        Self { view: TextureView::new(), size: UVec2::ONE, base }
    }

    fn get_width(&self) -> i32 {
        self.size.x as i32
    }

    fn get_height(&self) -> i32 {
        self.size.y as i32
    }

    fn get_rid(&self) -> Rid {
        self.view.rid()
    }
}
