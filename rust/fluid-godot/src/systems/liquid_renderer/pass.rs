//! Draws a world's liquids into one viewport, on the render thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fluid_sim::liquid_renderer::{
    Camera, Lighting, LitMaps, Look, Particles, Plan, Reflection, Surroundings,
};
use glam::{Mat3, Mat4, UVec2, Vec3};
use godot::classes::RenderingServer;
use godot::prelude::*;

use crate::runtime::View;

/// One liquid in one frame.
pub struct Liquid {
    pub look: Look,
    pub particles: Particles,
    /// Whether a view has found this frame's ellipsoids.
    pub is_stretched: AtomicBool,
    pub to_world: Mat4,
    /// In the world. Liquids are drawn from far to near by it.
    pub middle: Vec3,
    pub layers: u32,
    /// Towards the sun, in place of the scene's.
    pub sun_direction: Option<Vec3>,
    pub reflection: Reflection,
    pub cubemap: Option<Rid>,
    /// If the engine lights it, a box in the world that holds it.
    pub lit_within: Option<Aabb>,
}

/// What one viewport draws.
pub struct Pass {
    pub liquids: Vec<Arc<Liquid>>,
    pub light: Lighting,
    pub lit: Option<LitMaps>,
    /// Whether even the liquid that the engine draws is put into the depth buffer now.
    pub writes_depth: bool,
    /// The viewport that holds the sky which `light` tints, and a flag that is raised when it is read.
    pub mirror: Option<(Rid, Arc<AtomicBool>)>,
}

impl Pass {
    pub fn draw(&self, view: &View) {
        let mut liquids: Vec<_> = self.liquids.iter().collect();
        let height = |liquid: &Liquid| view.from_world.transform_point3(liquid.middle).z;
        liquids.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let panorama = self.mirror.as_ref().map(|(mirror, used)| {
            used.store(true, Relaxed);
            RenderingServer::singleton().viewport_get_texture(*mirror).to_u64()
        });
        view.run(|recording| recording.timestamp("fluid_fx:liquid_begin"));
        for (index, eye) in (0..).zip(view.eyes()) {
            let (camera, [color, depth]) = (view.camera(&eye).straightened(), eye.attachments());
            let fits =
                self.lit.is_some_and(|maps| (eye.size * UVec2::new(index + 1, 1)).cmple(maps.size).all());
            let first_lit = liquids.iter().position(|it| it.lit_within.is_some());
            for (number, liquid) in liquids.iter().enumerate() {
                let lit = self.lit.filter(|_| liquid.lit_within.is_some());
                let around = Surroundings {
                    color,
                    depth,
                    panorama,
                    cubemap: liquid.cubemap.map(Rid::to_u64),
                    lit,
                    is_composited: self.writes_depth
                        || !(fits && lit.is_some() && number + 1 == liquids.len()),
                    screen_copy: eye.screen_copy.clone(),
                };
                let mut uniforms = camera.view(&liquid.look, liquid.to_world, &liquid.light(self.light));
                if fits {
                    (uniforms.map_start, uniforms.is_first) =
                        ((index * eye.size.x) as i32, (first_lit == Some(number)).into());
                    uniforms.stamp = view.stamp(&eye);
                }
                view.run(|recording| {
                    liquid.plan(Plan::new(recording, liquid.particles, &uniforms, &around), &camera)
                });
            }
            eye.finish();
        }
        view.run(|recording| recording.timestamp("fluid_fx:liquid_end"));
    }
}

impl Liquid {
    pub fn reflects_sky(&self) -> bool {
        self.reflection == Reflection::Panorama
    }

    fn plan(&self, mut plan: Plan, camera: &Camera) {
        if let Some(anisotropy) = self.look.anisotropy.filter(|_| !self.is_stretched.swap(true, Relaxed)) {
            plan.stretch(anisotropy, self.to_world);
        }
        plan.draw(&self.look, camera);
    }

    /// The scene's light with this liquid's own choices.
    fn light(&self, scene: Lighting) -> Lighting {
        let mut light = Lighting { reflection: self.reflection, ..scene };
        if let Some(direction) = self.sun_direction {
            (light.sun_direction, light.sun_color) = (direction, Vec3::ONE);
        }
        if self.reflection == Reflection::Cubemap {
            (light.sky_tint, light.to_sky) = (Vec3::ONE, Mat3::IDENTITY);
        }
        light
    }
}
