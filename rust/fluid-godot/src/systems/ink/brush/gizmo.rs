//! The stamp's outline and the spray's cone in the editor.

use std::f32::consts::TAU;

use fluid_sim::ink::Area;
use glam::{Affine2, Mat2, Vec2};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::FluidBrushNode;
use super::stamp::Orientation;
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::find_node;
use crate::base::gizmo_lines::{GizmoLines, Handle, Pen};
use crate::base::properties::Checked;
use crate::systems::ink::controller::FluidSimulationController;

/// How far beyond the stamp the cone is drawn, in area units: for the weakest spray, and more per root of its force.
const SPRAY_REACH: (f32, f32) = (0.06, 0.5);
/// The arrows around a stamp with outflow, and their length in area units.
const OUTFLOW_ARROWS: (u32, f32) = (8, 0.04);

impl FluidBrushNode {
    /// A mouse brush is shown at the node.
    pub fn gizmo(&self) -> GizmoLines {
        let mut lines = GizmoLines::default();
        for (area, space) in self.edited_areas() {
            let to_domain = space.inverse();
            let own = to_domain * affine(self.base().get_global_transform());
            let placed = |path: &NodePath| {
                find_node::<CanvasItem>(&self.base(), path)
                    .map(|item| to_domain * affine(item.get_global_transform()))
            };
            let target =
                placed(&self.emit_target_path).filter(|_| self.emit_mode == Self::EMIT_MODE_TARGET_NODE);
            let mut centre = target.unwrap_or(own).translation;
            lines.line(Pen::Faint, space, target.map(|_| [own.translation, centre]).into_iter().flatten());

            let turner = match self.brush_rotation_source {
                Self::ROTATION_FIXED => None,
                Self::ROTATION_THIS_NODE => Some(own),
                Self::ROTATION_NODE_CAPTURE => placed(&self.emit_target_path),
                _ => placed(&self.brush_rotation_node_path),
            };
            let orientation = turner
                .map_or(Orientation::upright(&self.base(), own.matrix2), |it| Orientation::of(it.matrix2));
            let mut radius = self.radius_in(area.unit(), own.matrix2);
            let basis = self.outline_basis(orientation, radius);
            let stamp = space * Affine2::from_mat2_translation(basis, centre);
            match self.brush_shape {
                Self::SHAPE_CIRCLE | Self::SHAPE_ELLIPSE => lines.arc(Pen::Solid, stamp, 0.0, TAU),
                Self::SHAPE_TEXTURE => lines.square(Pen::Solid, stamp),
                Self::SHAPE_GLOBAL_TEXTURE => {
                    lines.area(Pen::Solid, space, area, 0.01 * area.unit());
                    centre = area.origin + 0.5 * area.size;
                }
                // A capture's proportions are only known once it is drawn.
                _ if self.brush_texture_size_mode == Self::SIZE_RADIUS => lines.square(Pen::Faint, stamp),
                _ => {}
            }
            radius = basis.x_axis.length().max(basis.y_axis.length());

            let aim = match self.spray_direction_mode {
                Self::SPRAY_FIXED => Some(
                    Orientation::upright(&self.base(), own.matrix2).turn * vec2(self.spray_fixed_direction),
                ),
                Self::SPRAY_TO_TARGET => placed(&self.spray_target_path).map(|it| it.translation - centre),
                _ => None,
            };
            self.sketch_spray(
                &mut lines,
                space * Affine2::from_translation(centre),
                aim,
                radius,
                area.unit(),
            );
        }
        lines
    }

    /// A roaming brush may have no area in its scene, and is then shown as in one of the default size.
    fn edited_areas(&self) -> Vec<(Area, Affine2)> {
        let mut areas = FluidSimulationController::edited_areas_beside(&self.base());
        if areas.is_empty() && self.roaming_mask().is_some() {
            let size =
                vec2(FluidSimulationController::default_of("texture_size").to::<Vector2i>().to_vector2());
            areas.push((
                Area { origin: vec2(self.base().get_global_position()) - 0.5 * size, size },
                Affine2::IDENTITY,
            ));
        }
        areas
    }

