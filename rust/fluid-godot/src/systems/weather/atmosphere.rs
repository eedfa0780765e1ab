//! Changes a 3D scene's fog and sky in the RenderingServer alone, so no resource ever holds a changed value.

use godot::classes::environment::{BgMode, FogMode};
use godot::classes::rendering_server::EnvironmentFogMode;
use godot::classes::{Environment, RenderingServer, Viewport};
use godot::prelude::*;

use super::VfxWeather;
use super::overrides::{Override, Request, strongest};
use super::sky::GradedSky;
use super::sky_source::Question;
use crate::scene::environment::{Backdrop, environment_of};

/// The metres of the weather's fog that lie before the sky. Godot's own default would hide the sky at any density.
const SKY_DISTANCE: f32 = 150.0;

/// What the weather does to the sky and the fog.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shift {
    pub hue: f32,
    pub saturation: f32,
    pub brightness: f32,
    fog_density: f32,
    fog_floor: f32,
    /// How far the result is mixed in.
    pub strength: f32,
}

impl Shift {
    /// The strongest of each setting, which changes smoothly as nodes fade in and out.
    pub fn combine(shifts: &mut dyn Iterator<Item = &Self>) -> Self {
        let shifts: Vec<_> = shifts.collect();
        let strength = strongest(shifts.iter().map(|shift| shift.strength));
        let of =
            |part: fn(&Self) -> f32| strongest(shifts.iter().map(|it| part(it) * (it.strength / strength)));
        Self {
            hue: of(|shift| shift.hue),
            saturation: of(|shift| shift.saturation),
            brightness: of(|shift| shift.brightness),
            fog_density: of(|shift| shift.fog_density),
            fog_floor: of(|shift| shift.fog_floor),
            strength,
        }
    }

    fn colors_sky(&self) -> bool {
        [self.hue, self.saturation, self.brightness] != [0.0; 3]
    }

    /// Shifts a plain colour as `grade.gdshaderinc` does the sky, and leaves it at least as bright as `floor`.
    fn grade(&self, color: Color, floor: f32) -> Color {
        if self.strength == 0.0 {
            return color;
        }
        let top = color.r.max(color.g).max(color.b);
        let unit = if top > 0.0 { color * top.recip() } else { Color::WHITE };
        let hsv = Color { a: 1.0, ..unit }.try_to_hsv().unwrap_or_else(|_| Color::WHITE.to_hsv());
        let saturation = (hsv.s + self.saturation.min(8.0 * hsv.s * self.saturation.abs())).clamp(0.0, 1.0);
        let value = (top * (1.0 + self.brightness)).max(floor);
        let graded =
            Color::from_hsv((hsv.h + self.hue).rem_euclid(1.0).into(), saturation.into(), value.into());
        color.lerp(Color { a: color.a, ..graded }, self.strength.into())
    }
}

/// An override of an Environment's sky, fog and background colour.
struct Atmosphere {
    environment: Gd<Environment>,
    sky: GradedSky,
}

impl Override for Atmosphere {
    type Target = Environment;
    type Value = Shift;

    fn new(environment: Gd<Environment>) -> Self {
        Self { environment, sky: GradedSky::default() }
    }
}

impl Atmosphere {
    /// Sends the Environment's present values with `shift` on top.
    fn send(&mut self, shift: Shift) {
        let (own, mut server) = (&self.environment, RenderingServer::singleton());
        let sky = own.get_sky();
        let shifted = sky.as_ref().filter(|_| shift.colors_sky()).and_then(|sky| self.sky.follow(sky, shift));
        if shifted.is_none() {
            self.sky.rest();
        }
        let sky = shifted.or(sky.map(|sky| sky.get_rid())).unwrap_or(Rid::Invalid);
        let color = shift.grade(own.get_bg_color(), 0.0);
        server.environment_set_sky(own.get_rid(), sky);
        server.environment_set_bg_color(own.get_rid(), color);
        let (fog_color, fog_energy, fog_density) = self.send_fog(shift);
        Backdrop::replace(own, Some(Backdrop { sky, color, fog_color, fog_energy, fog_density }));
    }

