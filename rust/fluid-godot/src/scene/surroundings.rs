//! Turns the scene's lights and its Environment into the light around smoke or rain, which we light ourselves.

use fluid_sim::volume::{Lamp, Lighting};
use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::light_3d::Param;
use godot::classes::{Environment, Light3D, RenderingServer, World3D};
use godot::prelude::*;

use crate::base::convert::{linear, vec3};
use crate::scene::environment::Backdrop;
use crate::scene::lights::Lights;
use crate::scene::mirror::Mirror;

/// The light of one world in one frame.
pub struct Surroundings {
    /// Each with its cull mask.
    suns: Vec<(u32, Lamp)>,
    lamps: Vec<(u32, Lamp)>,
    ambient: Vec3,
    /// The sky that adds to the ambient light, and by how much.
    pub sky: Option<(Rid, f32)>,
}

fn lamp_of(mut light: Gd<Light3D>) -> Lamp {
    let placed = light.get_global_transform_interpolated();
    let is_spot = light.is_class("SpotLight3D");
    Lamp {
        position: vec3(placed.origin),
        color: linear(light.get_color())
            * light.get_param(Param::ENERGY)
            * if light.is_negative() { -1.0 } else { 1.0 },
        range: light.get_param(Param::RANGE),
        decay: light.get_param(Param::ATTENUATION),
        direction: -vec3(placed.basis.col_c()),
        cosine: if is_spot {
            light.get_param(Param::SPOT_ANGLE).to_radians().cos().min(0.9999)
        } else {
            -1.0
        },
        rim: light.get_param(Param::SPOT_ATTENUATION).max(1e-3).recip(),
    }
}

/// As Godot works it out.
fn ambient_of(environment: Option<&Gd<Environment>>) -> (Vec3, Option<(Rid, f32)>) {
    let clear = linear(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = environment else { return (clear, None) };
    let (backdrop, energy) = (Backdrop::of(environment), environment.get_bg_energy_multiplier());
    let own = linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let share = environment.get_ambient_light_sky_contribution();
    match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::DISABLED, _) => (Vec3::ZERO, None),
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => (clear * energy, None),
        (AmbientSource::BG, BgMode::COLOR) => (linear(backdrop.color) * energy, None),
        (AmbientSource::BG, BgMode::SKY) | (AmbientSource::SKY, _) if backdrop.sky.is_valid() => {
            (own * (1.0 - share), Some((backdrop.sky, share)))
        }
        _ => (own, None),
    }
}

impl Surroundings {
    pub fn of(lights: &Lights, world: &Gd<World3D>, environment: Option<&Gd<Environment>>) -> Self {
        let (suns, lamps): (Vec<_>, Vec<_>) =
            lights.shining::<Light3D>(world).into_iter().partition(|it| it.is_class("DirectionalLight3D"));
        let [suns, lamps] = [suns, lamps].map(|all| {
            let described = all.into_iter().map(|it| (it.get_cull_mask(), lamp_of(it)));
            described.filter(|(_, it)| (it.position + it.color + it.direction).is_finite()).collect()
        });
        let (ambient, sky) = ambient_of(environment);
        Self { suns, lamps, ambient, sky }
    }

    /// For something on the render `layers`. It takes the brightest sun.
    pub fn lighting(&self, layers: u32) -> Lighting {
        let reaching = |all: &[(u32, Lamp)]| {
            all.iter().filter(|it| it.0 & layers != 0).map(|it| it.1).collect::<Vec<_>>()
        };
        let sun =
            reaching(&self.suns).into_iter().max_by(|a, b| a.color.length().total_cmp(&b.color.length()));
        Lighting {
            to_sun: sun.map_or(Vec3::Y, |it| -it.direction),
            sun: sun.map_or(Vec3::ZERO, |it| it.color),
            ambient: self.ambient,
            sky: Vec3::splat(self.sky.map_or(0.0, |it| it.1 / Mirror::white())),
            lamps: reaching(&self.lamps),
        }
    }
}
