//! The maps that all volumes are marched into, and the instances that draw them among the transparent things.

use fluid_gpu::Id;
use fluid_sim::volume::Maps;
use glam::UVec2;
use godot::classes::{QuadMesh, RenderingServer};
use godot::prelude::*;

use crate::base::instance::{Instance, Placement};
use crate::base::owned::{Code, Owned};
use crate::gpu::{Allocation, TextureView};

pub const SHADER: Code = include_str!("volume.gdshader");

/// Each thing is dropped before what it shows.
pub struct SharedMaps {
    views: [(&'static str, TextureView); 4],
    quad: Gd<QuadMesh>,
    pub maps: Maps,
    _allocation: Allocation,
}

/// One volume's. Each thing is dropped before what it refers to.
pub struct Display {
    instance: Instance,
    material: Owned,
    _quad: Gd<QuadMesh>,
    /// The maps, the slot and the layers that it has been given.
    dressed: Option<(Id, u32, u32)>,
}

impl SharedMaps {
    /// The old ones, unless they are too small for so many volumes on `screen` at `scale`, or far too large.
    pub fn fitted(old: Option<Self>, screen: UVec2, scale: f32, count: u32) -> Self {
        let capacity = count.next_power_of_two().max(8);
        let size = Maps::size_for(screen, (4.0 * scale).ceil() / 4.0, capacity);
        let suits = |it: &Self| {
            let is_enough = screen.cmple(it.maps.screen).all()
                && size.cmple(it.maps.size).all()
                && count <= it.maps.capacity;
            is_enough && it.maps.size.element_product() < 3 * size.element_product()
        };
        old.filter(suits).unwrap_or_else(|| {
            let (maps, _allocation) =
                Allocation::new(|recording| Maps::create(recording, screen, size, capacity));
            let Maps { colors, depths, scene_depths, slots, .. } = maps;
            let named =
                [("colors", colors), ("depths", depths), ("scene_depths", scene_depths), ("slots", slots)];
            let views = named.map(|(name, id)| {
                let mut view = TextureView::new();
                view.show(Some(id));
                (name, view)
            });
            Self { views, quad: QuadMesh::new_gd(), maps, _allocation }
        })
    }
}

impl Display {
    pub fn new(shared: &SharedMaps) -> Self {
        let instance = Instance::new(shared.quad.get_rid());
        Self { instance, material: Owned::material(SHADER), _quad: shared.quad.clone(), dressed: None }
    }

    pub fn show(&mut self, shared: &SharedMaps, (slot, layers): (u32, u32), placement: Placement) {
        let dress = Some((shared.maps.slots, slot, layers));
        if std::mem::replace(&mut self.dressed, dress) != dress {
            let (mut server, material) = (RenderingServer::singleton(), self.material.0);
            shared.views.iter().for_each(|(name, view)| {
                server.material_set_param(material, *name, &view.rid().to_variant())
            });
            server.material_set_param(material, "slot", &slot.to_variant());
            self.instance.dress(material, false, layers);
        }
        self.instance.show(placement);
    }
}
