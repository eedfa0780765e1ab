//! A volume's settings, and the terms of a step that follow from them.

use fluid_shaders::volume::shared::{EDDIES_ACROSS, Rules};
use glam::{DVec3, Mat4, Vec3, Vec4};

use super::Layout;

/// A frame at 30 a second is one step.
const LONGEST_STEP: f32 = 1.0 / 28.0;
/// Any more would be unstable.
const MOST_VISCOSITY: f32 = 1.0 / 8.0;
/// The voxels across one of the smoke's smallest eddies.
const WISP_SIZE: f32 = 2.5;
/// For the two sizes of turbulence, the wisps and the flicker: how each drifts through `eddies` in a second.
const DRIFTS: [DVec3; 4] = [
    DVec3::new(0.11, -0.23, 0.07),
    DVec3::new(-0.17, -0.31, -0.23),
    DVec3::new(0.29, -0.53, -0.37),
    DVec3::new(0.19, -0.71, 0.13),
];

/// How a volume behaves. Lengths are in global metres, and rates per second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Settings {
    pub to_grid: Mat4,
    pub has_floor: bool,
    /// The share of the box's shortest side over which smoke fades towards its faces.
    pub edge_fade: f32,
    /// The upward acceleration by a temperature of 1, and the downward one by a smoke of 1.
    pub buoyancy: f32,
    pub smoke_weight: f32,
    pub dissipation: f32,
    pub cooling: f32,
    pub fuel_decay: f32,
    pub damping: f32,
    /// In square metres per second.
    pub viscosity: f32,
    pub vorticity: f32,
    /// An acceleration, and the size of its eddies.
    pub turbulence: f32,
    pub turbulence_size: f32,
    pub wisps: f32,
    pub wind: Vec3,
    pub ignition_temperature: f32,
    pub burn_rate: f32,
    pub burn_heat: f32,
    pub burn_smoke: f32,
    pub burn_expansion: f32,
    pub flame_speed: f32,
    /// The optical depth of a metre with a smoke of 1.
    pub density: f32,
    /// The most steps in a frame. Time that would need more is dropped.
    pub max_steps: u32,
    /// 0 is a fresh one.
    pub seed: u32,
}

/// What sets one volume's noise apart from another's, and moves it on.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: f64,
    pub seed: u32,
    /// The cells by which the grid has scrolled.
    pub scrolled: DVec3,
}

impl Settings {
    /// A cell's side in global metres.
    pub fn cell(&self) -> f32 {
        self.to_grid.determinant().abs().cbrt().recip()
    }

    /// The steps of a frame of `delta` seconds, and the length of each.
    pub(super) fn steps(&self, delta: f32) -> (u32, f32) {
        let steps = ((delta / LONGEST_STEP).ceil() as u32).min(self.max_steps).max(1);
        (steps, (delta / steps as f32).min(LONGEST_STEP))
    }

    pub(super) fn rules(&self, layout: Layout, dt: f32, moment: Moment) -> Rules {
        let (cell, [low, high]) = (self.cell(), layout.corners());
        let (up, voxel) = (self.to_grid.transform_vector3(Vec3::Y), 8.0 / layout.fine_side as f32);
        let start = DVec3::new(0.754_877_7, 0.569_840_3, 0.819_172_5) * f64::from(moment.seed);
        let drift = |number: usize, eddy: f32| {
            let scale = (EDDIES_ACROSS * eddy).recip();
            let offset = start + DRIFTS[number] * moment.time + moment.scrolled * f64::from(scale);
            offset.fract().as_vec3().extend(scale)
        };
        let eddy = (self.turbulence_size / cell).max(2.0);
        Rules {
            cells: layout.cells(),
            dt,
            bricks: layout.bricks(),
            fine_side: layout.fine_side as i32,
            low,
            high,
            has_floor: self.has_floor.into(),
            fade: (self.edge_fade * (high - low).min_element()).max(1e-3),
            wind: self.to_grid.transform_vector3(self.wind).clamp_length_max(1e4),
            viscosity: (self.viscosity * dt / (cell * cell)).min(MOST_VISCOSITY),
            lift: up * self.buoyancy,
            weight: -up * self.smoke_weight,
            vorticity: self.vorticity,
            turbulence: self.turbulence / cell,
            kept: (-dt * Vec4::new(self.dissipation, self.cooling, self.fuel_decay, self.damping)).exp(),
            drifts: [drift(0, eddy), drift(1, 0.43 * eddy), drift(2, WISP_SIZE * voxel)],
            to_global: self.to_grid.inverse(),
            flicker: drift(3, f32::INFINITY).truncate(),
            wisps: self.wisps * voxel,
            ignition: self.ignition_temperature,
            burn: 1.0 - (-self.burn_rate * dt).exp(),
            burn_heat: self.burn_heat,
            burn_smoke: self.burn_smoke,
            burn_expansion: self.burn_expansion,
            spread: (self.flame_speed * dt / (cell * voxel)).min(1.0),
            extinction: self.density * cell,
            phase: crate::space::turbulence_phase(moment.time),
            seed: moment.seed,
            ..Rules::default()
        }
    }
}
