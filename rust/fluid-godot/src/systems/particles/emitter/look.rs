//! How an emitter's particles are drawn: their MultiMesh and its instance.

use fluid_shaders::particles::shared::{BILLBOARD_ROWS, MESH_ROWS, VACANT};
use fluid_sim::particles::Layout;
use godot::classes::{Mesh, QuadMesh};
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::materials::Dress;
use crate::base::instance::Instance;
use crate::base::owned::Owned;
use crate::base::watch::Watch;
use crate::runtime;
use crate::systems::particles::Particles;
use crate::systems::particles::multimesh::{Form, Swarm};

/// What an emitter has on the GPU and in the RenderingServer.
pub struct Drawing {
    // Objects are dropped in this order, each before what it refers to.
    pub instance: Instance,
    pub swarm: Swarm,
    form: Form,
    /// Ours and its backing, each with its shader's code.
    pub materials: [Option<(String, Owned)>; 2],
    mesh_watch: Option<Watch>,
    mesh: Gd<Mesh>,
    /// `None` if the materials are out of date.
    pub dressed_for: Option<Dress>,
}

impl Drawing {
    /// Meshes are drawn relative to `placed`.
    pub fn positions(&self, placed: Transform3D) -> PackedVector3Array {
        let position = |instance: &[[f32; 4]]| match instance {
            [x, y, z, color, ..] => (color[2] != VACANT).then(|| placed * Vector3::new(x[3], y[3], z[3])),
            _ => (instance[1][2] != VACANT)
                .then(|| Vector3::new(instance[0][0], instance[1][0], instance[0][1])),
        };
        self.swarm.read().chunks_exact(self.form.rows as usize).filter_map(position).collect()
    }
}

impl VfxParticleEmitter3D {
    /// Brings the drawing up to date. Returns whether its MultiMesh is a new one; `None` if the mesh is empty.
    pub(super) fn update_drawing(&mut self, dress: Dress, tracks_motion: bool) -> Option<bool> {
        let quad = || {
            runtime::system::<Particles>()
                .quad
                .borrow_mut()
                .get_or_insert_with(|| QuadMesh::new_gd().upcast())
                .clone()
        };
        let mesh = self.mesh.clone().unwrap_or_else(quad);
        let plain = Form {
            layout: Layout { capacity: self.max_particles as u32 },
            mesh: mesh.get_rid(),
            surfaces: mesh.get_surface_count() as u32,
            rows: if self.mesh.is_some() { MESH_ROWS } else { BILLBOARD_ROWS },
            has_motion: false,
        };
        let has_more =
            if self.mesh.is_some() { self.has_users_shader() } else { self.velocity_stretch > 0.0 };
        let form = Some(Form { rows: plain.rows + u32::from(has_more), ..plain })
            .filter(Form::fits)
            .unwrap_or(plain);
        // Godot draws no motion vectors for what is translucent.
        let moves = tracks_motion && (self.mesh.is_some() || self.blend_mode != Self::BLEND_MODE_TRANSLUCENT);
        let moving = Form { rows: form.rows.max(BILLBOARD_ROWS + 1), has_motion: true, ..form };
        let form = if moves && moving.fits() { moving } else { form };
        if form.surfaces == 0 || form.mesh.is_invalid() {
            return None;
        }
        // The draw commands hold the mesh's index counts.
        let is_stale = |drawing: &mut Drawing| {
            drawing.form != form || drawing.mesh_watch.as_ref().is_some_and(Watch::take)
        };
        let is_new = self.state.drawing.as_mut().is_none_or(is_stale);
        if is_new {
            let (swarm, _old_mesh) = self.state.drawing.take().map(|old| (old.swarm, old.mesh)).unzip();
            let swarm = Swarm::new(form, swarm);
            let instance = Instance::new(swarm.multimesh());
            let mesh_watch = self.mesh.clone().map(|mesh| Watch::new(mesh.upcast(), "changed"));
            self.state.drawing = Some(Drawing {
                instance,
                swarm,
                form,
                materials: [None, None],
                mesh_watch,
                mesh,
                dressed_for: None,
            });
        }
        let mut drawing = self.state.drawing.take()?;
        if drawing.dressed_for.replace(dress) != Some(dress) {
            self.dress(&mut drawing, dress);
        }
        self.state.drawing = Some(drawing);
        Some(is_new)
    }
}
