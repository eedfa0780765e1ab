//! What a simulation has come to besides its fields, and the terms of a step that depend on that.

use bytemuck::{Pod, Zeroable};
use fluid_shaders::ink::shared::{Call, DIFFUSIVITY_UNIT, Step};
use glam::{DVec2, Vec2};

use crate::ink::{Area, Settings};

/// The phase of turbulence grows by this times the root of its strength each second, so that an eddy lasts about
/// as long as it takes to turn the fluid once.
const TURBULENCE_PACE: f32 = 0.035;
/// Smoke blurs this much, or its filaments would look like marbled paper.
const SMOKE_DIFFUSIVITY: f32 = 6e-5;
/// A flame spreads by hops of at least this many cells, as a shorter one would not leave its cell.
const LEAST_HOP: f32 = 1.0;

/// It starts from zero whenever the simulation is cleared. Saved states hold its bytes, so its layout is their format.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct History {
    /// The seconds that it has run.
    pub time: f64,
    /// How far the world has been shifted in the domain, and how far the wind has carried the fog. Both are in pixels.
    shift: [f64; 2],
    drift: [f64; 2],
    /// The wind that the flow holds.
    pub wind: Vec2,
    pub steps: u32,
    pub last_dt: f32,
    /// The decay rate of flow that no brush has touched: the lowest of any brush so far, if `is_brushed`.
    least_drag: f32,
    is_brushed: u32,
    pub seed: u32,
    turbulence_phase: f32,
    /// The area units by which flames are yet to spread.
    flame_reach: f32,
    /// Whether it has been given fuel, and whether it has had fog.
    pub burns: u32,
    has_fog: u32,
    unused: u32,
}

impl History {
    /// Whether it can have come from a simulation.
    pub fn is_sound(&self) -> bool {
        let wide = [self.time, self.shift[0], self.shift[1], self.drift[0], self.drift[1]];
        let narrow = [
            self.wind.x,
            self.wind.y,
            self.last_dt,
            self.least_drag,
            self.turbulence_phase,
            self.flame_reach,
        ];
        wide.iter().all(|it| it.is_finite()) && narrow.iter().all(|it| it.is_finite())
    }

    /// Notes a brush whose flow has this decay rate.
    pub fn note_drag(&mut self, drag: f32) {
        self.least_drag = if self.is_brushed == 0 { drag } else { self.least_drag.min(drag) };
        self.is_brushed = 1;
    }

    pub fn shift_by(&mut self, offset: Vec2) {
        self.shift = (DVec2::from(self.shift) + offset.as_dvec2()).into();
    }

    pub fn choose_seed(&mut self, settings: &Settings) {
        if settings.seed != 0 {
            self.seed = settings.seed;
        } else if self.seed == 0 {
            self.seed = crate::fresh_seed();
        }
    }

    /// Gives `step` the noise and the fog as they stand.
    pub fn place_noise(&self, step: &mut Step, area: Area, settings: &Settings) {
        let (ambient, origin) = (settings.ambient, area.origin.as_dvec2() - DVec2::from(self.shift));
        (step.origin, step.seed) = ((origin / f64::from(area.unit())).as_vec2(), self.seed);
        if ambient.color.w > 0.0 {
            let seeded = DVec2::new((self.seed % 251).into(), (self.seed % 241).into()) * 3.7;
            step.ambient = (ambient.color.truncate() * ambient.color.w).extend(ambient.color.w);
            step.ambient_origin =
                ((origin - DVec2::from(self.drift)) / f64::from(ambient.size) + seeded).as_vec2();
            (step.ambient_scale, step.ambient_variation) = (area.unit() / ambient.size, ambient.variation);
        }
    }

    /// Moves the turbulence, the flames and the fog on by the step of `call`, and gives `step` their terms.
    pub fn advance(&mut self, (call, step): (&Call, &mut Step), area: Area, settings: &Settings) {
        let Settings { turbulence, combustion, ambient, .. } = *settings;
        let share_of = |rate: f32| -(-rate * call.dt).exp_m1();
        step.least_drag = self.least_drag;
        if turbulence.strength > 0.0 {
            let pace = TURBULENCE_PACE * turbulence.strength.sqrt();
            self.turbulence_phase = (self.turbulence_phase + pace * call.dt).fract();
            (step.turbulence, step.turbulence_size) =
                (turbulence.strength * turbulence.size, turbulence.size);
            // It would stop a gentle flow before that had built up.
            (step.turbulence_phase, step.still_below) = (self.turbulence_phase, 0.0);
        }
        if self.burns != 0 {
            self.flame_reach += combustion.flame_speed * call.dt;
            if self.flame_reach >= LEAST_HOP * call.cell.max_element() {
                step.flame_reach = std::mem::take(&mut self.flame_reach);
            }
            (step.burns, step.ignition, step.smoke) = (1, combustion.ignition, combustion.smoke);
            (step.fuel_kept, step.burnt_share) =
                (1.0 - share_of(combustion.decay), share_of(combustion.rate));
            (step.burn_heat, step.burn_expansion) = (combustion.heat, combustion.expansion);
            step.smoke_traits = Vec2::new(combustion.smoke_fade, SMOKE_DIFFUSIVITY / DIFFUSIVITY_UNIT);
        }
        if ambient.color.w > 0.0 {
            let carried = (step.wind * area.unit() * call.dt).as_dvec2();
            (self.drift, self.has_fog) = ((DVec2::from(self.drift) + carried).into(), 1);
            step.clear_below = 0.0;
        }
        // Fog that has been turned off fades at the same rate.
        if self.has_fog != 0 {
            step.ambient_share = share_of(ambient.recovery);
        }
        self.place_noise(step, area, settings);
    }
}
