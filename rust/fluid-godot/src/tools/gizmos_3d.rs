//! The gizmos of 3D nodes.
//!
//! They depend on other nodes and on what the preview plays, so those of the selection are compared in each frame.

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::{
    EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin, IEditorNode3DGizmoPlugin,
    IEditorPlugin, StandardMaterial3D,
};
use godot::prelude::*;

use crate::systems::liquid::{FluidLiquid3D, FluidLiquidEmitter3D};
use crate::systems::particles::{VfxParticleEmitter3D, VfxParticleSystem3D};
use crate::systems::surface::FluidSurface3D;
use crate::systems::volume::{FluidVolume3D, FluidVolumeEmitter3D};

const CLASSES: [&str; 7] = [
    "VfxParticleEmitter3D",
    "VfxParticleSystem3D",
    "FluidLiquid3D",
    "FluidLiquidEmitter3D",
    "FluidSurface3D",
    "FluidVolume3D",
    "FluidVolumeEmitter3D",
];
const SHAPE_COLOR: Color = Color::from_rgb(1.0, 0.45, 0.7);
const PLANE_COLOR: Color = Color::from_rgb(0.35, 0.7, 1.0);
const BOUNDS_COLOR: Color = Color::ORANGE;

/// Lines in the world, by colour.
type Outlines = Vec<(Color, Vec<[Vector3; 2]>)>;

/// `None` if `node` is not one of ours.
fn outlines_of(node: &Gd<Node3D>) -> Option<Outlines> {
    match_class! { node.clone(),
        it @ VfxParticleEmitter3D => Some([SHAPE_COLOR, PLANE_COLOR].into_iter().zip(it.bind().outlines()).collect()),
        it @ VfxParticleSystem3D => Some(vec![(BOUNDS_COLOR, it.bind().outline_of_bounds())]),
        it @ FluidLiquid3D => Some(vec![(PLANE_COLOR, it.bind().outline())]),
        it @ FluidLiquidEmitter3D => Some(vec![(SHAPE_COLOR, it.bind().outline())]),
        it @ FluidSurface3D => Some(vec![(PLANE_COLOR, it.bind().outline())]),
        it @ FluidVolume3D => Some(vec![(PLANE_COLOR, it.bind().outline())]),
        it @ FluidVolumeEmitter3D => Some(vec![(SHAPE_COLOR, it.bind().outline())]),
        _ => None,
    }
}

/// The selected nodes, their parents and their children: an effect shows its gizmos together.
fn outlined_nodes() -> Vec<(Gd<Node3D>, Outlines)> {
    let selected = EditorInterface::singleton().get_selection().map(|it| it.get_selected_nodes());
    let mut outlined: Vec<(Gd<Node3D>, Outlines)> = Vec::new();
    for node in selected.unwrap_or_default().iter_shared() {
        let children = if CLASSES.into_iter().any(|class| node.is_class(class)) {
            node.get_children()
        } else {
            Array::new()
        };
        let family = children.iter_shared().chain(node.get_parent()).chain([node]);
        for member in family.flat_map(Gd::try_cast::<Node3D>).filter(|it| it.is_inside_tree()) {
            if !outlined.iter().any(|(known, _)| *known == member) {
                outlined.extend(outlines_of(&member).map(|outlines| (member, outlines)));
            }
        }
    }
    outlined
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
struct FluidGizmoPlugin {
    shown: Vec<(Gd<Node3D>, Outlines)>,
    materials: Vec<Gd<StandardMaterial3D>>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FluidGizmoPlugin {
    fn get_gizmo_name(&self) -> GString {
        "Fluid FX".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| CLASSES.into_iter().any(|class| node.is_class(class)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| Some((gizmo.get_node_3d()?, gizmo))) else {
            return;
        };
        gizmo.clear();
        let Some((_, outlines)) =
            self.shown.iter().find(|(known, _)| known.instance_id_unchecked() == node.instance_id())
        else {
            return;
        };
        let placed = node.get_global_transform();
        if placed.basis.determinant() == 0.0 {
            return;
        }
        let to_local = placed.affine_inverse();
        for (color, lines) in outlines {
            let ends: PackedVector3Array = lines.iter().flatten().map(|end| to_local * *end).collect();
            if !ends.is_empty() && ends.as_slice().iter().all(|end| end.is_finite()) {
                gizmo.add_lines(&ends, &material_of(&mut self.materials, *color));
            }
        }
    }
}

/// The editor's own materials fade the gizmo of a node that is not itself selected.
fn material_of(known: &mut Vec<Gd<StandardMaterial3D>>, color: Color) -> Gd<StandardMaterial3D> {
    known.iter().find(|material| material.get_albedo() == color).cloned().unwrap_or_else(|| {
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(color);
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::DISABLE_FOG, true);
        known.push(material.clone());
        material
    })
}

/// Adds the gizmos to the 3D editor. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FluidEditorGizmos {
    plugin: Option<Gd<FluidGizmoPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FluidEditorGizmos {
    fn enter_tree(&mut self) {
        let plugin = self.plugin.insert(FluidGizmoPlugin::new_gd()).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&plugin.upcast::<EditorNode3DGizmoPlugin>());
    }

    fn exit_tree(&mut self) {
        if let Some(plugin) = self.plugin.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&plugin.upcast::<EditorNode3DGizmoPlugin>());
        }
    }

    fn process(&mut self, _delta: f64) {
        let Some(plugin) = &mut self.plugin else { return };
        let now = outlined_nodes();
        let mut before = std::mem::replace(&mut plugin.bind_mut().shown, now.clone());
        before.retain(|(node, _)| node.is_instance_valid());
        let changed =
            before.iter().filter(|it| !now.contains(it)).chain(now.iter().filter(|it| !before.contains(it)));
        changed.for_each(|(node, _)| node.clone().update_gizmos());
    }
}
