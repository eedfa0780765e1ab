//! Has the engine light liquids: a material draws their maps over the picture, as the first transparent thing.
//!
//! Godot draws one viewport after another, so they all share one set of maps.

use std::collections::HashMap;

use fluid_sim::liquid_renderer::LitMaps;
use glam::UVec2;
use godot::classes::{QuadMesh, RenderingServer};
use godot::prelude::*;

use crate::base::instance::{Instance, Placement};
use crate::base::owned::Owned;
use crate::gpu::{Allocation, TextureView};

/// Each thing is dropped before what it shows.
pub struct Lit {
    /// By scenario.
    instances: HashMap<Rid, Instance>,
    material: Owned,
    quad: Gd<QuadMesh>,
    _views: [TextureView; 2],
    pub maps: LitMaps,
    _allocation: Allocation,
}

impl Lit {
    /// The old one, unless its maps are too small for `size` or far too large.
    pub fn fitted(old: Option<Self>, size: UVec2) -> Self {
        old.filter(|it| {
            size.cmple(it.maps.size).all() && it.maps.size.element_product() < 3 * size.element_product()
        })
        .unwrap_or_else(|| Self::new(size))
    }

    fn new(size: UVec2) -> Self {
        let (maps, _allocation) = Allocation::new(|recording| LitMaps::create(recording, size));
        let (mut server, material) =
            (RenderingServer::singleton(), Owned::material(include_str!("lit.gdshader")));
        server.material_set_render_priority(material.0, RenderingServer::MATERIAL_RENDER_PRIORITY_MIN);
        let _views = [("colors", maps.colors), ("words", maps.words)].map(|(name, id)| {
            let mut view = TextureView::new();
            view.show(Some(id));
            server.material_set_param(material.0, name, &view.rid().to_variant());
            view
        });
        Self { instances: HashMap::new(), material, quad: QuadMesh::new_gd(), _views, maps, _allocation }
    }

    /// Draws in these scenarios, each with a box and the layers of its liquids, and in no other.
    pub fn show(&mut self, places: &HashMap<Rid, (Aabb, u32)>) {
        self.instances.retain(|scenario, _| places.contains_key(scenario));
        for (&scenario, &(bounds, layers)) in places {
            let instance =
                self.instances.entry(scenario).or_insert_with(|| Instance::new(self.quad.get_rid()));
            instance.dress(self.material.0, false, layers);
            instance.show(Placement {
                scenario,
                transform: Transform3D::IDENTITY,
                bounds,
                sorting_offset: 0.0,
            });
        }
    }
}
