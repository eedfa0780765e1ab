//! A gizmo as plain lines, which can be compared from frame to frame and drawn at any zoom.

use std::f32::consts::TAU;

use fluid_sim::ink::Area;
use glam::{Affine2, Vec2};
use godot::classes::Control;
use godot::prelude::*;

use crate::base::convert::vector2;

/// The sides of a polygon that passes for a circle.
const CIRCLE_SIDES: f32 = 64.0;
// Sizes on screen, in pixels at an editor scale of 1.
const LINE_WIDTH: f32 = 1.5;
const HEAD_LENGTH: f32 = 8.0;
/// The angle between an arrow's shaft and each side of its head.
const HEAD_ANGLE: f32 = 0.5;

/// How a line is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    Solid,
    /// For what is secondary or only an example.
    Faint,
    /// With a head at its end.
    Arrow,
}

/// Lines in global pixels.
#[derive(Default, PartialEq)]
pub struct GizmoLines(Vec<(Pen, Vec<Vec2>)>);

impl GizmoLines {
    /// A line through `points`, which are in the space that `space` takes to global pixels.
    pub fn line(&mut self, pen: Pen, space: Affine2, points: impl IntoIterator<Item = Vec2>) {
        let points: Vec<_> = points.into_iter().map(|point| space.transform_point2(point)).collect();
        if points.len() > 1 && points.iter().all(|point| point.is_finite()) {
            self.0.push((pen, points));
        }
    }

    /// A part of the unit circle, from the angle `start` over `sweep`, clockwise.
    pub fn arc(&mut self, pen: Pen, space: Affine2, start: f32, sweep: f32) {
        let steps = (sweep.abs() / TAU * CIRCLE_SIDES).ceil().max(1.0);
        self.line(
            pen,
            space,
            (0..=steps as u32).map(|step| Vec2::from_angle(start + sweep * step as f32 / steps)),
        );
    }

    /// The square from -1 to 1.
    pub fn square(&mut self, pen: Pen, space: Affine2) {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        self.line(pen, space, corners.map(Vec2::from));
    }

    /// The outline of an area, `inset` pixels inside it.
    pub fn area(&mut self, pen: Pen, space: Affine2, area: Area, inset: f32) {
        let half = (0.5 * area.size - inset).max(Vec2::ZERO);
        let middle = area.origin + 0.5 * area.size;
        self.square(pen, space * Affine2::from_scale_angle_translation(half, 0.0, middle));
    }

    pub fn draw(&self, overlay: &mut Gd<Control>, to_screen: Affine2, color: Color, scale: f32) {
        for (pen, points) in &self.0 {
            let points: Vec<_> = points.iter().map(|point| to_screen.transform_point2(*point)).collect();
            let color = if *pen == Pen::Faint { color.with_alpha(0.45 * color.a) } else { color };
            let mut stroke = |points: &[Vec2]| {
                let points = points.iter().copied().map(vector2).collect();
                overlay.draw_polyline_ex(&points, color).width(LINE_WIDTH * scale).antialiased(true).done();
            };
            stroke(&points);
            if let (Pen::Arrow, [first, .., before, tip] | [first @ before, tip]) = (pen, &points[..]) {
                let length = (HEAD_LENGTH * scale).min(0.5 * first.distance(*tip));
                let back = (*before - *tip).normalize_or_zero() * length;
                let side = |angle: f32| *tip + Vec2::from_angle(angle).rotate(back);
                stroke(&[side(HEAD_ANGLE), *tip, side(-HEAD_ANGLE)]);
            }
        }
    }
}

/// A point of a gizmo that is dragged to set a property.
pub struct Handle {
    /// To global pixels, from the space that `place` is in.
    pub space: Affine2,
    pub place: Vec2,
    pub property: &'static str,
    /// The property's value with the handle at another place.
    pub value: Box<dyn Fn(Vec2) -> Variant>,
}

impl Handle {
    /// Those for the size of a rectangle that is centred on the origin of `space`, or else has its top left corner there.
    pub fn of_size(space: Affine2, area: Area, property: &'static str) -> Vec<Self> {
        let is_centred = area.origin != Vec2::ZERO;
        let sides = [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y)));
        let sides = sides.filter(|side| *side != Vec2::ZERO && (is_centred || side.min_element() >= 0.0));
        let handle = |side: Vec2| {
            let value = move |to: Vec2| {
                let size = (side * to * if is_centred { 2.0 } else { 1.0 }).round().max(Vec2::ONE);
                vector2(Vec2::select(side.cmpne(Vec2::ZERO), size, area.size)).to_variant()
            };
            Self {
                space,
                place: area.origin + 0.5 * (side + 1.0) * area.size,
                property,
                value: Box::new(value),
            }
        };
        sides.map(handle).collect()
    }
}
