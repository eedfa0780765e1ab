//! A force's reach and direction in the editor.

use std::f32::consts::{PI, TAU};

use fluid_sim::ink::ForceShape;
use glam::{Affine2, Vec2};
use godot::classes::Path2D;
use godot::prelude::*;

use super::FluidEffectNode;
use super::snapshot::form_of;
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::find_node;
use crate::base::gizmo_lines::{GizmoLines, Pen};
use crate::systems::ink::controller::FluidSimulationController;

const RADIAL_ARROWS: u32 = 8;
const VORTEX_ARROWS: u32 = 3;
/// The samples along a path, and how many of them lie between two arrows.
const PATH_SAMPLES: (usize, usize) = (96, 12);

impl FluidEffectNode {
    /// Nothing while it is disabled.
    pub fn gizmo(&self) -> GizmoLines {
        let mut lines = GizmoLines::default();
        if !self.enabled {
            return lines;
        }
        let children = self.shape_children();
        for child in children.iter().filter(|child| !child.is_disabled()) {
            let space = affine(child.get_global_transform());
            if let Some(half) = form_of(child).and_then(|form| outline(&mut lines, space, form)) {
                self.sketch_arrows(&mut lines, space * Affine2::from_scale(half));
            }
        }
        match self.force_mode {
            _ if self.pure_vortex => {}
            Self::FORCE_PATH => drop(self.sketch_path(&mut lines, children.is_empty())),
            Self::FORCE_TEXTURE | Self::FORCE_TURBULENCE if children.is_empty() => {
                for (area, space) in FluidSimulationController::edited_areas_beside(&self.base()) {
                    lines.area(Pen::Solid, space, area, 0.02 * area.unit());
                }
            }
            _ => {}
        }
        lines
    }

    /// `space` takes the square from -1 to 1 to the box around a shape.
    fn sketch_arrows(&self, lines: &mut GizmoLines, space: Affine2) {
        let strength = if self.pure_vortex { 0.0 } else { self.strength };
        let outwards = strength * self.direction;
        if self.force_mode == Self::FORCE_RADIAL && outwards != 0.0 {
            let ends = if outwards > 0.0 { [0.55, 0.9] } else { [0.9, 0.55] };
            for ray in
                (0..RADIAL_ARROWS).map(|index| Vec2::from_angle(index as f32 * TAU / RADIAL_ARROWS as f32))
            {
                lines.line(Pen::Arrow, space, ends.map(|far| far * ray));
            }
        }
        if self.force_mode == Self::FORCE_TURBULENCE && strength != 0.0 {
            for side in [-1.0, 1.0] {
                let eddy = Affine2::from_scale_angle_translation(Vec2::splat(0.3), 0.0, Vec2::X * 0.4 * side);
                lines.arc(Pen::Arrow, space * eddy, 0.5 * PI, side * 0.8 * TAU);
            }
        }
        let push = affine(self.base().get_global_transform()).transform_vector2(vec2(self.direction_vector));
        if self.force_mode == Self::FORCE_DIRECTION
            && let Some(along) = space.inverse().transform_vector2(push * strength as f32).try_normalize()
        {
            for (side, half_length) in [(-0.5, 0.45), (0.0, 0.7), (0.5, 0.45)] {
                lines.line(
                    Pen::Arrow,
                    space,
                    [-half_length, half_length].map(|far| far * along + side * along.perp()),
                );
            }
        }
        let turn = (self.vortex_strength * self.vortex_direction) as f32;
        if turn != 0.0 {
            // It is mirrored with the node, and not with the shape.
            let mirrors = self.base().get_global_transform().determinant() * space.matrix2.determinant();
            let sweep = -(turn * mirrors).signum() * 0.7 * TAU / VORTEX_ARROWS as f32;
            let ring = space * Affine2::from_scale(Vec2::splat(if strength == 0.0 { 0.65 } else { 0.4 }));
            for index in 0..VORTEX_ARROWS {
                lines.arc(Pen::Arrow, ring, index as f32 * TAU / VORTEX_ARROWS as f32, sweep);
            }
        }
    }

    fn sketch_path(&self, lines: &mut GizmoLines, has_banks: bool) -> Option<()> {
        let path = find_node::<Path2D>(&self.base(), &self.path)?;
        let curve =
            path.get_curve().filter(|curve| curve.get_point_count() > 1 && curve.get_baked_length() > 0.0)?;
        let space = affine(path.get_global_transform());
        let (count, spacing) = PATH_SAMPLES;
        let step = curve.get_baked_length() / count as f32;
        let mut points: Vec<_> = (0..=count)
            .map(|index| vec2(curve.sample_baked_ex().offset(index as f32 * step).done()))
            .collect();
        if self.strength < 0.0 {
            points.reverse();
        }
        for stretch in points.chunks_exact(spacing) {
            lines.line(Pen::Arrow, space, stretch[spacing / 4..spacing * 3 / 4].iter().copied());
        }
        has_banks.then_some(())?;
        let half = 0.5 * self.path_width as f32;
        let along = |index: usize| {
            (points[(index + 1).min(count)] - points[index.saturating_sub(1)]).normalize_or_zero()
        };
        for side in [-half, half] {
            let bank = (0..=count).map(|index| points[index] + side * along(index).perp());
            // Inside a tight bend the bank would loop over itself.
            let is_edge = |point: &Vec2| points.iter().all(|other| other.distance(*point) > 0.98 * half);
            lines.line(Pen::Solid, space, bank.filter(is_edge));
        }
        for (index, start) in [(0, 0.5 * PI), (count, -0.5 * PI)] {
            let end = Affine2::from_scale_angle_translation(
                Vec2::splat(half),
                along(index).to_angle(),
                points[index],
            );
            lines.arc(Pen::Solid, space * end, start, PI);
        }
        Some(())
    }
}

/// Draws a shape, and returns half the size of the box around it.
fn outline(lines: &mut GizmoLines, space: Affine2, form: ForceShape) -> Option<Vec2> {
    let half = match form {
        ForceShape::Circle(radius) => Vec2::splat(radius),
        ForceShape::Rectangle(size) => 0.5 * size,
        ForceShape::Capsule(radius, height) => Vec2::new(radius, 0.5 * height),
        ForceShape::Unbounded => return None,
    };
    if matches!(form, ForceShape::Rectangle(_)) {
        lines.square(Pen::Solid, space * Affine2::from_scale(half));
        return Some(half);
    }
    // A circle is a capsule whose straight part has no length.
    let straight = half.y - half.x;
    for (side, start) in [(1.0, 0.0), (-1.0, PI)] {
        let cap = Affine2::from_scale_angle_translation(Vec2::splat(half.x), 0.0, side * straight * Vec2::Y);
        lines.arc(Pen::Solid, space * cap, start, PI);
        if straight > 0.0 {
            lines.line(Pen::Solid, space, [-straight, straight].map(|y| Vec2::new(side * half.x, y)));
        }
    }
    Some(half)
}
