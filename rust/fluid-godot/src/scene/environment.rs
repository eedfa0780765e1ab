//! The sky, background and fog that a viewport is drawn with. Under weather they are not its Environment's own.

use godot::classes::environment::FogMode;
use godot::classes::{Environment, Viewport};
use godot::prelude::*;

use super::scene;

#[derive(Clone, Copy)]
pub struct Backdrop {
    pub sky: Rid,
    pub color: Color,
    pub fog_color: Color,
    pub fog_energy: f32,
    /// Per metre. 0 without exponential fog.
    pub fog_density: f32,
}

/// The Environment that Godot draws `viewport` with.
pub fn environment_of(viewport: &Gd<Viewport>) -> Option<Gd<Environment>> {
    viewport.get_camera_3d().and_then(|camera| camera.get_environment()).or_else(|| {
        let world = viewport.find_world_3d()?;
        world.get_environment().or_else(|| world.get_fallback_environment())
    })
}

impl Backdrop {
    pub fn of(environment: &Gd<Environment>) -> Self {
        scene().backdrops.borrow().get(&environment.instance_id()).copied().unwrap_or_else(|| {
            let thickens = environment.is_fog_enabled() && environment.get_fog_mode() == FogMode::EXPONENTIAL;
            Self {
                sky: environment.get_sky().map_or(Rid::Invalid, |sky| sky.get_rid()),
                color: environment.get_bg_color(),
                fog_color: environment.get_fog_light_color(),
                fog_energy: environment.get_fog_light_energy(),
                fog_density: if thickens { environment.get_fog_density() } else { 0.0 },
            }
        })
    }

    /// Notes what the RenderingServer was given in place of an Environment's values, or that it has those again.
    pub fn replace(environment: &Gd<Environment>, backdrop: Option<Self>) {
        let (scene, id) = (scene(), environment.instance_id());
        let mut backdrops = scene.backdrops.borrow_mut();
        backdrops.remove(&id);
        backdrops.extend(backdrop.map(|backdrop| (id, backdrop)));
    }
}