    /// Gives the colour, the energy and the density per metre that it sent.
    fn send_fog(&self, shift: Shift) -> (Color, f32, f32) {
        let own = &self.environment;
        let added = shift.fog_density * shift.strength;
        let veil = 1.0 - (-added * SKY_DISTANCE).exp();
        let (mode, density, height_density, sky_affect) = if own.is_fog_enabled() || added == 0.0 {
            let least = if own.get_fog_mode() == FogMode::DEPTH { 0.0 } else { added };
            let density = own.get_fog_density().max(least);
            (own.get_fog_mode(), density, own.get_fog_height_density(), own.get_fog_sky_affect().max(veil))
        } else {
            (FogMode::EXPONENTIAL, added, 0.0, veil)
        };
        let color = shift.grade(own.get_fog_light_color(), shift.fog_floor);
        let energy = own.get_fog_light_energy();
        // A low energy must not take the fog under its floor.
        let needed =
            Color::from_rgb(shift.fog_floor, color.r.max(color.g).max(color.b), 0.0).srgb_to_linear();
        let least_energy = (needed.r / needed.g.max(1e-6)).min(1.0);
        let energy = energy + (least_energy - energy).max(0.0) * shift.strength;
        let enabled = own.is_fog_enabled() || added > 0.0;
        RenderingServer::singleton()
            .environment_set_fog_ex(
                own.get_rid(),
                enabled,
                color,
                energy,
                own.get_fog_sun_scatter(),
                density,
                own.get_fog_height(),
                height_density,
                own.get_fog_aerial_perspective(),
                sky_affect,
            )
            .fog_mode(EnvironmentFogMode::from_ord(mode.ord()))
            .done();
        (color, energy, if enabled && mode == FogMode::EXPONENTIAL { density } else { 0.0 })
    }
}

impl Drop for Atmosphere {
    fn drop(&mut self) {
        self.send(Shift::default());
        Backdrop::replace(&self.environment, None);
    }
}

/// What a node holds of the scene's atmosphere.
#[derive(Default)]
pub struct Air {
    request: Option<Request<Atmosphere>>,
    pub question: Question,
}

impl VfxWeather {
    /// What it does to the atmosphere, if anything.
    pub(super) fn shift(&self) -> Option<Shift> {
        let shift = Shift {
            hue: self.sky_hue_shift as f32,
            saturation: self.sky_saturation_shift as f32,
            brightness: self.sky_brightness_shift as f32,
            fog_density: self.fog_density as f32,
            fog_floor: self.fog_min_brightness as f32,
            strength: self.atmosphere_strength as f32,
        };
        let acts = shift.colors_sky() || shift.fog_density > 0.0 || shift.fog_floor > 0.0;
        (acts && shift.strength > 0.0).then_some(shift)
    }

    pub(super) fn update_air(&mut self, viewport: Option<&Gd<Viewport>>) {
        let (node, shift) = (self.base().instance_id(), self.shift());
        // The canvas as a background is a 2D game's way to get glow, and fog would cover all of it.
        let environment =
            shift.and(viewport).and_then(environment_of).filter(|it| it.get_background() != BgMode::CANVAS);
        let shift = shift.unwrap_or_default();
        let sky = environment.as_ref().filter(|_| shift.colors_sky()).and_then(|it| it.get_sky());
        Request::follow(&mut self.air.request, node, environment.as_ref());
        if let Some(material) = sky.and_then(|sky| sky.get_material()) {
            let node = self.to_gd().upcast();
            self.air.question.ask(node, material);
            if self.air.question.is_overdue() {
                let message = "cannot be shifted, as this Godot does not give out its shader. Convert its material \
                               to a ShaderMaterial.";
                self.diagnostics.report(&self.base(), "the sky", "unknown", message);
            }
        }
        if let Some(request) = &self.air.request {
            request.set(shift, |atmosphere, shifts| atmosphere.send(Shift::combine(shifts)));
        }
    }
}
