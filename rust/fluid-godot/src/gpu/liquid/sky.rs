//! Copies of the scene's skies. Godot shares a sky only as an image, which waits for the GPU, so each is read
//! again only when it has changed.

use std::collections::HashMap;

use godot::classes::RenderingServer;
use godot::classes::image::Format;
use godot::prelude::*;

use super::device;
use crate::convert::uvec2;
use crate::gpu::objects::Owned;

const SIZE: Vector2i = Vector2i::new(256, 128);

#[derive(Default)]
struct Sky {
    panorama: Option<Owned>,
    /// The version in the panorama, and the version that Godot drew last.
    read: Option<u64>,
    drawn: Option<u64>,
    wanted: bool,
}

#[derive(Default)]
pub struct Skies(HashMap<Rid, Sky>);

impl Skies {
    /// Reads those of the wanted skies that have been drawn anew, and forgets all others.
    pub fn update(&mut self, wanted: impl Iterator<Item = (Rid, u64)>) {
        for (rid, _) in wanted {
            let sky = self.0.entry(rid).or_default();
            sky.wanted = true;
            if sky.drawn != sky.read {
                sky.read = sky.drawn;
                sky.panorama = read(rid);
            }
        }
        self.0.retain(|_, sky| std::mem::take(&mut sky.wanted));
    }

    /// Notes that Godot has just drawn this version of a sky, and gives its latest copy.
    pub fn shown(&mut self, sky: Option<(Rid, u64)>) -> Option<Rid> {
        let (rid, version) = sky?;
        let sky = self.0.get_mut(&rid)?;
        sky.drawn = Some(version);
        Some(sky.panorama.as_ref()?.rid)
    }
}

fn read(sky: Rid) -> Option<Owned> {
    let mut image = RenderingServer::singleton().sky_bake_panorama(sky, 1.0, false, SIZE)?;
    image.convert(Format::RGBAH);
    let mut device = device();
    let texture = Owned::texture(&device, uvec2(SIZE));
    device.texture_update(texture.rid, 0, &image.get_data());
    Some(texture)
}
