//! How an emitter's particles are drawn: their MultiMesh, its instance and its material.

use fluid_shaders::particles::shared::{BILLBOARD_ROWS, MESH_ROWS, VACANT};
use fluid_sim::particles::Layout;
use godot::classes::{Mesh, QuadMesh, RenderingServer};
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use crate::base::instance::Instance;
use crate::base::owned::Owned;
use crate::base::watch::Watch;
use crate::runtime;
use crate::scene::cameras::Viewer;
use crate::systems::particles::Particles;
use crate::systems::particles::multimesh::{Form, Swarm};

/// A shader's code for each blend mode, and then for each [`Backing`].
type Shaders = [&'static str; 5];

macro_rules! shaders {
    ($file:literal, $kind:literal) => {
        shaders!($file, $kind, "OPAQUE", "MASKED", "TRANSLUCENT", "BACKING", "BACKING\n#define SHARED")
    };
    ($file:literal, $kind:literal, $($pass:literal),+) => {
        [$(concat!(
            "shader_type spatial;\n#define ", $kind, "\n#define ", $pass, "\n",
            include_str!("blend.gdshaderinc"), include_str!($file),
        )),+]
    };
}

const DISC: Shaders = shaders!("billboard.gdshaderinc", "DISC");
const TEXTURED: Shaders = shaders!("billboard.gdshaderinc", "TEXTURED");
const MATTE: Shaders = shaders!("matte.gdshaderinc", "MATTE");

/// The pass that gives added light an alpha in a transparent viewport. Its value is its place in [`Shaders`].
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    /// Only transparent viewports show the particles.
    Alone = 3,
    /// An opaque one shows them too.
    Shared = 4,
}

/// What the materials depend on, besides the emitter's properties.
#[derive(Clone, Copy, PartialEq)]
pub struct Dress {
    /// The system's.
    pub alpha: f32,
    pub backing: Option<Backing>,
}

/// What an emitter has on the GPU and in the RenderingServer.
pub struct Drawing {
    // Objects are dropped in this order, each before what it refers to.
    pub instance: Instance,
    pub swarm: Swarm,
    form: Form,
    /// Ours and its backing, each with its shader's code.
    materials: [Option<(&'static str, Owned)>; 2],
    mesh_watch: Option<Watch>,
    mesh: Gd<Mesh>,
    /// `None` if the materials are out of date.
    pub dressed_for: Option<Dress>,
}

impl Drawing {
    /// Meshes are drawn relative to `placed`.
    pub fn positions(&self, placed: Transform3D) -> PackedVector3Array {
        let rows = if self.form.is_billboard { BILLBOARD_ROWS } else { MESH_ROWS };
        let position = |instance: &[[f32; 4]]| match instance {
            [.., last] if last[2] == VACANT => None,
            [x, y, z, _] => Some(placed * Vector3::new(x[3], y[3], z[3])),
            _ => Some(Vector3::new(instance[0][0], instance[1][0], instance[0][1])),
        };
        self.swarm.read(rows).chunks_exact(rows as usize).filter_map(position).collect()
    }
}

impl VfxParticleEmitter3D {
    /// Brings the drawing up to date. Returns whether its MultiMesh is a new one; `None` if the mesh is empty.
    pub(super) fn update_drawing(&mut self, dress: Dress) -> Option<bool> {
        let quad = || {
            runtime::system::<Particles>()
                .quad
                .borrow_mut()
                .get_or_insert_with(|| QuadMesh::new_gd().upcast())
                .clone()
        };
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

    /// Has Godot compile its shaders now, and not when the first particle appears.
    pub(super) fn warm_up(&self) {
        let is_transparent =
            self.base().get_viewport().is_some_and(|viewport| viewport.has_transparent_background());
        let passes = self.own_passes((is_transparent && self.adds_light()).then_some(Backing::Alone));
        passes
            .into_iter()
            .flatten()
            .filter(|_| crate::base::engine::renders_with_device())
            .for_each(|code| drop(Owned::material(code)));
    }

    fn adds_light(&self) -> bool {
        self.blend_mode == Self::BLEND_MODE_TRANSLUCENT && self.additive > 0.0
    }

    /// The backing that it needs for the `viewers` that show it.
    pub(super) fn backing<'a>(&self, viewers: impl Iterator<Item = &'a Viewer>) -> Option<Backing> {
        let viewers = self.adds_light().then_some(viewers)?;
        let (any, all) = viewers
            .fold((false, true), |(any, all), it| (any || it.is_transparent, all && it.is_transparent));
        any.then_some(if all { Backing::Alone } else { Backing::Shared })
    }

    /// The code of its own material, and of the backing.
    fn own_passes(&self, backing: Option<Backing>) -> [Option<&'static str>; 2] {
        let shaders = self.own_shaders();
        [Some(self.blend_mode as usize), backing.map(|backing| backing as usize)]
            .map(|pass| Some(shaders?[pass?]))
    }

    /// The shaders for its kind of particle, unless the user's materials draw it.
    fn own_shaders(&self) -> Option<Shaders> {
        let Some(mesh) = &self.mesh else {
            return Some(if self.texture.is_some() { TEXTURED } else { DISC });
        };
        let has_own =
            (0..mesh.get_surface_count()).any(|surface| mesh.surface_get_material(surface).is_some());
        (self.material.is_none() && !has_own).then_some(MATTE)
    }

    fn dress(&self, drawing: &mut Drawing, Dress { alpha, backing }: Dress) {
        let codes = self.own_passes(backing);
        let _old =
            [0, 1].map(|pass| drawing.materials[pass].take_if(|(known, _)| Some(*known) != codes[pass]));
        let [own, backing] = [0, 1].map(|pass| {
            codes[pass]
                .map(|code| drawing.materials[pass].get_or_insert_with(|| (code, Owned::material(code))).1.0)
        });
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
            for material in [own].into_iter().chain(backing) {
                uniforms.iter().for_each(|(name, value)| server.material_set_param(material, *name, value));
            }
            server.material_set_next_pass(own, backing.unwrap_or(Rid::Invalid));
            if let Some(backing) = backing {
                server.material_set_render_priority(backing, RenderingServer::MATERIAL_RENDER_PRIORITY_MIN);
            }
        }
        let material = own.or(self.material.as_ref().map(|material| material.get_rid()));
        drawing.instance.dress(material.unwrap_or(Rid::Invalid), self.mesh.is_some(), self.layers as u32);
    }
}
