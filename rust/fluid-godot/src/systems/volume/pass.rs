//! Marches a world's volumes for one viewport, on the render thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fluid_sim::volume::{Drawable, Maps, Shot};
use glam::UVec2;
use godot::classes::RenderingServer;
use godot::prelude::*;

use crate::runtime::View;

/// One volume in one frame.
pub struct Drawn {
    pub drawable: Drawable,
    pub slot: u32,
    /// Whether a view has lit it.
    pub is_lit: AtomicBool,
    /// The viewport that holds its sky, and a flag that is raised when that is read.
    pub mirror: Option<(Rid, Arc<AtomicBool>)>,
}

/// What one viewport draws.
pub struct Pass {
    pub volumes: Vec<Arc<Drawn>>,
    pub maps: Maps,
    pub has_alpha: bool,
}

impl Drawn {
    fn panorama(&self) -> Option<u64> {
        let (mirror, used) = self.mirror.as_ref()?;
        used.store(true, Relaxed);
        Some(RenderingServer::singleton().viewport_get_texture(*mirror).to_u64())
    }
}

impl Pass {
    pub fn draw(&self, view: &View) {
        let (maps, eyes) = (self.maps, Vec::from_iter(view.eyes().take(2)));
        let mut slots = maps.empty_slots();
        view.run(|recording| {
            recording.timestamp("fluid_fx:smoke_begin");
            for (index, eye) in (0..).zip(&eyes) {
                let camera = view.camera(eye);
                let mut seen: Vec<_> =
                    self.volumes.iter().filter_map(|it| Some((it, it.drawable.patch(&camera)?))).collect();
                if seen.is_empty() || (eye.size * UVec2::new(index + 1, 1)).cmpgt(maps.screen).any() {
                    continue;
                }
                maps.pack(seen.iter_mut().map(|it| &mut it.1), index, eyes.len() as u32);
                seen.iter().for_each(|(it, patch)| slots.set((it.slot, index), patch, view.stamp(eye)));
                let unlit = seen.iter().filter(|(it, _)| !it.is_lit.swap(true, Relaxed));
                Drawable::light(
                    recording,
                    &Vec::from_iter(unlit.map(|(it, _)| (&it.drawable, it.panorama()))),
                );
                let shot = Shot {
                    camera,
                    colors: maps.colors.into(),
                    depths: maps.depths.into(),
                    scene_depths: Some((maps.scene_depths, index * eye.size.x)),
                    has_alpha: self.has_alpha,
                    to_motion: None,
                };
                shot.read_depth(recording, eye.attachments()[1]);
                shot.march(recording, &Vec::from_iter(seen.iter().map(|(it, patch)| (&it.drawable, *patch))));
            }
            slots.upload(recording, &maps);
            recording.timestamp("fluid_fx:smoke_end");
        });
    }
}
