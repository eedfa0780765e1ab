//! How an emitter's particles are drawn: their MultiMesh, its instance and its material.

use std::cell::RefCell;

use fluid_particles::Layout;
use fluid_shaders::particles::shared::{BILLBOARD_ROWS, MESH_ROWS, VACANT};
use godot::classes::{Mesh, QuadMesh, RenderingServer};
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use crate::capture::Owned;
use crate::gpu::particles::{Form, Swarm};
use crate::particles::instance::Instance;
use crate::watch::Watch;

/// A shader's code for each blend mode.
macro_rules! by_blend_mode {
    ($file:literal $(, $define:literal)?) => {
        [
            concat!("shader_type spatial;\n#define OPAQUE\n", $($define,)? include_str!($file)),
            concat!("shader_type spatial;\n#define MASKED\n", $($define,)? include_str!($file)),
            concat!("shader_type spatial;\n#define TRANSLUCENT\n", $($define,)? include_str!($file)),
        ]
    };
}

const DISC: [&str; 3] = by_blend_mode!("billboard.gdshaderinc");
const TEXTURED: [&str; 3] = by_blend_mode!("billboard.gdshaderinc", "#define TEXTURED\n");
const MATTE: [&str; 3] = by_blend_mode!("matte.gdshaderinc");

thread_local! {
    static QUAD: RefCell<Option<Gd<Mesh>>> = const { RefCell::new(None) };
}

pub fn shut_down() {
    QUAD.take();
}

/// What an emitter has on the GPU and in the RenderingServer.
pub struct Drawing {
    // Objects are dropped in this order, each before what it refers to.
    pub instance: Instance,
    pub swarm: Swarm,
    form: Form,
    /// Ours, with its shader's code.
    material: Option<(&'static str, Owned)>,
    mesh_watch: Option<Watch>,
    mesh: Gd<Mesh>,
    /// The system's alpha that the material has; `None` if the material is out of date.
    pub dressed_for: Option<f32>,
}

impl Drawing {
    /// Meshes are drawn relative to `origin`.
    pub fn positions(&self, origin: Vector3) -> PackedVector3Array {
        let rows = if self.form.is_billboard { BILLBOARD_ROWS } else { MESH_ROWS };
        let position = |instance: &[[f32; 4]]| match instance {
            [.., last] if last[2] == VACANT => None,
            [x, y, z, _] => Some(origin + Vector3::new(x[3], y[3], z[3])),
            _ => Some(Vector3::new(instance[0][0], instance[1][0], instance[0][1])),
        };
        self.swarm.read().chunks_exact(rows as usize).filter_map(position).collect()
    }
}

impl VfxParticleEmitter3D {
    /// Brings the drawing up to date. Returns whether its MultiMesh is a new one; `None` if the mesh is empty.
    pub(super) fn update_drawing(&mut self, alpha: f32) -> Option<bool> {
        let quad =
            || QUAD.with_borrow_mut(|quad| quad.get_or_insert_with(|| QuadMesh::new_gd().upcast()).clone());
        let mesh = self.mesh.clone().unwrap_or_else(quad);
        let form = Form {
            layout: Layout { capacity: self.max_particles as u32 },
            mesh: mesh.get_rid(),
            surfaces: mesh.get_surface_count() as u32,
            is_billboard: self.mesh.is_none(),
        };
        if form.surfaces == 0 || form.mesh.is_invalid() {
            return None;
        }
        // The draw commands hold the mesh's index counts.
        let is_stale = |drawing: &mut Drawing| {
            drawing.form != form || drawing.mesh_watch.as_ref().is_some_and(Watch::take)
        };
        let is_new = self.run.drawing.as_mut().is_none_or(is_stale);
        if is_new {
            let (swarm, _old_mesh) = self.run.drawing.take().map(|old| (old.swarm, old.mesh)).unzip();
            let mut swarm = swarm.unwrap_or_else(Swarm::new);
            let instance = Instance::new(swarm.take_form(form));
            let mesh_watch = self.mesh.clone().map(|mesh| Watch::new(mesh.upcast(), "changed"));
            self.run.drawing =
                Some(Drawing { instance, swarm, form, material: None, mesh_watch, mesh, dressed_for: None });
        }
        let mut drawing = self.run.drawing.take()?;
        if drawing.dressed_for.replace(alpha) != Some(alpha) {
            self.dress(&mut drawing, alpha);
        }
        self.run.drawing = Some(drawing);
        Some(is_new)
    }

    /// Has Godot compile its shader now, and not when the first particle appears.
    pub(super) fn warm_up(&self) {
        drop(self.own_shader().filter(|_| crate::gpu::renders_with_device()).map(Owned::material));
    }

    fn own_shader(&self) -> Option<&'static str> {
        self.own_shaders().map(|shaders| shaders[self.blend_mode as usize])
    }

    /// The shaders for its kind of particle, unless the user's materials draw it.
    fn own_shaders(&self) -> Option<[&'static str; 3]> {
        let Some(mesh) = &self.mesh else {
            return Some(if self.texture.is_some() { TEXTURED } else { DISC });
        };
        let has_own =
            (0..mesh.get_surface_count()).any(|surface| mesh.surface_get_material(surface).is_some());
        (self.material.is_none() && !has_own).then_some(MATTE)
    }

    fn dress(&self, drawing: &mut Drawing, alpha: f32) {
        let code = self.own_shader();
        let _old = drawing.material.take_if(|(known, _)| Some(*known) != code);
        let own = code.map(|code| drawing.material.get_or_insert_with(|| (code, Owned::material(code))).1.0);
        if let Some(own) = own {
            let faded = |Color { r, g, b, a }| Vector4::new(r, g, b, a * alpha).to_variant();
            let uniforms = [
                ("start_color", faded(self.start_color)),
                ("end_color", faded(self.end_color)),
                ("fade_in", self.fade_in.to_variant()),
                ("additive", self.additive.to_variant()),
                ("tiles", self.flipbook_tiles.to_vector2().to_variant()),
                (
                    "picture",
                    self.texture.as_ref().map(|texture| texture.get_rid().to_variant()).unwrap_or_default(),
                ),
            ];
            let mut server = RenderingServer::singleton();
            uniforms.iter().for_each(|(name, value)| server.material_set_param(own, *name, value));
        }
        let material = own.or(self.material.as_ref().map(|material| material.get_rid()));
        drawing.instance.dress(material.unwrap_or(Rid::Invalid), self.mesh.is_some(), self.layers as u32);
    }
}
