//! Lines in the world: the bounds that a game can show, and the outlines of gizmos.

use godot::classes::ImmediateMesh;
use godot::classes::mesh::PrimitiveType;
use godot::prelude::*;

use super::instance::{Instance, Placement};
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
        let (instance, material) = (Instance::new(mesh.get_rid()), Owned::material(SHADER));
        instance.dress(material.0, false, 1);
        Self { instance, _material: material, mesh }
    }

    pub fn show(&mut self, scenario: Rid, transform: Transform3D) {
        let bounds = self.mesh.get_aabb().grow(0.01);
        self.instance.show(Placement { scenario, transform, bounds, sorting_offset: 0.0 });
    }
}

/// The twelve edges of a box.
pub fn edges(bounds: Aabb) -> impl Iterator<Item = [Vector3; 2]> {
    let corner = move |bits: u8| {
        bounds.position + bounds.size * Vector3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0)))
    };
    (0..8).flat_map(move |from| {
        [1, 2, 4]
            .into_iter()
            .filter(move |bit| from & bit == 0)
            .map(move |bit| [from, from | bit].map(corner))
    })
}

/// The arc of an ellipse around `centre`, from the axis `a` towards `b`, over so many turns.
pub fn arc(centre: Vector3, a: Vector3, b: Vector3, turns: f32) -> impl Iterator<Item = [Vector3; 2]> {
    const PIECES: u8 = 48;
    let point = move |piece: u8| {
        let (sine, cosine) = (std::f32::consts::TAU * turns * f32::from(piece) / f32::from(PIECES)).sin_cos();
        centre + a * cosine + b * sine
    };
    (0..PIECES).map(move |piece| [piece, piece + 1].map(point))
}
