//! A volume's settings as the simulation and the drawing take them.

use fluid_sim::volume::{Layout, Look, MAX_RESOLUTION, MAX_VOXELS, Palette, Settings, black_body};
use glam::Mat4;
use godot::prelude::*;

use super::FluidVolume3D;
use crate::base::convert::{linear, vec3};
use crate::base::engine::redraw;
use crate::base::lines_3d::edges;

impl FluidVolume3D {
    /// The layout, or what to say after "resolution".
    pub(super) fn layout(&self) -> Result<Layout, String> {
        let resolution =
            ((self.resolution as f32 * crate::runtime::quality()).round() as u32).clamp(8, MAX_RESOLUTION);
        let layout = Layout { size: vec3(self.size), resolution, fine_side: 8 + 4 * self.detail as u32 };
        layout.is_sound().then_some(layout).ok_or_else(|| {
            format!(
                "is {}, which makes {} voxels of smoke. A volume has up to {MAX_VOXELS}. Lower it, or detail.",
                self.resolution,
                layout.voxels().element_product()
            )
        })
    }

    pub(super) fn settings(&self, to_grid: Mat4) -> Settings {
        Settings {
            to_grid,
            has_floor: self.boundary_mode == Self::BOUNDARY_FLOOR,
            edge_fade: self.edge_fade as f32,
            buoyancy: self.buoyancy as f32,
            smoke_weight: self.smoke_weight as f32,
            dissipation: self.dissipation as f32,
            cooling: self.cooling as f32,
            fuel_decay: self.fuel_decay as f32,
            damping: self.damping as f32,
            viscosity: self.viscosity as f32,
            vorticity: self.vorticity as f32,
            turbulence: self.turbulence as f32,
            turbulence_size: self.turbulence_size as f32,
            wisps: self.wisps as f32,
            wind: vec3(self.wind),
            ignition_temperature: self.ignition_temperature as f32,
            burn_rate: self.burn_rate as f32,
            burn_heat: self.burn_heat as f32,
            burn_smoke: self.burn_smoke as f32,
            burn_expansion: self.burn_expansion as f32,
            flame_speed: self.flame_speed as f32,
            density: self.density as f32,
            max_steps: self.max_steps_per_frame as u32,
            seed: self.seed as u32,
        }
    }

    pub(super) fn look(&self) -> Look {
        Look {
            albedo: linear(self.smoke_color),
            density: self.density as f32,
            shadow: self.shadow_strength as f32,
            anisotropy: self.forward_scattering as f32,
            glow: self.fire_brightness as f32,
            scale: (self.draw_scale as f32 * crate::runtime::quality()).clamp(0.1, 1.0),
            samples: self.draw_samples as f32,
        }
    }

    pub(super) fn palette(&mut self) -> Palette {
        let kelvin = self.fire_temperature as f32;
        let Some(mut gradient) = self.heat_gradient.clone() else {
            return self.palette.get_or_insert_with(|| Palette::new(|heat| black_body(heat, kelvin))).clone();
        };
        self.gradient_palette.get(&gradient.clone(), (), || {
            Palette::new(|heat| {
                let color = gradient.sample(heat.min(1.0));
                linear(color) * color.a * heat.max(1.0)
            })
        })
    }

    /// Its box in the world.
    pub fn outline(&self) -> Vec<[Vector3; 2]> {
        let placed = self.placed(self.base().get_global_transform());
        edges(self.own_box()).map(|line| line.map(|end| placed * end)).collect()
    }

    pub(super) fn own_box(&self) -> Aabb {
        Aabb::new(self.size * -0.5, self.size)
    }

    /// Where its box is when the node is at `transform`.
    pub(super) fn placed(&self, transform: Transform3D) -> Transform3D {
        if self.world_space { Transform3D::new(Basis::IDENTITY, transform.origin) } else { transform }
    }

    pub(super) fn changed(&mut self, property: &str) {
        self.palette.take_if(|_| property == "fire_temperature");
        if self.running.listed.is_some() {
            redraw();
        }
    }
}
