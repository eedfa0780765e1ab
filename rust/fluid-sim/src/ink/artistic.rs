//! Turns the dials that artists see into the physical quantities of the solver.

/// Dials given per frame mean this many frames a second.
pub const REFERENCE_FPS: f32 = 60.0;

/// The fastest decay rate: a factor of 0 leaves e^-4 after a frame. It keeps carried rates within a half float.
const MAX_RATE: f32 = 240.0;

/// The decay rate, per second, of something multiplied by `factor` every 1/60 s.
pub fn decay_rate(factor: f32) -> f32 {
    (-factor.ln() * REFERENCE_FPS).clamp(0.0, MAX_RATE)
}

/// Kinematic viscosity. The dial is steep so that 0.2 is watery, 0.5 oily and 1 like honey.
pub fn viscosity(dial: f32) -> f32 {
    0.01 * dial.powi(4)
}

/// Vorticity confinement. At 28 a stroke curls along its whole length without fraying.
pub fn confinement(dial: f32) -> f32 {
    dial / 480.0
}

/// The diffusivity of ink. At 0.06 filaments stay sharp; at 1 a stroke doubles its width in a second.
pub fn diffusivity(dial: f32) -> f32 {
    5e-5 * dial * (1.0 + 7.0 * dial.min(1.0).powi(2))
}

/// The fade rate per distance travelled or per speed. At 1, ink at half an area a second lasts half as long.
pub fn extra_decay(dial: f32) -> f32 {
    3.0 * dial
}

/// The acceleration of fluid at temperature 1, or of ink at density 1. A plume has to push the fluid around it
/// aside, and so moves far slower than a stone would: at 1, a default brush's is as lively as a torch.
pub fn gravity(dial: f32) -> f32 {
    4.0 * dial
}

/// The acceleration of turbulence over the size of its eddies. At 1 it matches a torch's buoyancy.
pub fn turbulence(dial: f32) -> f32 {
    40.0 * dial
}

/// The fluid's acceleration under a brush, per unit of the brush's speed. Much more than the default tears a
/// stroke into separate vortices.
pub fn pull(force_scale: f32, add_scale: f32) -> f32 {
    0.18 * force_scale * add_scale
}

/// The speed that a brush can give the fluid, per unit of its own.
pub fn pull_cap(cap_scale: f32) -> f32 {
    0.3 * cap_scale
}

/// The speed of a brush, in area units per second, that counts as a force of 1.
pub fn speed_per_force(force_scale: f32) -> f32 {
    340.0 / force_scale.max(1e-3)
}
