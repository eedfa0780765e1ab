//! The forms of one obstacle or sensor, from its children or its source, and how they have moved.

mod inspector;
mod shapes;
mod sprite;
mod tiles;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fluid_sim::ink::{Area, Outline};
use glam::Affine2;
use godot::classes::{AnimatedSprite2D, CanvasItem, CollisionObject2D, RigidBody2D, Sprite2D, TileMapLayer};
use godot::prelude::*;

pub use self::inspector::{add_shape, gizmo, warnings};
use self::shapes::Children;
use self::tiles::Tiles;
use crate::base::convert::affine;
use crate::base::diagnostics::Diagnostics;
use crate::scene::drawn::{self, Arrival, Placement};

/// Godot stores a scale of 0 as 0.00001. Such a node is gone, not a thin wall to be thickened.
const LEAST_SCALE: f32 = 1e-4;

/// What the forms are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Obstacle,
    /// Takes a mean over them, so they must have an end.
    Sensor,
}

/// What a node has to offer, in its own space.
#[derive(Clone)]
pub enum Figure {
    Outline(Outline),
    /// All that lies below the x axis of this space.
    HalfPlane(Affine2),
    Tiles(Rc<RefCell<Tiles>>),
}

/// The way from a node's space to its canvas, in this frame and in the last.
#[derive(Clone, Copy)]
pub struct Motion {
    pub now: Affine2,
    /// `None` if it has just appeared or jumped.
    pub before: Option<Affine2>,
}

/// Where a node was last seen.
#[derive(Default)]
pub struct Track {
    last: Option<(u64, Placement)>,
    /// The same in an earlier frame, as one frame may look more than once.
    earlier: Option<(u64, Placement)>,
    arrival: Arrival,
}

pub struct Piece {
    pub figure: Figure,
    pub motion: Motion,
    /// In global pixels, if it has an end.
    pub bounds: Option<Area>,
}

/// One obstacle or sensor.
pub struct Entry {
    pub id: InstanceId,
    pub canvas: Rid,
    /// The parallax node that carries its forms.
    pub parallax: Option<InstanceId>,
    /// An obstacle's layers, or a sensor's mask.
    pub layers: i64,
    /// The rigid body that carries its forms.
    pub body: Option<InstanceId>,
    pub pieces: Range<usize>,
}

/// All the obstacles or all the sensors, in one frame.
#[derive(Default)]
pub struct Survey {
    pub entries: Vec<Entry>,
    pub pieces: Vec<Piece>,
}

/// A node that forms come from, and what is kept of it between frames.
pub enum FormSource {
    Children(Children),
    Sprite(Gd<Sprite2D>, Track),
    Animated(Gd<AnimatedSprite2D>, Track),
    Tiles(Rc<RefCell<Tiles>>, Track),
}

/// What an obstacle or sensor keeps of its forms.
#[derive(Default)]
pub struct Forms {
    source: Option<(InstanceId, FormSource)>,
    body: Option<InstanceId>,
    parallax: Option<InstanceId>,
}

/// One node's turn in a survey.
pub struct Visit<'a> {
    pub node: &'a Gd<Node2D>,
    pub diagnostics: &'a Diagnostics,
    pub role: Role,
    pub frame: u64,
    pub pieces: &'a mut Vec<Piece>,
}

impl Survey {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.pieces.clear();
    }
}

impl Track {
    /// `size` is that of the item's form, in its own pixels.
    fn follow_item(&mut self, frame: u64, item: &Gd<CanvasItem>, size: f32) -> Motion {
        let mut placed = drawn::placement(item);
        let arrived = || affine(item.get_global_transform());
        let (drawn, reach) =
            (placed.transform.translation, size * placed.transform.matrix2.determinant().abs().sqrt());
        if self.arrival.has_jumped(|| arrived().translation.distance(drawn) > reach) {
            placed.transform = arrived();
        }
        if self.arrival.is_recent() {
            // What is left of its way here pushes nothing.
            (self.last, self.earlier) = (None, None);
            return Motion { now: placed.transform, before: None };
        }
        self.follow(frame, placed)
    }

    pub fn follow(&mut self, frame: u64, placed: Placement) -> Motion {
        let now = placed.transform;
        let moved = |(seen, last): &(u64, Placement)| {
            // A character that turns around has not swept its shapes across to the other side.
            let flipped = last.transform.matrix2.determinant() * now.matrix2.determinant() <= 0.0;
            seen + 1 == frame && last.resets == placed.resets && !flipped
        };
        self.earlier = self.last.replace((frame, placed)).filter(|(seen, _)| *seen != frame).or(self.earlier);
        let before = self.earlier.filter(moved).map(|(_, last)| last.transform);
        Motion { now, before }
    }
}

