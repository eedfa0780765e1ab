//! The area's outline in the editor.

use fluid_core::Area;
use glam::{Affine2, Vec2};
use godot::classes::ProjectSettings;
use godot::prelude::*;

use super::FluidSimulationController;
use crate::editor::{Pen, Sketch};

impl FluidSimulationController {
    /// The area, and the way from its paper to global pixels. A fitted area is the game's window.
    fn edited_area(&self) -> (Area, Affine2) {
        if !self.auto_fit_to_window {
            return self.global_area();
        }
        let side = |name| ProjectSettings::singleton().get_setting(name).try_to_relaxed().unwrap_or(1.0);
        let size = Vec2::new(
            side("display/window/size/viewport_width"),
            side("display/window/size/viewport_height"),
        );
        (Area { origin: Vec2::ZERO, size }, Affine2::IDENTITY)
    }

    /// The areas of the controllers beside `node`, each with the way from its paper to global pixels.
    pub fn edited_areas_beside(node: &Node) -> Vec<(Area, Affine2)> {
        let siblings = node.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
        let controllers = siblings.iter_shared().flat_map(Gd::try_cast::<Self>);
        controllers.map(|controller| controller.bind().edited_area()).collect()
    }

    /// The area's outline, and inside it where the ink starts to fade, or a second line for walls.
    pub fn gizmo(&self) -> Sketch {
        /// The thickness of a drawn wall, in area units.
        const WALL: f32 = 0.012;
        let mut sketch = Sketch::default();
        let (area, space) = self.edited_area();
        sketch.area(Pen::Solid, space, area, 0.0);
        if self.fades_at_edges() {
            sketch.area(Pen::Faint, space, area, self.edge_fade as f32 * area.unit());
        } else if self.boundary_mode == Self::BOUNDARY_WALLS {
            sketch.area(Pen::Solid, space, area, -WALL * area.unit());
        }
        sketch
    }
}
