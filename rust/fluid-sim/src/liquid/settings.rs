//! A liquid's settings, and the terms of a step that follow from them.

use fluid_shaders::liquid::shared::Rules;
use glam::Vec3;

use super::Layout;

/// The longest step, and the cells that liquid may cross in one after falling through the whole box.
const LONGEST_STEP: f32 = 1.0 / 50.0;
const COURANT: f32 = 9.0;
/// The kinematic viscosity at a setting of 1, in square metres per second, and the most rounds that apply it.
const THICKEST: f32 = 0.6;
const MOST_ROUNDS: f32 = 32.0;
/// The surface tension over the density at a setting of 1, in cubic metres per square second.
const TAUTEST: f32 = 0.3;
/// A step is stable up to this tension times its length squared.
const STABLE_TENSION: f32 = 0.25;
/// Per second: how fast a particle takes on the velocity around it in water and in honey, and how fast an excess of
/// density is undone.
const BLENDING: [f32; 2] = [12.0, 400.0];
const RESTORING: f32 = 30.0;
/// Liquid is calm below this share of the speed that it gains by falling one cell.
const CALM: f32 = 0.15;

/// How a liquid behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// In cells per square second.
    pub gravity: Vec3,
    /// The cells in a metre.
    pub metre: f32,
    /// From 0 for water to 1 for cold honey.
    pub viscosity: f32,
    /// From 0 to 1.
    pub surface_tension: f32,
    /// Per second: how fast slow waves die down.
    pub damping: f32,
    /// Per second: how fast a particle takes on the colour around it.
    pub mixing: f32,
    /// Scales how much foam is made.
    pub foam: f32,
    /// Whether the box holds it in.
    pub has_walls: bool,
    /// The most steps in a frame. Time that would need more is dropped.
    pub max_steps: u32,
    /// 0 is a fresh one.
    pub seed: u32,
}

impl Settings {
    /// Against gravity.
    pub(super) fn up(&self) -> Vec3 {
        (-self.gravity).normalize_or(Vec3::Y)
    }

    fn longest_step(&self, layout: Layout) -> f32 {
        LONGEST_STEP.min(COURANT / (2.0 * self.gravity.abs().dot(layout.inner())).sqrt())
    }

    /// The rules of a frame of `delta` seconds, its steps, and the rounds of viscosity in each.
    pub(super) fn rules(&self, layout: Layout, delta: f32) -> (Rules, u32, u32) {
        let longest = self.longest_step(layout);
        let steps = ((delta / longest).ceil() as u32).min(self.max_steps);
        let dt = if steps == 0 { longest } else { (delta / steps as f32).min(longest) };
        let per_round = 0.45 / layout.axes() as f32;
        let thickest = (THICKEST * self.metre.powi(2)).min(MOST_ROUNDS * per_round / longest);
        let diffusion = self.viscosity.powi(2) * thickest * dt;
        let rounds = 2.0 * (0.5 * diffusion / per_round).ceil();
        let rules = Rules {
            cells: layout.cells,
            cell_count: layout.cell_count(),
            level_cells: layout.level_cells(),
            gravity: self.gravity,
            up: self.up(),
            dt,
            delta: dt * steps as f32,
            has_walls: self.has_walls.into(),
            flip: (-dt * (BLENDING[0] + BLENDING[1] * self.viscosity.powi(2))).exp(),
            viscosity: diffusion / rounds.max(1.0),
            tension: self.surface_tension
                * (TAUTEST * self.metre.powi(3)).min(STABLE_TENSION / longest.powi(2)),
            damping: 1.0 - (-self.damping * dt).exp(),
            give: 0.25 / (layout.cells.max_element() as f32).powi(2),
            stiffness: 1.0 - (-RESTORING * dt).exp(),
            mixing: 1.0 - (-self.mixing * dt).exp(),
            foam: self.foam,
            metre: self.metre,
            calm_below: CALM * (2.0 * self.gravity.length().max(self.metre)).sqrt(),
            capacity: layout.capacity,
            foam_capacity: layout.foam_capacity(),
            ..Rules::default()
        };
        (rules, steps, rounds as u32)
    }
}
