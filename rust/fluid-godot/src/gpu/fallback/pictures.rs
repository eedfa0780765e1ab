//! Copies users' textures from Godot's GPU context into ours. Godot only reads a texture by waiting for the GPU.

use std::collections::HashMap;

use fluid_gpu::Texture;
use fluid_wgpu::Runner;
use godot::classes::image::Format;
use godot::classes::{GradientTexture1D, GradientTexture2D, Image, RenderingServer, Texture2D};
use godot::prelude::*;

use crate::base::convert::uvec2;
use crate::base::watch::Watch;

/// The classes whose pixels stay until they, or their gradient, emit `changed`.
const STILL: [&str; 9] = [
    "CompressedTexture2D",
    "CurveTexture",
    "CurveXYZTexture",
    "DPITexture",
    "GradientTexture1D",
    "GradientTexture2D",
    "ImageTexture",
    "NoiseTexture2D",
    "PortableCompressedTexture2D",
];

/// The textures of which the runner has a copy that lasts.
#[derive(Default)]
pub struct Stills(HashMap<InstanceId, Still>);

struct Still {
    handle: u64,
    texture: Watch,
    /// A gradient's texture does not pass its changes on.
    gradient: Option<Watch>,
}

impl Stills {
    /// Copies a still texture, unless the copy is current.
    pub fn keep(&mut self, runner: &mut Runner, texture: &Gd<Texture2D>) {
        let is_current = |still: &Still| {
            !(still.texture.take() || still.gradient.as_ref().is_some_and(Watch::take))
                && still.handle == texture.get_rid().to_u64()
        };
        if self.0.get(&texture.instance_id()).is_some_and(is_current)
            || !STILL.iter().any(|class| texture.is_class(*class))
        {
            return;
        }
        // This comes first, as it also applies a change that still waits for the end of the frame.
        let image = texture.get_image();
        let handle = texture.get_rid().to_u64();
        let gradient = match_class! { texture.clone(),
            it @ GradientTexture1D => it.get_gradient(),
            it @ GradientTexture2D => it.get_gradient(),
            _ => None,
        };
        let still = Still {
            handle,
            texture: Watch::new(texture.clone().upcast(), "changed"),
            gradient: gradient.map(|gradient| Watch::new(gradient.upcast(), "changed")),
        };
        self.0.insert(texture.instance_id(), still).inspect(|old| runner.remove_users_texture(old.handle));
        match image {
            Some(image) => upload(runner, handle, &image),
            None => copy_live(runner, handle),
        }
    }

    /// Whether the runner needs no new copy of a texture.
    pub fn holds(&self, handle: u64) -> bool {
        self.0.values().any(|still| still.handle == handle)
    }

    pub fn drop_freed(&mut self, runner: &mut Runner) {
        let freed = self.0.extract_if(|_, still| !still.texture.is_alive());
        freed.for_each(|(_, still)| runner.remove_users_texture(still.handle));
    }
}

/// Copies a texture as it is now.
pub fn copy_live(runner: &mut Runner, handle: u64) {
    RenderingServer::singleton()
        .texture_2d_get(Rid::new(handle))
        .inspect(|image| upload(runner, handle, image));
}

fn upload(runner: &mut Runner, handle: u64, shared: &Gd<Image>) {
    let mut image = Image::new_gd();
    image.copy_from(shared);
    if image.is_empty() || (image.is_compressed() && image.decompress() != godot::global::Error::OK) {
        return;
    }
    let half_floats = (Format::RF.ord()..=Format::RGBE9995.ord()).contains(&image.get_format().ord());
    let (stored, format) = if half_floats {
        (Format::RGBAH, fluid_gpu::Format::Rgba16Float)
    } else {
        (Format::RGBA8, fluid_gpu::Format::Rgba8Unorm)
    };
    image.convert(stored);
    let (texture, levels) =
        (Texture::flat(uvec2(image.get_size()), format), image.get_mipmap_count() as u32 + 1);
    runner.set_users_texture(handle, texture, levels, image.get_data().as_slice());
}
