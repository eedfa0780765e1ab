//! The materials that an emitter's particles are drawn with.

use godot::classes::{Material, RenderingServer};
use godot::prelude::*;

use super::VfxParticleEmitter3D;
use super::look::Drawing;
use crate::base::engine::{is_forward_plus, premul_alpha_factor_is_broken, renders_with_device};
use crate::base::owned::Owned;
use crate::scene::cameras::Viewer;

/// The pass that gives added light an alpha in a transparent viewport.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    /// Only transparent viewports show the particles.
    Alone,
    /// An opaque one shows them too.
    Shared,
}

/// What the materials depend on, besides the emitter's properties.
#[derive(Clone, Copy, PartialEq)]
pub struct Dress {
    /// The system's.
    pub alpha: f32,
    pub backing: Option<Backing>,
}

impl VfxParticleEmitter3D {
    /// Has Godot compile its shaders now, and not when the first particle appears.
    pub(super) fn warm_up(&self) {
        let is_transparent =
            self.base().get_viewport().is_some_and(|viewport| viewport.has_transparent_background());
        let backing = (is_transparent && self.adds_light()).then_some(Backing::Alone);
        let passes = self.own_passes(Dress { alpha: 1.0, backing }).into_iter().flatten();
        passes.filter(|_| renders_with_device()).for_each(|code| drop(Owned::material(&code)));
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

    /// Those of the user's that draw its mesh.
    fn users_materials(&self) -> impl Iterator<Item = Gd<Material>> {
        let own = self
            .mesh
            .iter()
            .flat_map(|mesh| (0..mesh.get_surface_count()).filter_map(|it| mesh.surface_get_material(it)));
        own.filter(|_| self.material.is_none()).chain(self.material.clone().filter(|_| self.mesh.is_some()))
    }

    pub(super) fn has_users_shader(&self) -> bool {
        self.users_materials().any(|it| it.is_class("ShaderMaterial"))
    }

    /// What the system's `alpha` multiplies a mesh's vertex colour by. Forward+ fades a user's material as a whole.
    pub(super) fn vertex_alpha(&self, alpha: f32) -> f32 {
        if alpha < 1.0 && is_forward_plus() && self.users_materials().next().is_some() { 1.0 } else { alpha }
    }

    /// The code of its own material and of the backing, unless the user's materials draw it.
    fn own_passes(&self, Dress { alpha, backing }: Dress) -> [Option<String>; 2] {
        let (is_billboard, is_translucent) =
            (self.mesh.is_none(), self.blend_mode == Self::BLEND_MODE_TRANSLUCENT);
        let body = if is_billboard {
            include_str!("billboard.gdshaderinc")
        } else {
            include_str!("matte.gdshaderinc")
        };
        let code = |passes: &[&'static str]| {
            let features = [
                ("TEXTURED", self.texture.is_some()),
                ("LIT", self.lit && passes[0] != "BACKING"),
                ("SOFT", self.soft_distance > 0.0 && is_translucent),
                ("STRETCHED", self.velocity_stretch > 0.0),
                ("RAMPED", self.color_ramp.is_some()),
            ];
            let names = features
                .into_iter()
                .filter(|it| it.1 && is_billboard)
                .map(|it| it.0)
                .chain(passes.iter().copied())
                .chain(premul_alpha_factor_is_broken().then_some("MIXED"));
            let defines: String = names.map(|name| format!("#define {name}\n")).collect();
            format!("shader_type spatial;\n{defines}{}{body}", include_str!("blend.gdshaderinc"))
        };
        let own: &[_] = match self.blend_mode {
            Self::BLEND_MODE_TRANSLUCENT => &["TRANSLUCENT"],
            Self::BLEND_MODE_OPAQUE if alpha < 1.0 && !is_billboard => &["FADING"],
            Self::BLEND_MODE_OPAQUE => &["OPAQUE"],
            _ => &["MASKED"],
        };
        let backing = backing.map(|it| &["BACKING", "SHARED"][..=it as usize]);
        [Some(own), backing]
            .map(|passes| passes.filter(|_| self.users_materials().next().is_none()).map(code))
    }

    pub(super) fn dress(&self, drawing: &mut Drawing, dress: Dress) {
        let (codes, alpha) = (self.own_passes(dress), dress.alpha);
        let _old = [0, 1]
            .map(|pass| drawing.materials[pass].take_if(|(known, _)| Some(&*known) != codes[pass].as_ref()));
        let [own, backing] = [0, 1].map(|pass| {
            let code = codes[pass].as_ref()?;
            Some(drawing.materials[pass].get_or_insert_with(|| (code.clone(), Owned::material(code))).1.0)
        });
        if let Some(own) = own {
            let faded = |Color { r, g, b, a }| Vector4::new(r, g, b, a * alpha).to_variant();
            let ramp = self
                .state
                .curves
                .colors
                .iter()
                .flat_map(|it| it.iter().map(|it| Vector4::from_array(it.to_array())));
            let uniforms = [
                ("start_color", faded(self.start_color)),
                ("end_color", faded(self.end_color)),
                ("ramp", PackedVector4Array::from_iter(ramp).to_variant()),
                ("fade_in", self.fade_in.to_variant()),
                ("opacity", alpha.to_variant()),
                ("additive", self.additive.to_variant()),
                ("soft_distance", self.soft_distance.to_variant()),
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
        drawing.instance.set_transparency(self.vertex_alpha(alpha) - alpha);
    }
}