impl Visit<'_> {
    /// Adds `figure`, which is in the space of `item`.
    pub fn add(&mut self, figure: Figure, item: &Gd<CanvasItem>, track: &mut Track) {
        let size = match &figure {
            Figure::Outline(outline) => outline.bounds().size.max_element(),
            _ => f32::INFINITY,
        };
        let motion = track.follow_item(self.frame, item, size);
        if !motion.now.is_finite() {
            let message =
                "is not finite, or its shape's or source's is not. Check what sets the position and scale.";
            return self.diagnostics.report(self.node, "transform", "not finite", message);
        }
        let bounds = match &figure {
            Figure::Outline(outline) => Some(outline.bounds().bounds(motion.now)),
            _ => None,
        };
        let Affine2 { matrix2: basis, .. } = motion.now;
        if basis.determinant() != 0.0 && basis.x_axis.length().min(basis.y_axis.length()) > LEAST_SCALE {
            self.pieces.push(Piece { figure, motion, bounds });
        }
    }
}

impl FormSource {
    /// What `source_path` leads to, or what to say after that property's name.
    pub fn of(node: Gd<Node2D>, role: Role) -> Result<Self, String> {
        match_class! { node.clone(),
            body @ CollisionObject2D => Ok(Self::Children(Children::of(body.upcast()))),
            sprite @ Sprite2D => Ok(Self::Sprite(sprite, Track::default())),
            sprite @ AnimatedSprite2D => Ok(Self::Animated(sprite, Track::default())),
            _ => match (node.try_cast::<TileMapLayer>(), role) {
                (Ok(layer), Role::Obstacle) => Ok(Self::Tiles(Rc::new(Tiles::new(layer).into()), Track::default())),
                (_, Role::Obstacle) => Err("gives no form. Point it at a physics body, an Area2D, a TileMapLayer or a sprite.".into()),
                (_, Role::Sensor) => Err("gives no form. Point it at a physics body, an Area2D or a sprite.".into()),
            },
        }
    }

    pub fn visit(&mut self, visit: &mut Visit) {
        match self {
            Self::Children(children) => children.visit(visit),
            Self::Sprite(node, track) => {
                if let Some(outline) = sprite::of_sprite(node, visit) {
                    visit.add(Figure::Outline(outline), &node.clone().upcast(), track);
                }
            }
            Self::Animated(node, track) => {
                if let Some(outline) = sprite::of_animation(node, visit) {
                    visit.add(Figure::Outline(outline), &node.clone().upcast(), track);
                }
            }
            Self::Tiles(tiles, track) => {
                let begun = tiles.borrow_mut().begin_frame(visit.frame);
                match begun {
                    Ok(Some(layer)) => visit.add(Figure::Tiles(tiles.clone()), &layer.upcast(), track),
                    Ok(None) => {}
                    Err(message) => {
                        visit.diagnostics.report(visit.node, "source_path", "no collision", message)
                    }
                }
            }
        }
    }

    /// What to say of `source_path` if there are no shapes. They are the node's own while the path is empty.
    pub fn lack(&self, is_own: bool) -> Option<&'static str> {
        match self {
            Self::Children(children) if children.is_empty() && is_own => Some(shapes::NO_OWN),
            Self::Children(children) if children.is_empty() => Some(shapes::NO_OTHERS),
            _ => None,
        }
    }
}

impl Forms {
    /// Has the next frame read everything anew, as if the node had just appeared.
    pub fn forget(&mut self) {
        self.source = None;
    }

    /// Adds the forms of `node`, which is in the tree, to the survey of `frame`.
    pub fn survey(
        &mut self,
        (node, diagnostics): (&Gd<Node2D>, &Diagnostics),
        (source_path, role, layers): (&NodePath, Role, i64),
        frame: u64,
        survey: &mut Survey,
    ) -> Option<()> {
        let is_own = source_path.is_empty();
        let found = if is_own { node.clone() } else { diagnostics.find(node, "source_path", source_path)? };
        self.source.take_if(|(known, _)| *known != found.instance_id());
        if self.source.is_none() {
            let source = if is_own {
                FormSource::Children(Children::of(found.clone()))
            } else {
                FormSource::of(found.clone(), role)
                    .map_err(|message| diagnostics.report(node, "source_path", "unusable", message))
                    .ok()?
            };
            self.source = Some((found.instance_id(), source));
            self.body = super::carrier::<RigidBody2D>(found.clone().upcast());
            self.parallax =
                drawn::parallax_placement(&found.clone().upcast()).map(|(it, _)| it.instance_id());
        }
        let (_, source) = self.source.as_mut()?;
        let first = survey.pieces.len();
        source.visit(&mut Visit { node, diagnostics, role, frame, pieces: &mut survey.pieces });
        if let Some(message) = source.lack(is_own) {
            diagnostics.report(node, "source_path", "no shape", message);
        }
        let pieces = first..survey.pieces.len();
        survey.entries.push(Entry {
            id: node.instance_id(),
            canvas: found.get_canvas(),
            parallax: self.parallax,
            body: self.body,
            layers,
            pieces,
        });
        Some(())
    }
}
