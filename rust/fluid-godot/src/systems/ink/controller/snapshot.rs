//! The controller's settings as the solver takes them.

use fluid_sim::ink::{Ambient, Combustion, Edge, Settings, Turbulence, artistic};
use glam::Vec2;
use godot::prelude::*;

use super::{Domain, FluidSimulationController};
use crate::base::convert::{vec2, vec4};
use crate::runtime::preview::{self, View};

/// Ink this thin changes no 8-bit pixel.
const INVISIBLE: f64 = 0.002;
/// The size of the eddies without a `turbulence_size`, over the area's shorter side.
const EDDIES: f32 = 1.0 / 12.0;

impl FluidSimulationController {
    pub(super) fn settings(&self, domain: &Domain) -> Settings {
        let edge = match self.boundary_mode {
            Self::BOUNDARY_WALLS => Edge::Slip,
            Self::BOUNDARY_WRAP => Edge::Wrap,
            _ => Edge::Open,
        };
        let down = domain.from_global.transform_vector2(Vec2::Y).normalize_or_zero();
        let wind = domain.from_global.transform_vector2(vec2(self.wind)) / domain.area.unit();
        let (preview, unit) = (preview::state_for(&self.base()), domain.area.unit());
        // The eddies of a fitted area keep their size in the world while the camera zooms.
        let eddies = EDDIES * self.view_size().map_or(unit, Vec2::min_element);
        let eddies = if self.turbulence_size > 0.0 { (self.turbulence_size as f32).max(1.0) } else { eddies };
        Settings {
            edges: [edge; 4],
            shows_pressure: preview.is_some_and(|preview| preview.view == View::Pressure),
            // The preview's timeline shows the same picture each time that it comes to a moment.
            seed: match self.seed {
                0 if preview.is_some() => domain.controller.to_i64() as u32 | 1 << 31,
                seed => seed as u32,
            },
            turbulence: Turbulence {
                strength: artistic::turbulence(self.turbulence as f32),
                size: eddies / unit,
            },
            combustion: Combustion {
                ignition: self.ignition_temperature as f32,
                rate: self.burn_rate as f32,
                flame_speed: self.flame_speed as f32 / unit,
                heat: self.burn_heat as f32,
                expansion: self.burn_expansion as f32,
                decay: self.fuel_decay as f32,
                smoke: vec4(self.smoke_color),
                smoke_fade: self.smoke_fade_rate as f32,
            },
            ambient: Ambient {
                color: vec4(self.ambient_color),
                recovery: self.ambient_recovery as f32,
                variation: self.ambient_variation as f32,
                size: self.ambient_size as f32,
            },
            pressure_iterations: self.pressure_iterations as u32,
            pressure_retention: self.pressure_dissipation as f32,
            viscosity: artistic::viscosity(self.viscosity as f32),
            confinement: artistic::confinement(self.curl_strength as f32),
            idle_confinement: self.curl_idle_scale as f32,
            idle_drag: artistic::decay_rate(self.idle_velocity_damping as f32),
            max_speed: self.max_velocity as f32,
            still_below: self.velocity_floor as f32,
            clear_below: self.dye_hard_clear_threshold as f32,
            evaporation: self.dye_evaporation as f32,
            distance_decay: artistic::extra_decay(self.decay_distance_factor as f32),
            speed_decay: artistic::extra_decay(self.decay_velocity_factor as f32),
            lift: -down * artistic::gravity(self.buoyancy as f32),
            cooling: self.cooling as f32,
            weight: down * artistic::gravity(self.ink_weight as f32),
            wind: wind.normalize_or_zero() * wind.length().min(self.max_velocity as f32),
            // A low gain may be a fade that is tweened back, so it does not count as the ink being gone.
            visible_above: (self.dye_alpha_cutoff.max(INVISIBLE) / self.dye_alpha_gain.max(1.0)) as f32,
            // Frames that are left out must not come back as more steps.
            longest_step: Settings::default().longest_step.max(1.5 * self.step_interval()),
            max_steps: self.max_steps_per_frame as u32,
            skips_tiles: false,
        }
    }

    /// The size of `area` in widths of its edge fade.
    pub(super) fn sharpness(&self, area: fluid_sim::ink::Area) -> glam::DVec2 {
        area.extent().as_dvec2() / if self.fades_at_edges() { self.edge_fade.max(1e-6) } else { 1e-6 }
    }

    /// Whether it runs without any input.
    pub(super) fn stays_awake(&self) -> bool {
        !self.auto_sleep_enabled || self.ambient_color.a > 0.0
    }

    /// A fitted area's edges are the window's, where a cut cannot be seen.
    pub(super) fn fades_at_edges(&self) -> bool {
        self.boundary_mode == Self::BOUNDARY_OPEN && !self.auto_fit_to_window
    }
}
