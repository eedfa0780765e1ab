//! The area's outline in the editor.

use fluid_sim::ink::Area;
use glam::Affine2;
use godot::prelude::*;

use super::FluidSimulationController;
use crate::base::gizmo_lines::{GizmoLines, Pen};

impl FluidSimulationController {
    /// The areas of the controllers beside `node`, each with the way from its domain to global pixels.
    pub fn edited_areas_beside(node: &Node) -> Vec<(Area, Affine2)> {
        let siblings = node.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
        let controllers = siblings.iter_shared().flat_map(Gd::try_cast::<Self>);
        controllers.map(|controller| controller.bind().global_area()).collect()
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
