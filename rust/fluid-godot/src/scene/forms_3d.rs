//! The shapes of one 3D obstacle, force or sensor, from its children or its source, and how they have moved.

use fluid_sim::space::Shape;
use glam::{Mat4, UVec2, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, CollisionShape3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CylinderShape3D, HeightMapShape3D, Mesh, MeshInstance3D, RigidBody3D,
    SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;

use crate::base::convert::{mat4, vec3};
use crate::base::diagnostics::{Diagnostics, find_node, missing_node};
use crate::base::watch::Derived;
use crate::scene::forms::Role;

/// Godot stores a scale of 0 as 0.00001. Such a node is gone, not a thin wall to be thickened.
const LEAST_SCALE: f32 = 1e-4;

/// A shape in the world.
#[derive(Clone)]
pub struct Piece {
    /// The node that has it.
    pub holder: InstanceId,
    pub shape: Shape,
    pub now: Mat4,
    /// Where it was in the last frame, unless it has just appeared.
    pub before: Option<Mat4>,
    /// The rigid body that carries it.
    pub body: Option<InstanceId>,
}

/// What is kept of a node that has a shape.
struct Holder {
    id: InstanceId,
    shape: Derived<(), Option<Shape>>,
    body: Option<InstanceId>,
    /// Where it was in a frame, and in the one before.
    seen: [Option<(u64, Mat4)>; 2],
}

#[derive(Default)]
pub struct Forms(Vec<Holder>);

fn points(array: &PackedVector3Array) -> Vec<Vec3> {
    array.as_slice().iter().copied().map(vec3).collect()
}

pub fn shape_of(resource: Gd<Resource>) -> Option<Shape> {
    match_class! { resource,
        it @ BoxShape3D => Some(Shape::cuboid(vec3(it.get_size()))),
        it @ SphereShape3D => Some(Shape::capsule(it.get_radius(), 0.0)),
        it @ CapsuleShape3D => Some(Shape::capsule(it.get_radius(), it.get_height())),
        it @ CylinderShape3D => Some(Shape::cylinder(it.get_radius(), it.get_height())),
        it @ WorldBoundaryShape3D => Shape::half_space(vec3(it.get_plane().normal), it.get_plane().d),
        it @ ConvexPolygonShape3D => Shape::convex(&points(&it.get_points())),
        it @ ConcavePolygonShape3D => Shape::triangles(&points(&it.get_faces())),
        it @ HeightMapShape3D => {
            Shape::heights(UVec2::new(it.get_map_width() as u32, it.get_map_depth() as u32), it.get_map_data().as_slice())
        },
        it @ Mesh => Shape::triangles(&points(&it.get_faces())),
        _ => None,
    }
}

/// A node that holds a shape or a mesh, with that.
type Held = (Gd<Node3D>, Option<Gd<Resource>>);

/// The nodes that give `node` its shapes, or what to say after "source_path".
fn holders(node: &Gd<Node3D>, source_path: &NodePath) -> Result<Vec<Held>, String> {
    let is_own = source_path.is_empty();
    let source = if is_own { Some(node.clone()) } else { find_node(node, source_path) };
    let source = source.ok_or_else(|| missing_node::<Node3D>(source_path))?;
    if let Ok(mesh) = source.clone().try_cast::<MeshInstance3D>() {
        return Ok(vec![(source, mesh.get_mesh().map(Gd::upcast))]);
    }
    if !is_own && source.clone().try_cast::<CollisionObject3D>().is_err() {
        return Err("gives no form. Point it at a physics body, an Area3D or a MeshInstance3D.".into());
    }
    let shapes: Vec<_> =
        source.get_children().iter_shared().flat_map(Gd::try_cast::<CollisionShape3D>).collect();
    match (shapes.is_empty(), is_own) {
        (true, true) => {
            Err("is empty, and the node has no CollisionShape3D child. Set it, or add one.".into())
        }
        (true, false) => Err("leads to a node without a CollisionShape3D child. Add one.".into()),
        _ => Ok(shapes
            .iter()
            .filter(|it| !it.is_disabled())
            .map(|it| (it.clone().upcast(), it.get_shape().map(Gd::upcast)))
            .collect()),
    }
}

/// The shape, or what to say after "The shape".
fn usable(holder: &Node3D, shape: Option<Shape>, role: Role) -> Result<Shape, String> {
    let name = || holder.get_name();
    let shape = shape.ok_or_else(|| {
        format!("of \"{}\" is missing, flat or a ray. Give it one that has a volume.", name())
    })?;
    let is_fit = role == Role::Obstacle || shape.is_closed();
    is_fit
        .then_some(shape)
        .ok_or_else(|| format!("of \"{}\" has no inside. Give it a primitive or convex shape.", name()))
}

impl Forms {
    /// Those of `node`, which is in the tree, in `frame`.
    pub fn survey(
        &mut self,
        (node, diagnostics): (&Gd<Node3D>, &Diagnostics),
        (source_path, role): (&NodePath, Role),
        frame: u64,
    ) -> Vec<Piece> {
        let found = holders(node, source_path)
            .map_err(|message| diagnostics.report(node, "source_path", "no shape", message));
        let (mut known, mut pieces) = (std::mem::take(&mut self.0), Vec::new());
        for (mut holder, resource) in found.unwrap_or_default().into_iter().filter(|it| it.0.is_inside_tree())
        {
            let id = holder.instance_id();
            let mut kept = known.extract_if(.., |it| it.id == id).next().unwrap_or_else(|| {
                let body = super::carrier::<RigidBody3D>(holder.clone().upcast());
                Holder { id, shape: Derived::default(), body, seen: [None; 2] }
            });
            let shape = resource.and_then(|it| kept.shape.get(&it, (), || shape_of(it.clone())));
            let now = mat4(holder.get_global_transform_interpolated());
            kept.seen = [Some((frame, now)), kept.seen[0].filter(|it| it.0 != frame).or(kept.seen[1])];
            // A character that turns around has not swept its shapes across to the other side.
            let before =
                kept.seen[1].filter(|it| it.0 + 1 == frame && it.1.determinant() * now.determinant() > 0.0);
            match usable(&holder, shape, role) {
                Err(message) => diagnostics.report(node, "a shape", "unusable", message),
                Ok(_) if !now.is_finite() => {
                    let message =
                        "is not finite, or its shape's is not. Check what sets the position and scale.";
                    diagnostics.report(node, "transform", "not finite", message);
                }
                Ok(_)
                    if [now.x_axis, now.y_axis, now.z_axis]
                        .iter()
                        .any(|axis| axis.length() < LEAST_SCALE) => {}
                Ok(shape) => pieces.push(Piece {
                    holder: id,
                    shape,
                    now,
                    before: before.map(|it| it.1),
                    body: kept.body,
                }),
            }
            self.0.push(kept);
        }
        pieces
    }
}

pub fn warnings(node: &Gd<Node3D>, source_path: &NodePath, role: Role) -> Vec<String> {
    let fault = |(holder, resource): Held| match resource {
        // Reading a whole level would stall the editor.
        Some(it) if role == Role::Obstacle && !it.is_class("SeparationRayShape3D") => None,
        other => usable(&holder, other.and_then(shape_of), role)
            .err()
            .map(|message| format!("The shape {message}")),
    };
    match holders(node, source_path) {
        Ok(found) => found.into_iter().filter_map(fault).collect(),
        Err(message) => vec![format!("source_path {message}")],
    }
}

/// Adds a child with a cube, as one step of the editor's history.
pub fn add_shape(node: Gd<Node>) {
    let mut child = CollisionShape3D::new_alloc();
    child.set_shape(&BoxShape3D::new_gd());
    crate::base::undo::add_children_undoably(&node, vec![child.upcast()], "Add Collision Shape");
}
