//! Draws the gizmos over the 2D editor, and keeps them and the nodes' warnings current.
//!
//! Both depend on siblings, shapes, curves and the targets of paths. Looking again each frame catches every
//! way in which those can change, and the editor is only redrawn when the result differs.

use godot::classes::{CanvasItem, Control, EditorInterface, EditorPlugin, Engine, IEditorPlugin};
use godot::prelude::*;

use crate::base::convert::affine;
use crate::base::gizmo_lines::GizmoLines;
use crate::base::relay::Relay;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::capture::GroupNoiseCaptureViewport;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::effect::FluidEffectNode;
use crate::systems::ink::obstacle::FluidObstacleNode;
use crate::systems::ink::sensor::FluidSensorNode;
use crate::systems::ink::stain::FluidStain2D;
use crate::systems::liquid::{FluidLiquid2D, FluidLiquidEmitter2D};
use crate::systems::surface::FluidSurface3D;
use crate::systems::volume::{FluidVolume3D, FluidVolumeEmitter3D};
use crate::systems::world_3d::{FluidForce3D, FluidObstacle3D, FluidSensor3D};
use crate::tools::bake::FluidBakerNode;

/// The nodes in the edited scene's tree that have a gizmo or warnings, by class.
const CLASSES: [&str; 18] = [
    "FluidSurface3D",
    "FluidVolume3D",
    "FluidVolumeEmitter3D",
    "FluidLiquid3D",
    "FluidLiquidEmitter3D",
    "FluidObstacle3D",
    "FluidForce3D",
    "FluidSensor3D",
    "FluidLiquid2D",
    "FluidLiquidEmitter2D",
    "FluidBakerNode",
    "FluidSimulationController",
    "FluidBrushNode",
    "FluidEffectNode",
    "GroupNoiseCaptureViewport",
    "FluidObstacleNode",
    "FluidSensorNode",
    "FluidStain2D",
];
/// The most nodes that are looked at in a frame besides the selected ones, so that a large level stays fluent.
const LOOKS_PER_FRAME: usize = 32;
/// The opacity of a gizmo while neither its node nor a child of it is selected.
const UNSELECTED: f32 = 0.4;

const AREA_COLOR: Color = Color::from_rgb(0.35, 0.75, 1.0);
const BRUSH_COLOR: Color = Color::from_rgb(1.0, 0.5, 0.8);
const CAPTURE_COLOR: Color = Color::from_rgb(1.0, 0.55, 0.2);
const WORLD_COLOR: Color = Color::from_rgb(0.5, 0.95, 0.6);
const FORCE_COLOR: Color = Color::from_rgb(1.0, 0.82, 0.3);

/// What the editor shows of a node.
#[derive(Default, PartialEq)]
struct Look {
    lines: GizmoLines,
    color: Color,
    warnings: PackedStringArray,
}