    /// The handle of its radius, unless its shape has none or lies elsewhere.
    pub fn handles(&self) -> Vec<Handle> {
        let is_sized = !self.ignores("input_radius") && self.emit_mode != Self::EMIT_MODE_TARGET_NODE;
        let Some((area, space)) = self.edited_areas().first().copied().filter(|_| is_sized) else {
            return Vec::new();
        };
        let own = space.inverse() * affine(self.base().get_global_transform());
        let orientation = match self.brush_rotation_source {
            Self::ROTATION_THIS_NODE => Orientation::of(own.matrix2),
            _ => Orientation::upright(&self.base(), own.matrix2),
        };
        let basis = self.outline_basis(orientation, self.radius_in(area.unit(), own.matrix2));
        let (property, value, step) = match self.radius_pixels {
            0.0 => ("input_radius", self.input_radius, 0.001),
            pixels => ("radius_pixels", pixels, 0.5),
        };
        let stamp = space * Affine2::from_mat2_translation(basis, own.translation);
        let value =
            move |to: Vec2| ((value * f64::from(to.length()) / step).round().max(1.0) * step).to_variant();
        vec![Handle { space: stamp, place: Vec2::X, property, value: Box::new(value) }]
    }

    /// Takes the unit circle or square to the stamp's outline.
    fn outline_basis(&self, orientation: Orientation, radius: f32) -> Mat2 {
        if matches!(self.brush_shape, Self::SHAPE_CIRCLE | Self::SHAPE_GLOBAL_TEXTURE) {
            return Mat2::from_diagonal(Vec2::splat(radius));
        }
        let texture = self.brush_texture.as_ref().filter(|_| self.brush_shape != Self::SHAPE_NODE_CAPTURE);
        let size = texture.map(|texture| vec2(texture.get_size())).filter(|size| size.min_element() > 0.0);
        let half = size.map_or(Vec2::splat(radius), |size| 0.5 * size * self.pixel_size(size, radius));
        self.stamp_basis(orientation) * Mat2::from_diagonal(half)
    }

    /// Without an `aim` the spray follows the movement, and is shown faintly to the right.
    fn sketch_spray(
        &self,
        lines: &mut GizmoLines,
        space: Affine2,
        aim: Option<Vec2>,
        radius: f32,
        unit: f32,
    ) {
        if self.spray_outflow_strength > 0.0 {
            let (count, length) = OUTFLOW_ARROWS;
            for outwards in
                (0..count).map(|index| Vec2::from_angle((index as f32 + 0.5) * TAU / count as f32))
            {
                lines.line(Pen::Arrow, space, [radius, radius + length * unit].map(|far| far * outwards));
            }
        }
        let force = self.spray_force.min(self.spray_force_limit).min(1.0) as f32;
        if force == 0.0 || aim == Some(Vec2::ZERO) {
            return;
        }
        let reach = radius + unit * (SPRAY_REACH.0 + SPRAY_REACH.1 * force.sqrt());
        let space = space * Affine2::from_angle(aim.map_or(0.0, Vec2::to_angle));
        let pen = if aim.is_some() { Pen::Solid } else { Pen::Faint };
        lines.line(Pen::Arrow, space, [Vec2::ZERO, reach * Vec2::X]);
        let half_angle = self.spray_spread_degrees.to_radians() as f32;
        for side in [-1.0, 1.0] {
            if self.spray_profile == Self::PROFILE_CONE {
                lines.line(pen, space, [radius, reach].map(|far| far * Vec2::from_angle(side * half_angle)));
            } else {
                lines.line(pen, space, [0.0, reach].map(|far| Vec2::new(far, side * radius)));
            }
        }
        if self.spray_profile == Self::PROFILE_CONE {
            lines.arc(pen, space * Affine2::from_scale(Vec2::splat(reach)), -half_angle, 2.0 * half_angle);
        }
    }
}
