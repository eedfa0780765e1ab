//! Lines in the world, for the bounds that a game can show.

use godot::classes::ImmediateMesh;
use godot::classes::mesh::PrimitiveType;
use godot::prelude::*;

use crate::base::instance::{Instance, Placement};
use crate::base::owned::Owned;

const SHADER: &str = "shader_type spatial;
render_mode unshaded, fog_disabled;
void fragment() { ALBEDO = COLOR.rgb; }";

/// Lines of one colour. Dropping it removes them.
pub struct Wire {
    instance: Instance,
    _material: Owned,
    mesh: Gd<ImmediateMesh>,
}

impl Wire {
    /// `lines` must not be empty.
    pub fn new(lines: impl IntoIterator<Item = [Vector3; 2]>, color: Color) -> Self {
        let mut mesh = ImmediateMesh::new_gd();
        mesh.surface_begin(PrimitiveType::LINES);
        mesh.surface_set_color(color.srgb_to_linear());
        lines.into_iter().flatten().for_each(|end| mesh.surface_add_vertex(end));
        mesh.surface_end();
        let (mut instance, material) = (Instance::new(mesh.get_rid()), Owned::material(SHADER));
        instance.dress(material.0, false, 1);
        Self { instance, _material: material, mesh }
    }

    pub fn show(&mut self, scenario: Rid, transform: Transform3D) {
        let bounds = self.mesh.get_aabb().grow(0.01);
        self.instance.show(Placement { scenario, transform, bounds, sorting_offset: 0.0 });
    }
}