impl Look {
    fn of(node: &Gd<Node>, selected: bool) -> Self {
        let (lines, color, warnings) = match_class! { node.clone(),
            it @ FluidSimulationController => (it.bind().gizmo(), AREA_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidBrushNode => (it.bind().gizmo(), BRUSH_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidEffectNode => (it.bind().gizmo(), FORCE_COLOR, it.bind().get_configuration_warnings()),
            it @ GroupNoiseCaptureViewport => (it.bind().gizmo(), CAPTURE_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidObstacleNode => (it.bind().gizmo(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidSensorNode => (it.bind().gizmo(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidStain2D => (it.bind().gizmo(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidLiquid2D => (it.bind().gizmo(), AREA_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidLiquidEmitter2D => (it.bind().gizmo(), BRUSH_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidBakerNode => (GizmoLines::default(), AREA_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidObstacle3D => (GizmoLines::default(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidForce3D => (GizmoLines::default(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidSensor3D => (GizmoLines::default(), WORLD_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidSurface3D => (GizmoLines::default(), AREA_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidVolume3D => (GizmoLines::default(), AREA_COLOR, it.bind().get_configuration_warnings()),
            it @ FluidVolumeEmitter3D => (GizmoLines::default(), BRUSH_COLOR, it.bind().get_configuration_warnings()),
            _ => return Self::default(),
        };
        let view = EditorInterface::singleton().get_editor_viewport_2d().map(Gd::upcast);
        let shown = node.clone().try_cast::<CanvasItem>().is_ok_and(|item| item.is_visible_in_tree());
        let lines = if shown && node.get_viewport() == view { lines } else { GizmoLines::default() };
        Self { lines, color: color.with_alpha(if selected { 1.0 } else { UNSELECTED }), warnings }
    }
}

/// Draws the gizmos of Fluid FX's nodes. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin)]
struct FluidEditorOverlay {
    looks: Vec<(Gd<Node>, Look)>,
    node_added: Option<Relay>,
    base: Base<EditorPlugin>,
}

/// The group by which the overlay finds its nodes. It is not saved.
const GROUP: &str = "_fluid_fx_edited";

/// Our nodes in the editor's tree, without the copies that a bake runs.
pub fn edited_nodes() -> Vec<Gd<Node>> {
    let tree = crate::base::engine::scene_tree();
    let nodes = tree.map(|tree| tree.get_nodes_in_group(GROUP)).unwrap_or_default();
    nodes.iter_shared().filter(|node| crate::runtime::clock::step_of(node).is_none()).collect()
}

fn enlist(mut node: Gd<Node>) {
    if CLASSES.iter().any(|class| node.is_class(*class)) {
        node.add_to_group(GROUP);
    }
}

#[godot_api]
impl IEditorPlugin for FluidEditorOverlay {
    fn enter_tree(&mut self) {
        crate::systems::ink::pool::declare_settings();
        self.node_added = Some(Relay::with_argument(&self.base().get_tree(), "node_added", enlist));
        self.base_mut().set_force_draw_over_forwarding_enabled();
    }

    fn exit_tree(&mut self) {
        self.node_added = None;
    }

    fn process(&mut self, _delta: f64) {
        let nodes = edited_nodes();
        let known = self.looks.iter().map(|(node, _)| node.instance_id_unchecked());
        let renewed = !known.eq(nodes.iter().map(Gd::instance_id));
        if renewed {
            self.looks = nodes.into_iter().map(|node| (node, Look::default())).collect();
        }
        let selection = EditorInterface::singleton().get_selection().map(|it| it.get_selected_nodes());
        let selection = selection.unwrap_or_default();
        let selected: Vec<_> =
            selection.iter_shared().flat_map(|it| [it.get_parent(), Some(it)]).flatten().collect();
        let turns = if renewed { 1 } else { self.looks.len().div_ceil(LOOKS_PER_FRAME).max(1) };
        let turn = Engine::singleton().get_process_frames() as usize % turns;
        let mut changed = renewed;
        for (index, (node, look)) in self.looks.iter_mut().enumerate() {
            let selected = selected.contains(node);
            if selected || index % turns == turn {
                let now = Look::of(node, selected);
                if renewed || now.warnings != look.warnings {
                    node.update_configuration_warnings();
                }
                changed |= std::mem::replace(look, now) != *look;
            }
        }
        if changed {
            self.base().update_overlays();
        }
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let editor = EditorInterface::singleton();
        let (Some(mut overlay), Some(view)) = (overlay, editor.get_editor_viewport_2d()) else { return };
        for (node, look) in
            self.looks.iter().filter(|(node, _)| node.is_instance_valid() && node.is_inside_tree())
        {
            if let Ok(item) = node.clone().try_cast::<CanvasItem>() {
                let to_screen = affine(view.get_global_canvas_transform() * item.get_canvas_transform());
                look.lines.draw(&mut overlay, to_screen, look.color, editor.get_editor_scale());
            }
        }
    }
}
