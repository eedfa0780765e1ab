//! The forms of a node's `CollisionShape2D` and `CollisionPolygon2D` children.

use fluid_sim::ink::{Edges, Form, Outline};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::collision_polygon_2d::BuildMode;
use godot::classes::{
    CapsuleShape2D, CircleShape2D, CollisionPolygon2D, CollisionShape2D, ConcavePolygonShape2D,
    ConvexPolygonShape2D, RectangleShape2D, SegmentShape2D, SeparationRayShape2D, Shape2D,
    WorldBoundaryShape2D,
};
use godot::prelude::*;

use super::{Figure, Role, Track, Visit};
use crate::base::convert::vec2;
use crate::base::properties::FAR;
use crate::base::watch::{Derived, Watch};

pub const NO_OWN: &str =
    "is empty and there is no shape. Add a CollisionShape2D or CollisionPolygon2D child, or set source_path.";
pub const NO_OTHERS: &str =
    "leads to a node without shapes. Give that a CollisionShape2D or CollisionPolygon2D child.";

/// The most edges of one shape. Every flow cell in its box tests them all.
const MAX_EDGES: usize = 4096;
const BROKEN: &str = "has no usable outline. Give it finite sizes, or from 3 to 4096 finite points.";

/// A figure, or what to say after the name of the child that has none.
type Found = Result<Figure, &'static str>;

enum Kind {
    Shape(Gd<CollisionShape2D>, Derived<(), Found>),
    /// A polygon does not announce its changes, so its points are compared.
    Polygon(Gd<CollisionPolygon2D>, Option<(PackedVector2Array, BuildMode, Found)>),
}

struct Child {
    node: Gd<Node2D>,
    kind: Kind,
    track: Track,
}

/// The shapes under one node.
pub struct Children {
    parent: Gd<Node2D>,
    order: Watch,
    list: Vec<Child>,
}

impl Children {
    pub fn of(parent: Gd<Node2D>) -> Self {
        let order = Watch::new(parent.clone().upcast(), "child_order_changed");
        let mut children = Self { parent, order, list: Vec::new() };
        children.list_again();
        children
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    fn list_again(&mut self) {
        let mut old = std::mem::take(&mut self.list);
        for node in self.parent.get_children().iter_shared() {
            let known = old.iter().position(|child| child.node.instance_id_unchecked() == node.instance_id());
            self.list.extend(known.map(|index| old.swap_remove(index)).or_else(|| Child::new(node)));
        }
    }

    pub fn visit(&mut self, visit: &mut Visit) {
        if self.order.take() {
            self.list_again();
        }
        for child in &mut self.list {
            match child.figure(visit.role) {
                Some(Ok(figure)) => visit.add(figure, &child.node.clone().upcast(), &mut child.track),
                Some(Err(fault)) => {
                    visit.diagnostics.report(visit.node, "the shape", fault, child.named(fault))
                }
                None => child.track = Track::default(),
            }
        }
    }

    /// What is wrong with each child, after "the shape".
    pub fn faults(&mut self, role: Role) -> Vec<String> {
        let fault = |child: &mut Child| child.figure(role)?.err().map(|fault| child.named(fault));
        self.list.iter_mut().filter_map(fault).collect()
    }
}

impl Child {
    fn new(node: Gd<Node>) -> Option<Self> {
        let kind = match_class! { node.clone(),
            shape @ CollisionShape2D => Kind::Shape(shape, Derived::default()),
            polygon @ CollisionPolygon2D => Kind::Polygon(polygon, None),
            _ => return None,
        };
        Some(Self { node: node.cast(), kind, track: Track::default() })
    }

    fn named(&self, fault: &str) -> String {
        format!("\"{}\" {fault}", self.node.get_name())
    }

    /// `None` while it is disabled.
    fn figure(&mut self, role: Role) -> Option<Found> {
        let found = match &mut self.kind {
            Kind::Shape(node, _) if node.is_disabled() => return None,
            Kind::Polygon(node, _) if node.is_disabled() => return None,
            Kind::Shape(node, known) => match node.get_shape() {
                Some(shape) => known.get(&shape, (), || of_shape(shape.clone())),
                None => Err("is empty. Give it a Shape2D."),
            },
            Kind::Polygon(node, known) => {
                let (points, mode) = (node.get_polygon(), node.get_build_mode());
                known.take_if(|(old, old_mode, _)| old.as_slice() != points.as_slice() || *old_mode != mode);
                let read = || (points.clone(), mode, of_polygon(&points, mode));
                known.get_or_insert_with(read).2.clone()
            }
        };
        Some(match found {
            Ok(Figure::HalfPlane(_)) if role == Role::Sensor => {
                Err("has no end to take a mean over. Give it a RectangleShape2D.")
            }
            found => found,
        })
    }
}

fn figure(form: Option<Form>) -> Found {
    let outline = Outline { form: form.ok_or(BROKEN)?, transform: Affine2::IDENTITY };
    let size = outline.bounds().size;
    if size.is_finite() && f64::from(size.max_element()) <= FAR {
        Ok(Figure::Outline(outline))
    } else {
        Err(BROKEN)
    }
}

pub fn corners(points: &PackedVector2Array) -> Vec<Vec2> {
    points.as_slice().iter().copied().map(vec2).collect()
}

fn of_polygon(points: &PackedVector2Array, mode: BuildMode) -> Found {
    let (form, least): (fn(_) -> Form, _) =
        if mode == BuildMode::SOLIDS { (Form::Polygon, 3) } else { (Form::Lines, 2) };
    figure(Edges::around(&corners(points)).filter(|_| (least..=MAX_EDGES).contains(&points.len())).map(form))
}

fn of_shape(shape: Gd<Shape2D>) -> Found {
    let lines = |ends: &[Vec2]| {
        let edges = Edges::new(ends.chunks_exact(2).map(|pair| (pair[0], pair[1])));
        figure(edges.filter(|_| ends.len() <= 2 * MAX_EDGES).map(Form::Lines))
    };
    match_class! { shape,
        it @ CircleShape2D => figure(Some(Form::Capsule(it.get_radius(), 2.0 * it.get_radius()))),
        it @ CapsuleShape2D => figure(Some(Form::Capsule(it.get_radius(), it.get_height()))),
        it @ RectangleShape2D => figure(Some(Form::Rectangle(vec2(it.get_size())))),
        it @ ConvexPolygonShape2D => of_polygon(&it.get_points(), BuildMode::SOLIDS),
        it @ ConcavePolygonShape2D => lines(&corners(&it.get_segments())),
        it @ SegmentShape2D => lines(&[vec2(it.get_a()), vec2(it.get_b())]),
        it @ SeparationRayShape2D => lines(&[Vec2::ZERO, it.get_length() * Vec2::Y]),
        it @ WorldBoundaryShape2D => {
            let out = vec2(it.get_normal()).try_normalize().filter(|_| it.get_distance().is_finite());
            let out = out.ok_or("has no side. Give it a finite distance and a normal that is not zero.")?;
            let basis = Mat2::from_cols(out.perp(), -out);
            Ok(Figure::HalfPlane(Affine2::from_mat2_translation(basis, out * it.get_distance())))
        },
        _ => Err(BROKEN),
    }
}
