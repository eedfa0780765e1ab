//! Something drawn in a 3D world without a node, so that the scene has nothing to save.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting as Shadows;
use godot::prelude::*;

use crate::base::owned::Owned;

/// How an instance stands in a frame.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub scenario: Rid,
    pub transform: Transform3D,
    /// In its own space.
    pub bounds: Aabb,
    /// Among translucent things at one place, a greater one is drawn later.
    pub sorting_offset: f32,
}

/// A RenderingServer instance. It only tells the server what has changed.
pub struct Instance {
    instance: Owned,
    /// `None` while it is hidden.
    placed: Option<Placement>,
    dress: Option<(Rid, bool, u32)>,
}

impl Instance {
    pub fn new(base: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, base);
        // Godot 4.4 would blend its transform between physics ticks once more.
        if server.has_method("instance_set_interpolated") {
            server.call("instance_set_interpolated", vslice![instance, false]);
        }
        // An indirect draw has the index count of the full mesh, so no coarser level of it may be chosen.
        server.instance_geometry_set_lod_bias(instance, 1e20);
        Self { instance: Owned(instance), placed: None, dress: None }
    }

    /// Without a `material` the mesh keeps its own.
    pub fn dress(&mut self, material: Rid, casts_shadows: bool, layers: u32) {
        let before = self.dress.replace((material, casts_shadows, layers));
        if before == self.dress {
            return;
        }
        let (mut server, instance) = (RenderingServer::singleton(), self.instance.0);
        server.instance_geometry_set_material_override(instance, material);
        let shadows = if casts_shadows { Shadows::ON } else { Shadows::OFF };
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        // On Forward+, a light that it leaves by its layers alone would keep a pointer to it for ever.
        let left = self.placed.filter(|_| before.is_none_or(|before| before.2 != layers));
        left.inspect(|_| server.instance_set_scenario(instance, Rid::Invalid));
        server.instance_set_layer_mask(instance, layers);
        left.inspect(|placed| server.instance_set_scenario(instance, placed.scenario));
    }

    /// Only Forward+ has this. 1 is invisible.
    pub fn set_transparency(&self, transparency: f32) {
        RenderingServer::singleton().instance_geometry_set_transparency(self.instance.0, transparency);
    }

    pub fn show(&mut self, now: Placement) {
        let (mut server, instance) = (RenderingServer::singleton(), self.instance.0);
        let before = self.placed.replace(now);
        if before.is_none_or(|before| before.bounds != now.bounds) {
            server.instance_set_custom_aabb(instance, now.bounds);
        }
        if before.is_none_or(|before| before.transform != now.transform) {
            server.instance_set_transform(instance, now.transform);
        }
        if before.is_none_or(|before| before.sorting_offset != now.sorting_offset) {
            server.instance_set_pivot_data(instance, now.sorting_offset, false);
        }
        if before.is_none_or(|before| before.scenario != now.scenario) {
            server.instance_set_scenario(instance, now.scenario);
        }
    }

    pub fn hide(&mut self) {
        if self.placed.take().is_some() {
            RenderingServer::singleton().instance_set_scenario(self.instance.0, Rid::Invalid);
        }
    }
}
