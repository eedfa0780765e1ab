//! The area's outline in the editor.

use fluid_sim::ink::{Area, MAX_SIDE, MIN_SIDE};
use glam::Affine2;
use godot::prelude::*;

use super::FluidSimulationController;
use crate::base::convert::affine;
use crate::base::gizmo_lines::{GizmoLines, Handle, Pen};

impl FluidSimulationController {
    /// The areas of the controllers beside `node`, each with the way from its domain to global pixels.
    pub fn edited_areas_beside(node: &Node) -> Vec<(Area, Affine2)> {
        Self::beside(node).iter().map(|controller| controller.bind().global_area()).collect()
    }

    /// The handles of its area. They set `texture_size` while that is the area's size, so that the ink stays as sharp.
    pub fn handles(&self) -> Vec<Handle> {
        if self.auto_fit_to_window {
            return Vec::new();
        }
        let placed = affine(self.base().get_global_transform());
        let space = if self.world_space { Affine2::from_translation(placed.translation) } else { placed };
        let handles = Handle::of_size(space, self.own_area(), "sim_area_size");
        if self.sim_area_size != Vector2::ZERO {
            return handles;
        }
        let in_texels = |Handle { space, place, value, .. }| {
            let limits = [MIN_SIDE, MAX_SIDE].map(|side| Vector2i::splat(side as i32));
            let value =
                move |to| value(to).to::<Vector2>().to_vector2i().clamp(limits[0], limits[1]).to_variant();
            Handle { space, place, property: "texture_size", value: Box::new(value) }
        };
        handles.into_iter().map(in_texels).collect()
    }

    /// The area's outline, and inside it where the ink starts to fade, or a second line for walls.
    pub fn gizmo(&self) -> GizmoLines {
        /// The thickness of a drawn wall, in area units.
        const WALL: f32 = 0.012;
        let mut lines = GizmoLines::default();
        let (area, space) = self.global_area();
        lines.area(Pen::Solid, space, area, 0.0);
        if self.fades_at_edges() {
            lines.area(Pen::Faint, space, area, self.edge_fade as f32 * area.unit());
        } else if self.boundary_mode == Self::BOUNDARY_WALLS {
            lines.area(Pen::Solid, space, area, -WALL * area.unit());
        }
        lines
    }
}
