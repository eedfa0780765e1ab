//! The omni light with which a volume's fire lights the scene.

use glam::Vec3;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{LightBakeMode, LightParam};
use godot::prelude::*;

use super::FluidVolume3D;
use crate::base::convert::vector3;
use crate::base::owned::Owned;

/// The energy is this times the fire's intensity to a power, so that one exposure suits a torch and an explosion.
const GAIN: f32 = 3.5;
const POWER: f32 = 0.45;
/// The eye sees firelight whiter than it is.
const SATURATION: f32 = 0.7;
/// It fades more gently than a point's light would, as flames are large.
const DECAY: f32 = 1.5;
/// Its range ends where its energy has fallen to this.
const DIMMEST: f32 = 0.03;

/// The instance is dropped before its light.
pub struct Firelight {
    instance: Owned,
    light: Owned,
    scenario: Rid,
}

impl Firelight {
    fn new(scenario: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let light = server.omni_light_create();
        server.light_set_param(light, LightParam::ATTENUATION, DECAY);
        server.light_set_param(light, LightParam::SPECULAR, 0.2);
        server.light_set_param(light, LightParam::SHADOW_BIAS, 0.1);
        server.light_set_bake_mode(light, LightBakeMode::DISABLED);
        Self { instance: Owned(server.instance_create2(light, scenario)), light: Owned(light), scenario }
    }
}

impl FluidVolume3D {
    /// The place and the linear light of its fire.
    fn fire(&self) -> Option<(Vec3, Vec3)> {
        let fire = self.running.awake()?.report().fire;
        let most = fire.intensity.max_element();
        let energy = self.light_energy as f32 * GAIN * (most * self.fire_brightness as f32).powf(POWER);
        let light = (fire.intensity / most).powf(SATURATION) * energy;
        let place = self.running.to_grid?.inverse().transform_point3(fire.centre);
        (light.max_element() > 1e-3 && light.is_finite() && self.base().is_visible_in_tree())
            .then_some((place, light))
    }

    pub(super) fn shine(&mut self) {
        let Some((place, light)) = self.fire() else { return self.running.firelight = None };
        let (mut server, energy, scenario) =
            (RenderingServer::singleton(), light.max_element(), self.scenario());
        self.running.firelight.take_if(|it| it.scenario != scenario);
        let own = self.running.firelight.get_or_insert_with(|| Firelight::new(scenario));
        let Vec3 { x, y, z } = light / energy;
        server.light_set_color(own.light.0, Color::from_rgb(x, y, z).linear_to_srgb());
        server.light_set_param(own.light.0, LightParam::ENERGY, energy);
        server.light_set_param(
            own.light.0,
            LightParam::RANGE,
            (energy / DIMMEST).powf(DECAY.recip()).min(1e3),
        );
        server.light_set_shadow(own.light.0, self.light_shadows);
        server.instance_set_layer_mask(own.instance.0, self.layers as u32);
        server.instance_set_transform(own.instance.0, Transform3D::new(Basis::IDENTITY, vector3(place)));
    }
}
