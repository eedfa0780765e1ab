//! Users' materials whose uniforms a node keeps current.
//!
//! The values go to the RenderingServer, past the materials' resources, so that nothing is saved with a scene.

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;

/// Dropping it gives the uniforms their defaults back.
#[derive(Default)]
pub struct Fed {
    materials: Vec<Gd<ShaderMaterial>>,
    names: Vec<&'static str>,
}

pub type Uniform = (&'static str, Variant);

/// Sets uniforms of a RenderingServer material.
pub fn set_uniforms(material: Rid, uniforms: &[Uniform]) {
    let mut server = RenderingServer::singleton();
    uniforms.iter().for_each(|(name, value)| server.material_set_param(material, *name, value));
}

impl Fed {
    /// Call it in each frame, as a material that the user changes may lose them.
    pub fn feed(&mut self, materials: impl Iterator<Item = Gd<ShaderMaterial>>, uniforms: &[Uniform]) {
        let now = Self { materials: materials.collect(), names: uniforms.iter().map(|it| it.0).collect() };
        if (&now.materials, &now.names) == (&self.materials, &self.names) {
            self.materials.clear();
        }
        *self = now;
        self.materials.iter().for_each(|material| set_uniforms(material.get_rid(), uniforms));
    }
}

impl Drop for Fed {
    fn drop(&mut self) {
        let defaults = Vec::from_iter(self.names.iter().map(|name| (*name, Variant::nil())));
        self.materials.iter().for_each(|material| set_uniforms(material.get_rid(), &defaults));
    }
}
