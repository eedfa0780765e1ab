//! Many small quads in one draw call, which a vertex shader places by their numbers.

use godot::classes::RenderingServer;
use godot::classes::mesh::ArrayType;
use godot::classes::rendering_server::{MultimeshTransformFormat, PrimitiveType};
use godot::meta::PackedElement;
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::base::owned::Owned;

/// The quads of one instance, as in the shaders. A GPU is slow at instances of a single quad.
const BATCH: i32 = 64;

/// A vertex's x is its quad's number within its instance, and its UV the corner.
pub struct Quads {
    batches: Owned,
    _mesh: Owned,
}

fn batches_for(count: f64) -> i32 {
    (count / f64::from(BATCH)).ceil() as i32
}

impl Quads {
    /// At `most` so many, with 2D or 3D vertices.
    pub fn new<V: PackedElement + Copy>(most: f64, vertex: fn(f32) -> V) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vector2::from_tuple);
        let numbers: PackedArray<V> = (0..BATCH).flat_map(|quad| [vertex(quad as f32); 4]).collect();
        let uvs: PackedVector2Array = (0..BATCH).flat_map(|_| corners).collect();
        let indices: PackedInt32Array =
            (0..BATCH).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| 4 * quad + at)).collect();
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &numbers.to_variant());
        arrays.set(ArrayType::TEX_UV.to_index(), &uvs.to_variant());
        arrays.set(ArrayType::INDEX.to_index(), &indices.to_variant());

        let mut server = RenderingServer::singleton();
        let (mesh, batches) = (Owned(server.mesh_create()), Owned(server.multimesh_create()));
        server.mesh_add_surface_from_arrays(mesh.0, PrimitiveType::TRIANGLES, &arrays);
        server.multimesh_allocate_data(batches.0, batches_for(most), MultimeshTransformFormat::TRANSFORM_2D);
        server.multimesh_set_mesh(batches.0, mesh.0);
        let identities = (0..batches_for(most)).flat_map(|_| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
        server.multimesh_set_buffer(batches.0, &identities.collect());
        Self { batches, _mesh: mesh }
    }

    pub fn multimesh(&self) -> Rid {
        self.batches.0
    }

    /// Has at least the first `count` drawn.
    pub fn show(&self, count: f64) {
        RenderingServer::singleton().multimesh_set_visible_instances(self.batches.0, batches_for(count));
    }
}
