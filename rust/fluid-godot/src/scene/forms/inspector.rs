//! What the editor shows and says of an obstacle's or a sensor's forms.

use fluid_sim::ink::Area;
use glam::{Affine2, Vec2};
use godot::classes::{CollisionShape2D, RectangleShape2D, Sprite2D};
use godot::prelude::*;

use super::shapes::Children;
use super::{FormSource, Role};
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::{find_node, missing_node};
use crate::base::gizmo_lines::{GizmoLines, Pen};

const NEW_SIZE: Vector2 = Vector2::new(64.0, 64.0);

/// Adds a child with a square, as one step of the editor's history.
pub fn add_shape(node: Gd<Node>) {
    let mut square = RectangleShape2D::new_gd();
    square.set_size(NEW_SIZE);
    let mut child = CollisionShape2D::new_alloc();
    child.set_shape(&square);
    crate::base::undo::add_children_undoably(&node, vec![child.upcast()], "Add Collision Shape");
}

pub fn warnings(node: &Gd<Node2D>, source_path: &NodePath, role: Role) -> Vec<String> {
    let of_path = |message: &str| format!("source_path {message}");
    let own = Children::of(node.clone());
    let is_own = source_path.is_empty();
    let ignored =
        "The shapes under this node are ignored while source_path is set. Remove them, or clear it.";
    let mut warnings = Vec::from_iter((!is_own && !own.is_empty()).then(|| ignored.to_string()));
    let source = match find_node(node, source_path) {
        _ if is_own => Ok(FormSource::Children(own)),
        Some(found) => FormSource::of(found, role),
        None => Err(missing_node::<Node2D>(source_path)),
    };
    warnings.extend(source.as_ref().ok().and_then(|source| source.lack(is_own)).map(of_path));
    match source {
        Err(message) => warnings.push(of_path(&message)),
        Ok(FormSource::Children(mut children)) => {
            warnings.extend(children.faults(role).iter().map(|fault| format!("The shape {fault}")));
        }
        Ok(FormSource::Tiles(tiles, _)) => {
            warnings.extend(tiles.borrow_mut().begin_frame(0).err().map(of_path))
        }
        Ok(FormSource::Sprite(sprite, _)) if sprite.get_texture().is_none() => {
            warnings.push(of_path("leads to a Sprite2D without a texture. Give it one."));
        }
        Ok(FormSource::Animated(sprite, _)) if sprite.get_sprite_frames().is_none() => {
            warnings.push(of_path(super::sprite::NO_FRAMES));
        }
        Ok(_) => {}
    }
    warnings
}

/// Shapes draw themselves. This points at a source, and frames a sprite's picture.
pub fn gizmo(node: &Gd<Node2D>, source_path: &NodePath) -> GizmoLines {
    let mut lines = GizmoLines::default();
    if let Some(source) = find_node::<Node2D>(node, source_path).filter(|_| node.is_inside_tree()) {
        let ends = [node.get_global_position(), source.get_global_position()].map(vec2);
        if ends[0] != ends[1] {
            lines.line(Pen::Arrow, Affine2::IDENTITY, ends);
        }
        if let Ok(sprite) = source.try_cast::<Sprite2D>() {
            let rect = sprite.get_rect();
            let area = Area { origin: vec2(rect.position), size: vec2(rect.size).max(Vec2::ZERO) };
            lines.area(Pen::Faint, affine(sprite.get_global_transform()), area, 0.0);
        }
    }
    lines
}
